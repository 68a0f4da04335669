/* The mean of trees whose every split is the best of a few random thresholds. */
#include "classifiers/forest.h"

static const ci_param params[] = {
    N_ESTIMATORS_PARAM("100", NULL),
    CRITERION_PARAM("gini/entropy"),
    MAX_FEATURES_PARAM("sqrt", "0.15..1:log"),
    MAX_DEPTH_PARAM("none", NULL),
    MIN_SAMPLES_SPLIT_PARAM,
    MIN_SAMPLES_LEAF_PARAM("1..8:log"),
    BOOTSTRAP_PARAM("false"),
    FOREST_CLASS_WEIGHT_PARAM,
    {0},
};

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    return fit_plain_forest(call, rows, true, state);
}

const ci_component extra_trees_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "extra_trees",
    .summary = "Averages trees that split at random thresholds",
    .source =
        "Geurts, Ernst and Wehenkel, Extremely Randomized Trees, Machine Learning 63(1), 2006",
    .traits = CI_USES_WEIGHTS,
    .params = params,
    .fit = fit,
    FOREST_FUNCTIONS,
};
