# Benchmarks and tables. tests/bench/README.md describes them and their variables.
BENCHMARKS := bench bench-search replay paper-table grid-table unseen-table budget-table \
              noise-table large-table
.PHONY: bench-drivers $(BENCHMARKS)

BENCH_DRIVERS := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
BENCH = @CIMBAL_BUILD=$(BUILD) python3 tests/bench

$(BUILD)/obj/tests/bench/%.o: PART_FLAGS = -Ilib $(LIB_INCLUDES)

$(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o $(BUILD)/libcimbal.a
	@mkdir -p $(@D)
	$(LINK) $^ $(LIB_LIBS) $(LDLIBS) -o $@

# Without the library, so that the tables that it wrote outlast a change there.
$(BUILD)/bench/generate: $(BUILD)/obj/tests/bench/generate.o
	@mkdir -p $(@D)
	$(LINK) $^ -lm -o $@

bench-drivers: $(BENCH_DRIVERS)

$(BENCHMARKS): all bench-drivers

bench: ## time every component against its peers (needs micromamba)
	$(BENCH)/components.py

bench-search: ## time whole searches against hyperopt and Optuna
	$(BENCH)/searches.py

replay: ## time recorded trials against imbalanced-learn
	$(BENCH)/replay.py

paper-table: ## the published search on its 44 data sets
	$(BENCH)/paper_table.py

grid-table: ## the grid of defaults against the published grid
	$(BENCH)/grid_table.py

unseen-table: ## the default search on unseen rows, against the peers
	$(BENCH)/unseen_table.py

budget-table: ## the same with four times the budget
	$(BENCH)/budget_table.py

noise-table: ## the estimate on pure noise
	$(BENCH)/noise_table.py

large-table: ## large tables under a time budget, with peak memory
	$(BENCH)/large_table.py
