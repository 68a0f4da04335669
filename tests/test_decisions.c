/* Probabilities, thresholds and estimates, against what is true of Gaussian classes. */
#include "support/searching.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNSEEN = 10000 };

static ci_dataset *data, *unseen;
static double probabilities[UNSEEN][2];
static int classes[UNSEEN];

static void make_data(void) {
    data = make_blobs((size_t[]){1900, 100, 0}, 3, 1.3, 1);
    unseen = make_blobs((size_t[]){UNSEEN - UNSEEN / 20, UNSEEN / 20, 0}, 3, 1.3, 2);
}

static void free_data(void) {
    ci_dataset_free(data);
    ci_dataset_free(unseen);
}

static void predict_unseen(const ci_result *result) {
    ASSERT_OK(ci_model_predict(ci_result_model(result), unseen, classes, *probabilities));
}

START_TEST(probabilities_keep_the_real_prevalence_after_smote) {
    ci_result *result = run_fit("repeats=1", data,
                                _i ? "smote | knn(n_neighbors=25)" : "smote | logistic_regression");
    predict_unseen(result);
    double mean = 0;
    for (size_t i = 0; i < UNSEEN; i++)
        mean += probabilities[i][1] / UNSEEN;
    ck_assert_double_eq_tol(mean, 0.05, 0.01);
    ci_result_free(result);
}

START_TEST(svm_probabilities_rise_with_the_score_and_set_the_label) {
    ci_dataset *few = make_blobs((size_t[]){60, 8, 0}, 3, _i ? 0 : 1.3, 3);
    ci_result *tuned = run_fit(NULL, few, "svm"), *own = run_fit("calibrate=false", few, "svm");
    static double scores[UNSEEN][2];
    ASSERT_OK(ci_model_predict(ci_result_model(own), unseen, NULL, *scores));
    predict_unseen(tuned);
    size_t reversed = 0, at_odds = 0;
    for (size_t i = 1; i < UNSEEN; i++) {
        reversed +=
            (scores[i][1] - scores[i - 1][1]) * (probabilities[i][1] - probabilities[i - 1][1]) < 0;
        at_odds += classes[i] != (probabilities[i][1] > ci_model_threshold(ci_result_model(tuned)));
    }
    ck_assert_uint_eq(reversed + at_odds, 0);
    ci_result_free(tuned);
    ci_result_free(own);
    ci_dataset_free(few);
}

START_TEST(each_metric_gets_its_own_threshold) {
    ci_result *gmean = run_fit(NULL, data, "logistic_regression");
    ci_result *f1 = run_fit("metric=f1", data, "logistic_regression");
    /* G-mean is best at the prevalence, and F1 at half of its best value. */
    ck_assert_double_eq_tol(ci_model_threshold(ci_result_model(gmean)), 0.05, 0.015);
    ck_assert_double_eq_tol(ci_model_threshold(ci_result_model(f1)),
                            unseen_score(f1, unseen, "f1") / 2, 0.07);
    ck_assert_double_gt(unseen_score(gmean, unseen, "gmean"),
                        unseen_score(f1, unseen, "gmean") + 0.05);
    ck_assert_double_gt(unseen_score(f1, unseen, "f1"), unseen_score(gmean, unseen, "f1") + 0.05);
    ci_result_free(gmean);
    ci_result_free(f1);
}

START_TEST(the_larger_class_may_be_the_positive_one) {
    ci_result *rare = run_fit(NULL, data, "logistic_regression");
    ASSERT_OK(ci_dataset_set_positive(data, 0));
    ci_result *common = run_fit(NULL, data, "logistic_regression");
    ck_assert_double_eq_tol(ci_model_threshold(ci_result_model(common)),
                            1 - ci_model_threshold(ci_result_model(rare)), 1e-4);
    ck_assert_double_gt(unseen_score(common, unseen, "precision"), 0.97);
    ci_result_free(rare);
    ci_result_free(common);
}

