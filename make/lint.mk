.PHONY: format lint lint-format lint-tidy

# `make lint FILES='a.c b.h'` checks just those.
FILES ?= $(shell find $(wildcard include lib src tests examples) -name '*.[ch]' -o -name '*.cpp')
TIDY_FLAGS = $(BASE_FLAGS) $(LIB_FLAGS) $(TEST_FLAGS) $(PROGRAM_FLAGS)

format: ## rewrite the C sources in the project's style
	@clang-format -i $(FILES)

lint-format:
	@clang-format --dry-run --Werror $(FILES)

tidy/%:
	@clang-tidy --quiet $* -- $(TIDY_FLAGS) -fno-caret-diagnostics

lint-tidy: $(addprefix tidy/,$(filter %.c,$(FILES)))

lint: lint-format lint-tidy ## check style and run the static analysers
