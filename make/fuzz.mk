# libFuzzer targets, under ASan and UBSan. `make fuzz-NAME` runs tests/fuzz/NAME.c alone. Inputs that
# reach new code gather in $(BUILD)/fuzz/corpus, and one that fails is saved beside that folder.
SECONDS ?= 20
FUZZ_CC ?= clang
FUZZ_NAMES := table pipeline model
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_CORPUS := $(FUZZ_BUILD)/corpus

.PHONY: fuzz fuzz-seeds $(FUZZ_NAMES:%=fuzz-%)

# These two rules serve the inner make, whose BUILD is the FUZZ_BUILD above.
$(FUZZ_NAMES:%=$(BUILD)/fuzz_%): $(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/%.o $(LIB_OBJECTS)
	@$(LINK) -fsanitize=fuzzer $^ $(LIB_LIBS) $(LDLIBS) -o $@

$(BUILD)/fuzz_seeds: $(BUILD)/obj/tests/fuzz/seeds.o $(LIB_OBJECTS)
	@$(LINK) $^ $(LIB_LIBS) $(LDLIBS) -o $@

fuzz-seeds:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
	    $(addprefix $(FUZZ_BUILD)/fuzz_,$(FUZZ_NAMES) seeds)
	mkdir -p $(addprefix $(FUZZ_CORPUS)/,$(FUZZ_NAMES))
	$(FUZZ_BUILD)/fuzz_seeds $(FUZZ_CORPUS)

$(FUZZ_NAMES:%=fuzz-%): fuzz-%: fuzz-seeds
	OPENBLAS_NUM_THREADS=1 $(FUZZ_BUILD)/fuzz_$* -max_total_time=$(SECONDS) -timeout=30 -verbosity=0 \
	    -print_funcs=0 -print_final_stats=1 -artifact_prefix=$(FUZZ_BUILD)/$*- $(FUZZ_CORPUS)/$*

fuzz: $(FUZZ_NAMES:%=fuzz-%) ## fuzz the readers, pipeline text and the model loader, SECONDS=20 each
