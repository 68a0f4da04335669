#include "support/resampling.h"

#include <stdio.h>
#include <string.h>

ci_dataset *resampled_by(const ci_registry *registry, const char *pipeline, const ci_dataset *data,
                         unsigned seed) {
    char options[48];
    (void)snprintf(options, sizeof options, "threads=1, seed=%u", seed);
    ci_resampler *resampler;
    ci_dataset *output = NULL;
    ASSERT_OK(ci_resampler_new(registry, pipeline, options, &resampler));
    if (ci_resampler_apply(resampler, data, &output) != CI_OK)
        ck_abort_msg("%s: %s", pipeline, ci_error());
    ci_resampler_free(resampler);
    return output;
}

size_t source_row(const ci_dataset *output, size_t row) {
    size_t source = 0, partner;
    if (!ci_dataset_origin(output, row, &source, &partner))
        ck_abort_msg("row %zu has no origin", row);
    return source;
}

bool dataset_notes(const ci_dataset *data, const char *words) {
    for (size_t i = 0; ci_dataset_note(data, i); i++)
        if (strstr(ci_dataset_note(data, i), words))
            return true;
    return false;
}

void assert_same_rows(const ci_dataset *a, const ci_dataset *b, const char *what) {
    size_t rows = ci_dataset_rows(a), cells = rows * ci_dataset_columns(a);
    ck_assert_msg(rows == ci_dataset_rows(b), "%s: %zu rows against %zu", what, rows,
                  ci_dataset_rows(b));
    for (size_t i = 0; i < cells; i++)
        if (ci_dataset_values(a)[i] != ci_dataset_values(b)[i])
            ck_abort_msg("%s: row %zu differs", what, i / ci_dataset_columns(a));
}
