# Expected values come from scikit-learn and imbalanced-learn, and are kept in tests/fixtures/.
.PHONY: fixtures

PEER_PYTHON = PYTHONPATH=tests/oracle $$(tests/oracle/setup peer)/python
ORACLES := $(patsubst tests/oracle/%_fixtures.py,fixtures-%,$(wildcard tests/oracle/*_fixtures.py))

$(ORACLES): fixtures-%:
	$(PEER_PYTHON) tests/oracle/$*_fixtures.py

fixtures: $(ORACLES) ## rewrite tests/fixtures/ from the Python peers (needs micromamba)
