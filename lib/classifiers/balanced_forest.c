/* A forest in which each tree draws about as many rows from every class as the rarest one has. */
#include "classifiers/forest.h"

static const ci_param params[] = {
    N_ESTIMATORS_PARAM("100", NULL),
    DRAW_RATIO_PARAM("0.2..1:log"),
    REPLACEMENT_PARAM("true"),
    SPLITTER_PARAM("best/random"),
    CRITERION_PARAM(NULL),
    MAX_FEATURES_PARAM("sqrt", "0.15..1:log"),
    MAX_DEPTH_PARAM("none", NULL),
    MIN_SAMPLES_SPLIT_PARAM,
    MIN_SAMPLES_LEAF_PARAM("1..4:log"),
    {0},
};

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    forest_plan plan = {.trees = ci_count(call, "n_estimators"),
                        .rules = read_tree_rules(call, ci_is(call, "splitter", "random")),
                        .draw = read_balanced_draw(call),
                        .weights.row_weights = rows->weights};
    return fit_forest(call, rows, &plan, state);
}

const ci_component balanced_forest_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "balanced_forest",
    .summary = "A forest whose trees each see a balanced sample of the rows",
    .source = "Chen, Liaw and Breiman, Using Random Forest to Learn Imbalanced Data, 2004",
    .traits = CI_USES_WEIGHTS | CI_ENSEMBLE,
    .params = params,
    .fit = fit,
    FOREST_FUNCTIONS,
};
