/* Random undersampling: a uniform sample of each larger class. */
#include "resamplers/undersample.h"

static ci_status choose(ci_call *call, const ci_rows *rows, int c, size_t wanted, uint32_t *kept) {
    const uint32_t *members = rows->members[c];
    size_t count = rows->class_count[c];
    rng stream = {ci_random(call)};
    if (ci_is(call, "replacement", "true")) {
        for (size_t i = 0; i < wanted; i++)
            kept[members[rng_below(&stream, count)]]++;
        return CI_OK;
    }
    /* Floyd's algorithm, which takes one draw per row kept. */
    for (size_t last = count - wanted; last < count; last++) {
        uint32_t row = members[rng_below(&stream, last + 1)];
        kept[kept[row] ? members[last] : row] = 1;
    }
    return CI_OK;
}

static ci_status resample(ci_call *call, const ci_rows *rows) {
    return undersample(call, rows, choose);
}

static const ci_param params[] = {{"replacement", CI_PARAM_CHOICE, "false", "false/true", NULL,
                                   NULL, "whether a row may be drawn more than once"},
                                  UNDER_RATIO_PARAM,
                                  {0}};

const ci_component random_under_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "random_under",
    .summary = "Keeps a random sample of each larger class",
    .traits = CI_ONLY_SELECTS | CI_MEETS_RATIO | CI_IGNORES_VALUES,
    .params = params,
    .resample = resample,
};
