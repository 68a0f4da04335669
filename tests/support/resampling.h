/* What the tests of resamplers share. */
#ifndef CIMBAL_TESTS_RESAMPLING_H
#define CIMBAL_TESTS_RESAMPLING_H

#include "support/suite.h"

/* Applies resamplers on one thread, and asserts that they succeed. `registry` may be NULL. */
ci_dataset *resampled_by(const ci_registry *registry, const char *pipeline, const ci_dataset *data,
                         unsigned seed);

static inline ci_dataset *resampled(const char *pipeline, const ci_dataset *data, unsigned seed) {
    return resampled_by(NULL, pipeline, data, seed);
}

/* The input row that an output row copies or starts from. */
size_t source_row(const ci_dataset *output, size_t row);

bool dataset_notes(const ci_dataset *data, const char *words);
void assert_same_rows(const ci_dataset *a, const ci_dataset *b, const char *what);

#endif
