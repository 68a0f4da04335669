/* What the libFuzzer targets share. */
#ifndef CIMBAL_TESTS_FUZZ_H
#define CIMBAL_TESTS_FUZZ_H

#include <cimbal/plugin.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* A promise that must hold for every input. */
#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)

static inline void expect(bool holds, const char *condition, const char *file, int line) {
    if (holds)
        return;
    (void)fprintf(stderr, "%s:%d: expected %s (last error: %s)\n", file, line, condition,
                  ci_error());
    abort();
}

#endif
