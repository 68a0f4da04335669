#include "support/suite.h"

#include "base/arena.h"
#include "base/rng.h"

ci_dataset *make_blobs(const size_t *counts, size_t columns, double gap, uint64_t seed) {
    size_t rows = 0;
    for (size_t c = 0; counts[c]; c++)
        rows += counts[c];
    arena memory = {0};
    uint32_t *classes = arena_zeroed(&memory, rows, sizeof *classes);
    int *labels = arena_zeroed(&memory, rows, sizeof *labels);
    double *values = arena_zeroed(&memory, rows * columns, sizeof *values);
    ck_assert(classes && labels && values);
    for (size_t c = 0, row = 0; counts[c]; c++)
        for (size_t i = 0; i < counts[c]; i++)
            classes[row++] = (uint32_t)c;
    rng stream = {seed};
    rng_sample(&stream, classes, rows, rows);
    for (size_t i = 0; i < rows; i++) {
        labels[i] = (int)classes[i];
        for (size_t j = 0; j < columns; j++)
            values[i * columns + j] = rng_normal(&stream) + (j < 2 ? gap * labels[i] : 0);
    }
    ci_dataset *data;
    ASSERT_OK(ci_dataset_from_doubles(values, rows, columns, CI_ROW_MAJOR, labels, &data));
    arena_free(&memory);
    return data;
}
