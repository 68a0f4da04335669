/* Minimises C sum_i s_i logloss_i + (1 - r) / 2 |W|^2 + r |W|_1, with row weights s and a free
 * intercept. r is 0 under l2, 1 under l1, and l1_ratio under the elastic net (Zou and Hastie,
 * 2005). More than two classes share one softmax. */
#include "classifiers/class_weight.h"
#include "classifiers/linear_model.h"

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    linear_model *model = state;
    linear_problem problem;
    CI_TRY(linear_model_begin(call, rows, model, &problem));
    double strength = ci_is(call, "penalty", "none") ? 0 : 1 / ci_real(call, "C");
    double l1_share = ci_is(call, "penalty", "elasticnet") ? ci_real(call, "l1_ratio")
                                                           : ci_is(call, "penalty", "l1");
    problem.loss = LOSS_LOGISTIC;
    problem.l1 = strength * l1_share;
    problem.l2 = strength * (1 - l1_share);
    return model->present == 2 ? linear_model_fit_output(call, rows, problem, model, 0)
                               : linear_model_fit_jointly(call, rows, problem, model);
}

static const ci_param params[] = {
    {"penalty", CI_PARAM_CHOICE, "l2", "l1/l2/elasticnet/none", "l1/l2", NULL,
     "what holds the coefficients down; `l1` and `elasticnet` set some to zero"},
    {"C", CI_PARAM_REAL, "1", "1e-30..", "0.003..300:log", "penalty=l1/l2/elasticnet",
     "the inverse of the penalty's strength"},
    {"l1_ratio", CI_PARAM_REAL, "0.5", "0..1", NULL, "penalty=elasticnet",
     "the share of the penalty that is l1"},
    CLASS_WEIGHT_PARAM,
    LINEAR_TOL_PARAM,
    {"max_iter", CI_PARAM_INTEGER, "100", "1..", NULL, NULL, "the most steps"},
    {0},
};

const ci_component logistic_regression_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "logistic_regression",
    .summary = "Logistic regression with an l1, l2 or elastic-net penalty, or none",
    .source = "Cox, The Regression Analysis of Binary Sequences, JRSS B 20, 1958",
    .traits = CI_DETERMINISTIC | CI_ONE_HOT | CI_USES_WEIGHTS | CI_SMOOTH_SCORES,
    .params = params,
    .state_size = sizeof(linear_model),
    .fit = fit,
    .predict = linear_model_predict,
    .store = linear_model_store,
    .inspect = linear_model_inspect,
};
