/* ADASYN: SMOTE in which a row starts new rows in proportion to how many of its k nearest rows are
 * of other classes. */
#include "resamplers/border.h"
#include "resamplers/shares.h"

static ci_status grow(ci_call *call, const ci_rows *rows, int c, size_t wanted) {
    ci_neighbours around, near;
    CI_TRY(nearest_by_param(call, rows, c, CI_ALL_CLASSES, "n_neighbors", &around));
    CI_TRY(nearest_by_param(call, rows, c, c, "n_neighbors", &near));
    size_t total = 0;
    for (size_t query = 0; query < around.count; query++)
        total += foreign_neighbours(rows, &around, query, c);
    if (total == 0)
        note_no_border(call);
    shares split = shares_of(call, wanted, (double)(total ? total : around.count));
    for (size_t query = 0; query < around.count; query++) {
        size_t weight = total ? foreign_neighbours(rows, &around, query, c) : 1;
        for (size_t left = next_share(&split, (double)weight); left > 0; left--)
            CI_TRY(emit_toward_neighbour(call, &near, query, rows->members[c][query], 1));
    }
    return CI_OK;
}

static ci_status resample(ci_call *call, const ci_rows *rows) {
    return oversample(call, rows, grow);
}

static const ci_param params[] = {
    {"n_neighbors", CI_PARAM_INTEGER, "5", "1..", "1..10", NULL,
     "how many nearest rows judge a row's difficulty, and how many it may move towards"},
    OVER_RATIO_PARAM,
    {0}};

const ci_component adasyn_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "adasyn",
    .summary = "SMOTE that adds most where a class is hardest to learn",
    .source = "He, Bai, Garcia and Li, IJCNN 2008",
    .traits = OVERSAMPLER_TRAITS,
    .params = params,
    .resample = resample,
};
