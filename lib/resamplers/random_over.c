/* Random oversampling: copies of rows that are drawn uniformly, with replacement. */
#include "resamplers/oversample.h"

static ci_status grow(ci_call *call, const ci_rows *rows, int c, size_t wanted) {
    for (size_t i = 0; i < wanted; i++)
        CI_TRY(ci_emit_copy(call, rows->members[c][ci_random_below(call, rows->class_count[c])]));
    return CI_OK;
}

static ci_status resample(ci_call *call, const ci_rows *rows) {
    return oversample(call, rows, grow);
}

static const ci_param params[] = {OVER_RATIO_PARAM, {0}};

const ci_component random_over_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "random_over",
    .summary = "Repeats random rows of each smaller class",
    .traits = OVERSAMPLER_TRAITS | CI_ONLY_SELECTS | CI_IGNORES_VALUES,
    .params = params,
    .resample = resample,
};
