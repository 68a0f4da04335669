/* MMEnsemble and its three simpler relatives, which differ only in two settings:
 *
 *                        one ratio       many ratios
 *     plain bags         easy_ensemble   mu_ensemble
 *     a metric per bag   ml_ensemble     mm_ensemble */
#include "ensembles/ratio_ensemble.h"

static const char *plain_member(ci_call *call) { return ci_text(call, "estimator"); }

static const char *metric_member(ci_call *call) {
    return ci_format(call, "%s | %s", ci_text(call, "transform"), ci_text(call, "estimator"));
}

static ci_status fit_easy(ci_call *call, const ci_rows *rows, void *state) {
    return single_ratio_fit(call, rows, plain_member(call), state);
}

static ci_status fit_ml(ci_call *call, const ci_rows *rows, void *state) {
    return single_ratio_fit(call, rows, metric_member(call), state);
}

static ci_status fit_mu(ci_call *call, const ci_rows *rows, void *state) {
    return multi_ratio_fit(call, rows, plain_member(call), state);
}

static ci_status fit_mm(ci_call *call, const ci_rows *rows, void *state) {
    return multi_ratio_fit(call, rows, metric_member(call), state);
}

#define SMALL_FOREST "extra_trees(n_estimators=20)"

// clang-format off
#define ESTIMATOR_PARAM(fallback)                                                                  \
    {"estimator", CI_PARAM_CLASSIFIER, fallback, NULL, NULL, NULL,                                 \
     "the weak classifier that is fitted on each bag"}
#define BAGS_PARAM(fallback, search)                                                               \
    {"n_estimators", CI_PARAM_INTEGER, fallback, "1..100000", search, NULL,                        \
     "how many bags to draw at each ratio"}
#define TRANSFORM_PARAM                                                                            \
    {"transform", CI_PARAM_TRANSFORM, "lmnn(max_iter=10)", NULL, NULL, NULL,                       \
     "the metric that each bag learns before its classifier"}
// clang-format on

static const ci_param easy_params[] = {
    ESTIMATOR_PARAM("adaboost"), BAGS_PARAM("10", "5..30:log"), {0}};
static const ci_param ml_params[] = {
    ESTIMATOR_PARAM(SMALL_FOREST), BAGS_PARAM("10", "5..20:log"), TRANSFORM_PARAM, {0}};
static const ci_param mu_params[] = {
    ESTIMATOR_PARAM("adaboost"), BAGS_PARAM("3", "1..3"), MULTI_RATIO_PARAMS, {0}};
static const ci_param mm_params[] = {ESTIMATOR_PARAM(SMALL_FOREST),
                                     BAGS_PARAM("3", "1..3"),
                                     TRANSFORM_PARAM,
                                     MULTI_RATIO_PARAMS,
                                     {0}};

#define RATIO_ENSEMBLE                                                                             \
    CI_COMPONENT_HEAD, .role = CI_CLASSIFIER, .traits = CI_ENSEMBLE | CI_USES_WEIGHTS,             \
                       .state_size = sizeof(ratio_ensemble), .predict = committee_predict,         \
                       .store = ratio_ensemble_store, .inspect = ratio_ensemble_inspect

#define MM_SOURCE                                                                                  \
    "Komamizu, MMEnsemble: Imbalanced Classification Framework Using Metric Learning and "         \
    "Multi-sampling Ratio Ensemble, DEXA 2021"

const ci_component easy_ensemble_component = {
    RATIO_ENSEMBLE,
    .name = "easy_ensemble",
    .summary = "Averages a weak classifier over balanced, undersampled bags",
    .source = "Liu, Wu and Zhou, Exploratory Undersampling for Class-Imbalance Learning, IEEE "
              "Transactions on Systems, Man, and Cybernetics B 39, 2009",
    .params = easy_params,
    .fit = fit_easy,
};

const ci_component ml_ensemble_component = {
    RATIO_ENSEMBLE,
    .name = "ml_ensemble",
    .summary = "Averages over balanced bags, each of which learns its own metric",
    .source = MM_SOURCE,
    .params = ml_params,
    .fit = fit_ml,
};

const ci_component mu_ensemble_component = {
    RATIO_ENSEMBLE,
    .name = "mu_ensemble",
    .summary = "Weighs together bags that are undersampled to many ratios",
    .source = "Komamizu, Uehara, Ogawa and Toyama, MUEnsemble, DEXA 2020",
    .params = mu_params,
    .fit = fit_mu,
};

const ci_component mm_ensemble_component = {
    RATIO_ENSEMBLE,
    .name = "mm_ensemble",
    .summary = "Weighs together bags at many ratios, each of which learns its own metric",
    .source = MM_SOURCE,
    .params = mm_params,
    .fit = fit_mm,
};
