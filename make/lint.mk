.PHONY: format lint lint-format lint-tidy lint-python

# `make lint FILES='a.c b.h c.py'` checks just those.
FILES ?= $(shell find $(wildcard include lib src tests examples) -name '*.[ch]' -o -name '*.cpp' -o -name '*.py')
C_FILES = $(filter %.c %.h %.cpp,$(FILES))
PYTHON_FILES = $(filter %.py,$(FILES))
LINTERS = $$(tests/oracle/setup lint)
TIDY_FLAGS = $(BASE_FLAGS) $(LIB_FLAGS) $(TEST_FLAGS) $(PROGRAM_FLAGS)

format: ## rewrite the sources in the project's style
	@$(if $(C_FILES),clang-format -i $(C_FILES))
	@$(if $(PYTHON_FILES),$(LINTERS)/ruff check -q --select I --fix $(PYTHON_FILES))
	@$(if $(PYTHON_FILES),$(LINTERS)/ruff format -q $(PYTHON_FILES))

lint-format:
	@$(if $(C_FILES),clang-format --dry-run --Werror $(C_FILES))

tidy/%:
	@clang-tidy --quiet $* -- $(TIDY_FLAGS) -fno-caret-diagnostics

lint-tidy: $(addprefix tidy/,$(filter %.c,$(FILES)))

lint-python:
ifneq ($(PYTHON_FILES),)
	@$(LINTERS)/ruff format -q --check --diff $(PYTHON_FILES)
	@$(LINTERS)/ruff check -q $(PYTHON_FILES)
	@$(LINTERS)/mypy --no-error-summary $(PYTHON_FILES)
endif

lint: lint-format lint-tidy lint-python ## check style and run the static analysers
