/* Small trees in turn, each on weights that stress the rows that those before it got wrong. */
#include "classifiers/class_weight.h"
#include "classifiers/samme.h"

static const ci_param params[] = {
    N_ESTIMATORS_PARAM("50", "30..200:log"),
    LEARNING_RATE_PARAM("1", "0.05..1:log"),
    MAX_DEPTH_PARAM("1", "1..4"),
    CLASS_WEIGHT_PARAM,
    {0},
};

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    samme_plan plan = {.weights = class_weighted(call, rows)};
    return plan.weights ? fit_samme(call, rows, &plan, state) : CI_ERROR_MEMORY;
}

const ci_component adaboost_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "adaboost",
    .summary = "Boosts small trees by reweighting the rows that they get wrong",
    .source =
        "Zhu, Zou, Rosset and Hastie, Multi-class AdaBoost, Statistics and Its Interface 2, 2009",
    .traits = CI_USES_WEIGHTS,
    .params = params,
    .fit = fit,
    ADDITIVE_FUNCTIONS,
};
