/* One tree, whose every split is the one that lowers the impurity most. */
#include "classifiers/class_weight.h"
#include "classifiers/forest.h"

static const ci_param params[] = {
    CRITERION_PARAM("gini/entropy"),
    SPLITTER_PARAM(NULL),
    MAX_FEATURES_PARAM("all", NULL),
    MAX_DEPTH_PARAM("none", "2..16"),
    MIN_SAMPLES_SPLIT_PARAM,
    MIN_SAMPLES_LEAF_PARAM("1..32:log"),
    CLASS_WEIGHT_PARAM,
    {0},
};

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    forest_plan plan = {.trees = 1,
                        .rules = read_tree_rules(call, ci_is(call, "splitter", "random"))};
    CI_TRY(read_forest_weights(call, rows, &plan));
    return fit_forest(call, rows, &plan, state);
}

const ci_component decision_tree_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "decision_tree",
    .summary = "One tree of threshold splits",
    .source = "Breiman, Friedman, Olshen and Stone, Classification and Regression Trees, 1984",
    .traits = CI_USES_WEIGHTS,
    .params = params,
    .fit = fit,
    FOREST_FUNCTIONS,
};
