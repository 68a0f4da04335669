/* A random sample in which no class has more than a share of the input's rows. Small classes stay
 * whole. Since the cap is a share and not a count, folds and the final fit see the same balance. */
#include "base/rng.h"

#include <cimbal/plugin.h>

static ci_status resample(ci_call *call, const ci_rows *rows) {
    size_t cap = (size_t)ceil(ci_real(call, "share") * (double)rows->count);
    rng stream = {ci_random(call)};
    /* Selection sampling (Knuth, algorithm 3.4.2 S) keeps the rows in order. */
    for (size_t c = 0; c < rows->classes; c++) {
        for (size_t i = 0, taken = 0; i < rows->class_count[c] && taken < cap; i++) {
            if (rng_below(&stream, rows->class_count[c] - i) >= cap - taken)
                continue;
            CI_TRY(ci_emit_copy(call, rows->members[c][i]));
            taken++;
        }
    }
    return CI_OK;
}

static const ci_param params[] = {
    {"share", CI_PARAM_REAL, "0.25", "0<..1", NULL, NULL,
     "the most that one class keeps, as a share of all rows"},
    {0},
};

const ci_component subsample_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "subsample",
    .summary = "Shrinks the large classes at random; the search uses it on large tables",
    .traits = CI_ONLY_SELECTS | CI_ON_REQUEST | CI_IGNORES_VALUES,
    .params = params,
    .resample = resample,
};