START_TEST(costs_set_the_bayes_threshold) {
    ci_result *result = run_fit("cost_fn=9", data, "logistic_regression");
    const ci_scores *scores = ci_result_scores(result);
    ck_assert_str_eq(ci_result_metric(result), "cost");
    ck_assert_double_eq(ci_model_threshold(ci_result_model(result)), 0.1);
    ck_assert_double_eq_tol(
        ci_result_cv_score(result),
        -(ci_scores_confusion(scores, 0, 1) + 9 * ci_scores_confusion(scores, 1, 0)) / 2000, 1e-9);
    ci_result_free(result);
}

START_TEST(a_least_precision_is_kept_or_noted) {
    ci_result *result = run_fit("min_precision=0.5", data, "logistic_regression");
    ck_assert_double_ge(ci_scores_metric(ci_result_scores(result), "precision"), 0.5);
    ck_assert_double_eq_tol(unseen_score(result, unseen, "precision"), 0.55, 0.1);
    ck_assert_double_eq_tol(unseen_score(result, unseen, "recall"), ci_result_estimate(result),
                            0.1);
    ci_result_free(result);
    result = run_fit("min_precision=0.99", data, "decision_tree(max_depth=1)");
    ck_assert(result_has_note(result, "no threshold reaches a precision of 0.99"));
    ci_result_free(result);
}

/* Wants alarms on a set share of the rows. */
static double alarm_rate(void *context, size_t rows, size_t class_count, const int *truth,
                         const int *predicted, const double *given, const double *weights) {
    (void)truth;
    double alarms = 0, total = 0;
    for (size_t i = 0; i < rows; i++) {
        alarms += weights[i] * predicted[i];
        total += weights[i] * (given[i * class_count] + given[i * class_count + 1]);
    }
    return -fabs(alarms / total - *(const double *)context);
}

START_TEST(the_hosts_metric_tunes_and_ranks) {
    ci_cash *cash;
    ci_result *result;
    double wanted = 0.1, alarms = 0;
    ASSERT_OK(ci_cash_new(NULL, "trials=3, repeats=1, space=none | logistic_regression", &cash));
    ci_cash_use_metric(cash, alarm_rate, &wanted);
    ASSERT_OK(ci_cash_optimize(cash, data, &result));
    predict_unseen(result);
    for (size_t i = 0; i < UNSEEN; i++)
        alarms += classes[i];
    ck_assert_str_eq(ci_result_metric(result), "custom");
    ck_assert_double_eq_tol(alarms / UNSEEN, wanted, 0.02);
    ck_assert_double_eq(ci_trial_loss(ci_result_leader(result, 0)), -ci_result_cv_score(result));
    ci_result_free(result);
    ci_cash_free(cash);
}

START_TEST(weights_count_in_fitting_and_in_scoring) {
    double weights[2000];
    for (size_t i = 0; i < 2000; i++)
        weights[i] = ci_dataset_labels(data)[i] ? 19 : 1;
    ASSERT_OK(ci_dataset_set_weights(data, weights));
    ci_result *result = run_fit("calibrate=false", data, "logistic_regression");
    const ci_scores *scores = ci_result_scores(result);
    ck_assert_double_eq_tol(ci_scores_confusion(scores, 1, 0) + ci_scores_confusion(scores, 1, 1),
                            1900, 1e-6);
    ck_assert_double_gt(unseen_score(result, unseen, "recall"), 0.75); /* about 0.25 without */
    ci_result_free(result);
}

START_TEST(a_row_of_weight_zero_is_as_good_as_absent) {
    double weights[2000];
    size_t kept[1000];
    for (size_t i = 0; i < 2000; i++)
        weights[kept[i / 2] = i] = (double)(i % 2);
    ci_dataset *half;
    ASSERT_OK(ci_dataset_subset(data, kept, 1000, &half));
    ASSERT_OK(ci_dataset_set_weights(data, weights));
    ci_result *weighed = run_fit(NULL, data, "smote | knn"),
              *cut = run_fit(NULL, half, "smote | knn");
    ck_assert_double_eq(ci_result_cv_score(weighed), ci_result_cv_score(cut));
    ck_assert_double_eq(unseen_score(weighed, unseen, "roc_auc"),
                        unseen_score(cut, unseen, "roc_auc"));
    ci_result_free(weighed);
    ci_result_free(cut);
    ci_dataset_free(half);
}

