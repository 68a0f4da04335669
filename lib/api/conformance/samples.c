/* The small tables that the checks run on. */
#include "api/conformance/checks.h"

#include "base/rng.h"

enum { COLUMNS = 4, ROWS = 96 };

static int class_of_row(sample_kind kind, size_t row) {
    if (kind == SAMPLE_TWO_RARE_ROWS)
        return row % (ROWS / 2) == 5;
    return row % 6 == 5 ? 1 : kind == SAMPLE_THREE_CLASSES && row % 4 == 0 ? 2 : 0;
}

static size_t nominal_columns(sample_kind kind) {
    return kind == SAMPLE_ALL_NOMINAL ? COLUMNS : kind == SAMPLE_NOMINAL_AND_MISSING ? 2 : 0;
}

static double cell(sample_kind kind, int label, size_t j, rng *stream) {
    double gap = kind == SAMPLE_FAR_APART ? 100 : 2.5;
    double drawn = rng_normal(stream) + (j < 2 ? gap * label : 0);
    if (kind == SAMPLE_NOMINAL_AND_MISSING && rng_unit(stream) < 0.1)
        return NAN;
    if (j < nominal_columns(kind))
        return drawn < 0 ? 0 : drawn < 1.5 ? 1 : 2;
    if (kind == SAMPLE_CONSTANT_AND_IDENTICAL)
        return j == 3 || label == 1 ? 1 : round(drawn);
    return drawn;
}

ci_status sample_make(arena *memory, sample_kind kind, ci_dataset **data) {
    static const char *const categories[] = {"low", "middle", "high"};
    double *values = arena_unset(memory, ROWS, COLUMNS * sizeof *values), weights[ROWS];
    int labels[ROWS];
    if (!values)
        return CI_ERROR_MEMORY;
    rng stream = {1};
    for (size_t i = 0; i < ROWS; i++) {
        labels[i] = class_of_row(kind, i);
        weights[i] = i % 5 < 2 ? 0.1 : 5;
        for (size_t j = 0; j < COLUMNS; j++)
            values[i * COLUMNS + j] = cell(kind, labels[i], j, &stream);
    }
    CI_TRY(ci_dataset_from_doubles(values, ROWS, COLUMNS, CI_ROW_MAJOR, labels, data));
    for (size_t j = 0; j < nominal_columns(kind); j++)
        CI_TRY(ci_dataset_set_categories(*data, j, categories, COUNT_OF(categories)));
    return ci_dataset_set_weights(*data, kind == SAMPLE_WEIGHTED ? weights : NULL);
}
