# `make help` lists the targets.

BUILD ?= build
CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy

version_part = $(shell sed -n 's/^.define CI_VERSION_$(1) //p' include/cimbal/cimbal.h)
VERSION := $(call version_part,MAJOR).$(call version_part,MINOR).$(call version_part,PATCH)
SONAME := libcimbal.so.0

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
            $(if $(WERROR),-Werror)
# Without contraction, every instruction set gives the same bits.
BASE_FLAGS := -std=c11 -D_GNU_SOURCE -Iinclude -pthread -ffp-contract=off -fno-math-errno $(WARNINGS)
COMPILE = $(CC) $(BASE_FLAGS) $(PART_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all library clean help

# The fragments ask pkg-config about packages as they are read. So in `make deps check`, a second
# make takes the other goals once the packages are there.
DEPS_GOALS := $(filter deps deps-%,$(MAKECMDGOALS))
LATER_GOALS := $(if $(DEPS_GOALS),$(filter-out $(DEPS_GOALS),$(MAKECMDGOALS)))

ifneq ($(DEPS_GOALS),)
include make/deps.mk
.PHONY: after-deps $(LATER_GOALS)
$(LATER_GOALS): after-deps ; @:
after-deps: $(DEPS_GOALS)
	@$(MAKE) --no-print-directory $(LATER_GOALS)
else
all: library ## the libraries and the program

include make/library.mk
-include make/program.mk
include make/check.mk
include make/lint.mk
include $(filter-out $(MAKEFILE_LIST),$(wildcard make/*.mk))

clean: ## remove everything that was built
	rm -rf $(BUILD)

help: ## this list
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter Makefile make/%,$(MAKEFILE_LIST)) | expand -t 18

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
endif
