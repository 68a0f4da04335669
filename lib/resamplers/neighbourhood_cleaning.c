/* The neighbourhood cleaning rule removes each row outside the smallest class that its k nearest
 * rows vote against. Where a row of the smallest class loses its vote, its k nearest rows go too.
 * As in imbalanced-learn, such a row votes for itself, with its k - 1 nearest. */
#include "resamplers/cleaning.h"

static ci_status resample(ci_call *call, const ci_rows *rows) {
    ci_neighbours near;
    CI_TRY(nearest_by_param(call, rows, CI_ALL_CLASSES, CI_ALL_CLASSES, "n_neighbors", &near));
    uint32_t *kept = keep_all(call, rows), *votes = ci_scratch(call, rows->classes, sizeof *votes);
    if (!kept || !votes)
        return CI_ERROR_MEMORY;
    int minority = minority_of(rows);
    double too_small = ci_real(call, "threshold_cleaning") * (double)rows->class_count[minority];
    for (size_t row = 0; row < rows->count && near.k > 0; row++) {
        const uint32_t *list = near.index + row * near.stride;
        if (rows->y[row] != minority) {
            kept[row] &= winning_class(rows, list, near.k, votes) == rows->y[row];
            continue;
        }
        votes[minority] = 1;
        if (winning_class(rows, list, near.k - 1, votes) == minority)
            continue;
        for (size_t i = 0; i < near.k; i++) {
            int c = rows->y[list[i]];
            kept[list[i]] &= c == minority || (double)rows->class_count[c] <= too_small;
        }
    }
    CI_TRY(ci_work(call, rows->count * near.k));
    restore_emptied(call, rows, kept);
    return emit_kept(call, rows, kept);
}

static const ci_param params[] = {
    {"n_neighbors", CI_PARAM_INTEGER, "3", "1..", "2..15", NULL, "how many nearest rows vote"},
    {"threshold_cleaning", CI_PARAM_REAL, "0.5", "0..", NULL, NULL,
     "a class loses rows for outvoting the smallest only if it is over this many times its size"},
    {0}};

const ci_component neighbourhood_cleaning_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "neighbourhood_cleaning",
    .summary = "Removes rows that lose their neighbours' vote, or that outvote a rare row",
    .source = "Laurikkala, 2001",
    .traits = CLEANER_TRAITS,
    .params = params,
    .resample = resample,
};
