/* SVM-SMOTE: new rows start from a class's support vectors, less the noisy ones. A Beta(10, 10)
 * share of them move from rows in danger towards a neighbour, and the rest from safe rows away from
 * one, by up to `out_step` of the distance. */
#include "resamplers/border.h"

static ci_status find_support(ci_call *call, const void *context, const void **result) {
    const ci_rows *rows = context;
    const ci_fitted *svm;
    const double *support;
    CI_TRY(ci_fit(call, "svm", rows, &svm));
    bool *supports = ci_keep(call, rows->count, sizeof *supports);
    if (!supports)
        return CI_ERROR_MEMORY;
    for (size_t i = ci_inspect(call, svm, "support", &support); i-- > 0;)
        supports[(size_t)support[i]] = true;
    *result = supports;
    return CI_OK;
}

/* Beta(10, 10) is the law of the median of 19 uniform numbers. */
static double random_share(ci_call *call) {
    enum { DRAWS = 19 };
    double sorted[DRAWS];
    for (size_t i = 0; i < DRAWS; i++) {
        double drawn = ci_random_unit(call);
        size_t place = i;
        for (; place > 0 && sorted[place - 1] > drawn; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = drawn;
    }
    return sorted[DRAWS / 2];
}

/* A class's support vectors by their standing, as places among its rows. */
typedef struct support_groups {
    uint32_t *queries[NOISE + 1];
    size_t count[NOISE + 1];
    size_t foreign; /* neighbours of other classes, over all groups */
} support_groups;

static ci_status group_support(ci_call *call, const ci_rows *rows, int c, support_groups *groups) {
    const void *cached;
    ci_neighbours around;
    CI_TRY(ci_cached(call, rows, "support", 0, find_support, rows, &cached));
    CI_TRY(nearest_by_param(call, rows, c, CI_ALL_CLASSES, "m_neighbors", &around));
    for (standing kind = SAFE; kind <= NOISE; kind++)
        if (!(groups->queries[kind] = ci_scratch(call, around.count, sizeof(uint32_t))))
            return CI_ERROR_MEMORY;
    const bool *supports = cached;
    for (size_t query = 0; query < around.count; query++) {
        if (!supports[rows->members[c][query]])
            continue;
        size_t foreign = foreign_neighbours(rows, &around, query, c);
        standing kind = standing_of(foreign, around.k);
        groups->queries[kind][groups->count[kind]++] = (uint32_t)query;
        groups->foreign += foreign;
    }
    return CI_OK;
}

static ci_status grow(ci_call *call, const ci_rows *rows, int c, size_t wanted) {
    support_groups groups = {0};
    CI_TRY(group_support(call, rows, c, &groups));
    if (groups.foreign == 0 || groups.count[SAFE] + groups.count[IN_DANGER] == 0) {
        note_no_border(call);
        return smote_class(call, rows, c, wanted);
    }
    ci_neighbours near;
    CI_TRY(nearest_by_param(call, rows, c, c, "k_neighbors", &near));
    double inward = !groups.count[SAFE] ? 1 : !groups.count[IN_DANGER] ? 0 : random_share(call);
    double reach[] = {[SAFE] = -ci_real(call, "out_step"), [IN_DANGER] = 1};
    for (size_t i = 0; i < wanted; i++) {
        standing kind = (double)i < inward * (double)wanted ? IN_DANGER : SAFE;
        size_t query = groups.queries[kind][ci_random_below(call, groups.count[kind])];
        CI_TRY(emit_toward_neighbour(call, &near, query, rows->members[c][query], reach[kind]));
    }
    return CI_OK;
}

static ci_status resample(ci_call *call, const ci_rows *rows) {
    return oversample(call, rows, grow);
}

static const ci_param params[] = {
    PARTNERS_PARAM("k_neighbors", "5"),
    BORDER_PARAM,
    {"out_step", CI_PARAM_REAL, "0.5", "0..1", "0..1", NULL,
     "how far a safe row may move away from its neighbour, as a share of their distance"},
    OVER_RATIO_PARAM,
    {0}};

const ci_component svm_smote_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "svm_smote",
    .summary = "SMOTE from the support vectors of an SVM",
    .source = "Nguyen, Cooper and Kamei, 2009",
    .traits = OVERSAMPLER_TRAITS,
    .params = params,
    .resample = resample,
};
