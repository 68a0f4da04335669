# What the suites on living inside a host program need.

# tests/test_allocation.c stands between the library and the allocator.
$(BUILD)/tests/test_allocation: LDLIBS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free

# tests/test_threads.c switches to a locale with a decimal comma, which few machines have installed.
$(BUILD)/tests/test_threads: | $(BUILD)/locales/de_DE/LC_NUMERIC

$(BUILD)/locales/de_DE/LC_NUMERIC:
	@mkdir -p $(@D)
	localedef -i de_DE -f ISO-8859-1 $(@D)
