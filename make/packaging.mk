# Checks of what users install: the examples, the manual's snippets, exported names and the ABI.
.PHONY: stage check-examples check-exports check-layers check-outside-smote check-snippets \
        check-tarball check-clone check-abi abi-baseline

STAGE := $(abspath $(BUILD))/stage
PACKAGING := tests/packaging

# Every folder is given, so that none of the caller's can send a file elsewhere.
stage: all
	@$(MAKE) -s install DESTDIR= PREFIX=$(STAGE) BINDIR=$(STAGE)/bin LIBDIR=$(STAGE)/lib \
	    INCLUDEDIR=$(STAGE)/include MANDIR=$(STAGE)/man PKGCONFIGDIR=$(STAGE)/lib/pkgconfig

check-examples: stage
	@$(PACKAGING)/examples.sh $(STAGE) shared

check-outside-smote: stage
	@$(PACKAGING)/outside_smote.sh $(STAGE)

check-exports: library
	@$(PACKAGING)/exports.sh $(BUILD)

check-layers:
	@python3 $(PACKAGING)/layers.py

check: check-examples check-outside-smote check-exports check-layers

PAGES = $(or $(filter %.md,$(FILES)),$(wildcard README.md docs/*.md))

check-snippets: stage ## compile or run every snippet of the manual
	@python3 $(PACKAGING)/snippets.py $(STAGE) $(PAGES)

# These two also show that both compilers build the tree without a warning.
check-tarball: ## install from `make dist` with gcc, and run the examples
	@$(PACKAGING)/install.sh tarball CC=gcc CFLAGS=-O0 WERROR=1

check-clone: ## install from a git clone with clang, and run the examples
	@$(PACKAGING)/install.sh clone CC=clang CFLAGS=-O1 WERROR=1

ABI_BASELINE := $(PACKAGING)/libcimbal.abi
WRITE_ABI = abidw --headers-dir include/cimbal --drop-private-types --exported-interfaces-only \
            --no-corpus-path --no-comp-dir-path --no-show-locs --no-elf-needed --no-architecture \
            --type-id-style hash $(BUILD)/libcimbal.so --out-file

check-abi: library $(BUILD)/obj/$(PACKAGING)/constants.o ## compare the ABI with the stored baseline
	@$(WRITE_ABI) $(BUILD)/libcimbal.abi
	@grep -q "class-decl name='ci_host' size" $(BUILD)/libcimbal.abi || \
	    { echo 'check-abi needs a build with -g' >&2; exit 1; }
	@abidiff $(ABI_BASELINE) $(BUILD)/libcimbal.abi || \
	    { echo 'The ABI changed. If old programs still work, run `make abi-baseline`.' >&2; exit 1; }
	@echo 'ABI: ok'

abi-baseline: library ## accept the present ABI as the baseline
	$(WRITE_ABI) $(ABI_BASELINE)