START_TEST(three_classes_work_throughout) {
    ci_dataset *three = make_blobs((size_t[]){30, 300, 60, 0}, 3, 2, 1);
    ci_dataset *others = make_blobs((size_t[]){300, 3000, 600, 0}, 3, 2, 2);
    ci_result *result =
        run_search(_i ? "metric=f1, trials=12, " QUICK_SPACE : "trials=12, " QUICK_SPACE, three);
    ck_assert_double_eq_tol(unseen_score(result, others, ci_result_metric(result)), 0.87, 0.05);
    ck_assert_double_eq_tol(ci_result_estimate(result), 0.87, 0.07);
    ck_assert_double_nan(ci_model_threshold(ci_result_model(result)));
    for (size_t c = 0; c < 3; c++)
        ck_assert_double_gt(ci_scores_class_metric(ci_result_scores(result), c, "recall"), 0.6);
    ci_result_free(result);
    ASSERT_FAILS(try_search(NULL, "cost_fn=2", three, NULL, &result), CI_ERROR_DATA, "two classes");
    ci_dataset_free(three);
    ci_dataset_free(others);
}

START_TEST(a_class_that_is_never_recognised_is_noted) {
    ci_dataset *three = make_blobs((size_t[]){100, 60, 4, 0}, 3, 0, 1);
    ci_result *result = run_fit("calibrate=false", three, "knn(n_neighbors=30)");
    ck_assert_double_eq(ci_result_cv_score(result), 0);
    ck_assert(result_has_note(result, "class \"2\" was recognised"));
    ci_result_free(result);
    ci_dataset_free(three);
}

START_TEST(the_estimate_is_at_chance_on_noise) {
    enum { TABLES = 64 };
    double estimate = 0, chosen_by = 0;
    for (uint64_t seed = 0; seed < TABLES; seed++) {
        ci_dataset *noise = make_blobs((size_t[]){150, 25, 0}, 5, 0, seed);
        ci_result *result = run_search("metric=roc_auc, trials=25, " QUICK_SPACE, noise);
        estimate += ci_result_estimate(result) / TABLES;
        chosen_by += ci_result_cv_score(result) / TABLES;
        ci_result_free(result);
        ci_dataset_free(noise);
    }
    ck_assert_double_eq_tol(estimate, 0.5, 0.03);
    ck_assert_double_gt(chosen_by, 0.56);
}

START_TEST(importance_finds_the_columns_that_carry_the_signal) {
    ci_result *result =
        run_fit("importance=true", data, "logistic_regression + extra_trees(n_estimators=10)");
    ck_assert_double_gt(ci_result_importance(result, 0), 0.05);
    ck_assert_double_gt(ci_result_importance(result, 1), 0.05);
    ck_assert_double_eq_tol(ci_result_importance(result, 2), 0, 0.015);
    ck_assert_double_nan(ci_result_importance(result, 3));
    ci_result_free(result);
}

const char *add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, make_data, free_data);
    tcase_add_loop_test(tests, probabilities_keep_the_real_prevalence_after_smote, 0, 2);
    tcase_add_loop_test(tests, svm_probabilities_rise_with_the_score_and_set_the_label, 0, 2);
    tcase_add_test(tests, each_metric_gets_its_own_threshold);
    tcase_add_test(tests, the_larger_class_may_be_the_positive_one);
    tcase_add_test(tests, costs_set_the_bayes_threshold);
    tcase_add_test(tests, a_least_precision_is_kept_or_noted);
    tcase_add_test(tests, the_hosts_metric_tunes_and_ranks);
    tcase_add_test(tests, weights_count_in_fitting_and_in_scoring);
    tcase_add_test(tests, a_row_of_weight_zero_is_as_good_as_absent);
    tcase_add_loop_test(tests, three_classes_work_throughout, 0, 2);
    tcase_add_test(tests, a_class_that_is_never_recognised_is_noted);
    tcase_add_test(tests, the_estimate_is_at_chance_on_noise);
    tcase_add_test(tests, importance_finds_the_columns_that_carry_the_signal);
    return "decisions";
}
