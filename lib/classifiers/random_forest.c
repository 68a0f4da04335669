/* The mean of trees that each see a bootstrap sample, and a few random columns at each split. */
#include "classifiers/forest.h"

static const ci_param params[] = {
    N_ESTIMATORS_PARAM("100", NULL),
    CRITERION_PARAM("gini/entropy"),
    MAX_FEATURES_PARAM("sqrt", "0.1..0.8:log"),
    MAX_DEPTH_PARAM("none", NULL),
    MIN_SAMPLES_SPLIT_PARAM,
    MIN_SAMPLES_LEAF_PARAM("1..16:log"),
    BOOTSTRAP_PARAM("true"),
    FOREST_CLASS_WEIGHT_PARAM,
    {0},
};

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    return fit_plain_forest(call, rows, false, state);
}

const ci_component random_forest_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "random_forest",
    .summary = "Averages trees grown on bootstrap samples and random columns",
    .source = "Breiman, Random Forests, Machine Learning 45(1), 2001",
    .traits = CI_USES_WEIGHTS,
    .params = params,
    .fit = fit,
    FOREST_FUNCTIONS,
};
