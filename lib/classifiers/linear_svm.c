/* Minimises C sum_i s_i max(0, 1 - y_i (w x_i + b))^2 + |(w, b)|^2 / 2, or with the l1 norm in
 * place of the last term. This is LIBLINEAR's objective, which penalises the intercept too. With
 * more than two classes, each is fitted against the rest. */
#include "classifiers/class_weight.h"
#include "classifiers/linear_model.h"

typedef struct training {
    const ci_rows *rows;
    linear_problem problem;
    const linear_model *model;
} training;

static ci_status fit_output(ci_call *call, void *context, size_t output) {
    const training *job = context;
    return linear_model_fit_output(call, job->rows, job->problem, job->model, output);
}

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    training job = {.rows = rows, .model = state};
    CI_TRY(linear_model_begin(call, rows, state, &job.problem));
    job.problem.loss = LOSS_SQUARED_HINGE;
    job.problem.penalise_intercept = true;
    *(ci_is(call, "penalty", "l1") ? &job.problem.l1 : &job.problem.l2) = 1 / ci_real(call, "C");
    return ci_parallel(call, linear_outputs(job.model), fit_output, &job);
}

static const ci_param params[] = {
    {"penalty", CI_PARAM_CHOICE, "l2", "l1/l2", NULL, NULL,
     "what holds the coefficients down; `l1` sets some to zero"},
    {"C", CI_PARAM_REAL, "1", "1e-30..", "0.001..30:log", NULL,
     "the inverse of the penalty's strength"},
    CLASS_WEIGHT_PARAM,
    LINEAR_TOL_PARAM,
    {"max_iter", CI_PARAM_INTEGER, "1000", "1..", NULL, NULL, "the most steps"},
    {0},
};

const ci_component linear_svm_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "linear_svm",
    .summary = "Linear support vector machine with a squared hinge loss, for any number of rows",
    .source = "Keerthi and DeCoste, A Modified Finite Newton Method for Fast Solution of Large "
              "Scale Linear SVMs, JMLR 6, 2005",
    .traits = CI_DETERMINISTIC | CI_ONE_HOT | CI_USES_WEIGHTS | CI_SMOOTH_SCORES,
    .params = params,
    .state_size = sizeof(linear_model),
    .fit = fit,
    .predict = linear_model_predict,
    .store = linear_model_store,
    .inspect = linear_model_inspect,
};
