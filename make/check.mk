# Each tests/test_NAME.c is one Check suite and one program. `make check-NAME` runs just that one.
.PHONY: check check-unit check-sanitized check-races

TEST_FLAGS = -Ilib -Itests $(shell $(PKG_CONFIG) --cflags check)
TEST_LIBS = $(shell $(PKG_CONFIG) --libs check)
TEST_NAMES := $(patsubst tests/test_%.c,%,$(sort $(wildcard tests/test_*.c)))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/support/*.c))

$(BUILD)/obj/tests/%.o: PART_FLAGS = $(TEST_FLAGS)

# Tests also reach inner functions, which libcimbal.a hides.
$(BUILD)/obj/inner.a: $(LIB_OBJECTS) $(TEST_SUPPORT)
	@rm -f $@
	@$(AR) qcsT $@ $^

$(BUILD)/tests/test_%: $(BUILD)/obj/tests/test_%.o $(BUILD)/obj/inner.a
	@mkdir -p $(@D)
	$(LINK) $^ $(TEST_LIBS) $(LIB_LIBS) $(LDLIBS) -o $@

$(TEST_NAMES:%=check-%): check-%: $(BUILD)/tests/test_%
	CIMBAL_BUILD=$(BUILD) $<

check-unit: $(TEST_NAMES:%=check-%)

check: check-unit ## run the tests

# Line tables are enough for a report, and halve the time that gcc takes.
SANITIZE := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
check-sanitized: ## run the Check suites under ASan and UBSan
	$(MAKE) BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)' check-unit

check-races: ## run the threads suite under ThreadSanitizer
	$(MAKE) BUILD=$(BUILD)/tsan CFLAGS='-O1 -g1 -fsanitize=thread' check-threads
