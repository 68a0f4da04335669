# Benchmarks and tables; tests/bench/README.md describes them.
.PHONY: bench-drivers

BENCH_DRIVERS := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/bench/*.c))

$(BUILD)/obj/tests/bench/%.o: PART_FLAGS = $(LIB_INCLUDES)

$(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o $(BUILD)/libcimbal.a
	@mkdir -p $(@D)
	$(LINK) $^ $(LIB_LIBS) $(LDLIBS) -o $@

bench-drivers: $(BENCH_DRIVERS)
