/* What a search tries, and when it ends. */
#include "support/searching.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static ci_dataset *data;
static void make_data(void) { data = make_blobs((size_t[]){130, 30, 0}, 4, 1.2, 1); }
static void free_data(void) { ci_dataset_free(data); }

static void assert_no_repeats(const ci_result *result) {
    size_t repeats = 0;
    for (size_t i = 0; i < ci_result_trials(result); i++)
        for (size_t j = 0; j < i; j++)
            repeats += strcmp(ci_trial_pipeline(ci_result_trial(result, i)),
                              ci_trial_pipeline(ci_result_trial(result, j))) == 0;
    ck_assert_uint_eq(repeats, 0);
}

START_TEST(the_default_search_beats_its_baseline) {
    ci_result *result = run_search("trials=30, repeats=1", data);
    double low, high;
    ci_result_interval(result, &low, &high);
    ck_assert_uint_eq(ci_result_trials(result), 30);
    ck_assert_int_eq(ci_result_ending(result), CI_ENDED_BY_TRIALS);
    ck_assert(low < ci_result_estimate(result) && ci_result_estimate(result) < high);
    ck_assert_double_le(ci_result_estimate(result), ci_result_cv_score(result));
    ck_assert_double_gt(ci_result_estimate(result), ci_result_baseline(result));
    ck_assert_ptr_nonnull(strstr(ci_result_pipeline(result), " + "));
    for (size_t rank = 1; ci_result_leader(result, rank); rank++)
        ck_assert_double_le(ci_trial_loss(ci_result_leader(result, rank - 1)),
                            ci_trial_loss(ci_result_leader(result, rank)));

    /* The text is the whole recipe. */
    ci_result *again = run_fit("repeats=1", data, ci_result_pipeline(result));
    ck_assert_double_eq(ci_result_cv_score(again), ci_result_cv_score(result));
    ck_assert_double_eq(ci_model_threshold(ci_result_model(again)),
                        ci_model_threshold(ci_result_model(result)));
    ci_result_free(again);
    ci_result_free(result);
}

START_TEST(one_pipeline_is_returned_on_request) {
    ci_result *result = run_search("trials=12, average=1, " QUICK_SPACE, data);
    const ci_trial *best = ci_result_leader(result, 0);
    ck_assert_str_eq(ci_result_pipeline(result), ci_trial_pipeline(best));
    ck_assert_double_eq(ci_result_cv_score(result), ci_trial_score(best));
    ci_result_free(result);
}

START_TEST(the_published_grid_has_105_pairs) {
    ci_dataset *small = make_blobs((size_t[]){30, 10, 0}, 2, 2, 1);
    ci_result *result = run_search("preset=paper, optimizer=grid, folds=2", small);
    ck_assert_uint_eq(ci_result_trials(result), 105);
    ck_assert_int_eq(ci_result_ending(result), CI_ENDED_BY_EXHAUSTION);
    ck_assert_ptr_null(strchr(ci_result_pipeline(result), '('));
    ck_assert_double_eq(ci_model_threshold(ci_result_model(result)), 0.5);
    assert_no_repeats(result);
    ci_result_free(result);
    ci_dataset_free(small);
}

#define SPACE_OF_300                                                                               \
    "folds=2, repeats=1, space=\"none | knn(n_neighbors=1..50, weights=uniform/distance, p=1..3,"  \
    "class_weight=none)\""

START_TEST(no_pipeline_is_tried_twice) {
    ci_result *result = run_search(
        _i ? "trials=100, optimizer=random, " SPACE_OF_300 : "trials=100, " SPACE_OF_300, data);
    ck_assert_uint_eq(ci_result_trials(result), 100);
    assert_no_repeats(result);
    ci_result_free(result);
}

START_TEST(an_exhausted_space_ends_the_search) {
    ci_result *result = run_search("trials=1000, " SPACE_OF_300, data);
    ck_assert_uint_eq(ci_result_trials(result), 300);
    ck_assert_int_eq(ci_result_ending(result), CI_ENDED_BY_EXHAUSTION);
    assert_no_repeats(result);
    ci_result_free(result);
}

START_TEST(every_trial_keeps_to_the_users_space) {
    ci_result *result =
        run_search("trials=30, repeats=1, space=smote(k_neighbors=2..3) | svm(C=5..9:log)", data);
    for (size_t i = 0; i < ci_result_trials(result); i++) {
        const char *text = ci_trial_pipeline(ci_result_trial(result, i)),
                   *cost = strstr(text, "| svm(C=");
        ck_assert(strstr(text, "smote(k_neighbors=2") == text ||
                  strstr(text, "smote(k_neighbors=3") == text);
        ck_assert(cost && fabs(strtod(cost + 8, NULL) - 7) <= 2);
    }
    ci_result_free(result);
    result = run_search("trials=25, folds=2, repeats=1, exclude=svm; unskew; extra_trees", data);
    for (size_t i = 0; i < ci_result_trials(result); i++) {
        const ci_trial *trial = ci_result_trial(result, i);
        ck_assert_str_ne(ci_trial_component(trial, CI_CLASSIFIER), "svm");
        ck_assert_str_ne(ci_trial_component(trial, CI_CLASSIFIER), "extra_trees");
        ck_assert_str_ne(ci_trial_component(trial, CI_TRANSFORM), "unskew");
    }
    ci_result_free(result);
}

START_TEST(hopeless_trials_stop_early_unless_told_not_to) {
    ci_result *result =
        run_search(_i ? "trials=50, " QUICK_SPACE : "trials=50, prune=false, " QUICK_SPACE, data);
    size_t pruned = 0;
    for (size_t i = 0; i < ci_result_trials(result); i++) {
        const ci_trial *trial = ci_result_trial(result, i);
        if (ci_trial_outcome(trial) != CI_TRIAL_PRUNED)
            continue;
        pruned++;
        ck_assert_double_gt(ci_trial_loss(trial), ci_trial_loss(ci_result_leader(result, 0)));
    }
    ck_assert(_i ? pruned >= 5 : pruned == 0);
    ci_result_free(result);
}

START_TEST(three_rare_rows_get_three_folds_and_one_is_refused) {
    ci_dataset *three = make_blobs((size_t[]){60, 3, 0}, 2, 4, 1),
               *one = make_blobs((size_t[]){60, 1, 0}, 2, 4, 1);
    ci_result *result = run_search("trials=10, " QUICK_SPACE, three);
    ck_assert(result_has_note(result, "only 3 folds"));
    ck_assert_double_gt(ci_result_cv_score(result), 0.7);
    double low;
    ci_result_interval(result, &low, NULL);
    ck_assert_double_lt(low, 0.8);
    ci_result_free(result);
    ASSERT_FAILS(try_search(NULL, NULL, one, NULL, &result), CI_ERROR_DATA,
                 "class \"1\" has only one row");
    ci_dataset_free(three);
    ci_dataset_free(one);
}

START_TEST(one_class_or_no_labels_is_refused) {
    ci_dataset *rows = make_blobs((size_t[]){20, 0}, 2, 1, 1);
    ci_result *result;
    ASSERT_FAILS(try_search(NULL, NULL, rows, NULL, &result), CI_ERROR_DATA,
                 "only one class, \"0\"");
    ci_dataset_free(rows);
    ASSERT_OK(ci_dataset_from_doubles((double[]){1, 2}, 2, 1, CI_ROW_MAJOR, NULL, &rows));
    ASSERT_FAILS(try_search(NULL, NULL, rows, NULL, &result), CI_ERROR_DATA, "no labels");
    ck_assert_ptr_null(result);
    ci_dataset_free(rows);
}

static bool stop_at_five(void *context, const ci_trial *trial, double done) {
    size_t *calls = context;
    ck_assert_uint_eq(ci_trial_number(trial), *calls);
    ck_assert_double_eq_tol(done, (double)++*calls / 50, 1e-9);
    return *calls < 5;
}

START_TEST(a_cancel_returns_the_best_so_far) {
    ci_cash *cash;
    ci_result *result;
    size_t calls = 0;
    ASSERT_OK(ci_cash_new(NULL, "trials=50, threads=1, " QUICK_SPACE, &cash));
    ci_cash_on_progress(cash, stop_at_five, &calls);
    ci_cash_cancel(cash);
    ASSERT_FAILS(ci_cash_optimize(cash, data, &result), CI_STOPPED, "cancelled");
    ASSERT_OK(ci_cash_optimize(cash, data, &result));
    ck_assert_int_eq(ci_result_ending(result), CI_ENDED_BY_CANCEL);
    ck_assert_uint_eq(ci_result_trials(result), 5);
    ck_assert_double_gt(unseen_score(result, data, "roc_auc"), 0.8);
    ci_result_free(result);
    ci_cash_free(cash);
}

/* Its first fits are quick, and the rest never end on their own. */
static ci_status fit_for_ever(ci_call *call, const ci_rows *rows, void *state) {
    (void)rows;
    (void)state;
    while (ci_real(call, "turn") > 1)
        CI_TRY(ci_work(call, 0));
    return CI_OK;
}

static ci_status predict_first(ci_call *call, const void *state, const float *x, size_t count,
                               double *scores) {
    (void)state;
    for (size_t i = 0; i < count; i++) {
        scores[2 * i + 1] = 1 / (1 + expf(-x[i * call->columns]));
        scores[2 * i] = 1 - scores[2 * i + 1];
    }
    return CI_OK;
}

START_TEST(a_time_budget_reaches_inside_a_trial) {
    static const ci_param params[] = {{"turn", CI_PARAM_INTEGER, "1", "1..", "2..9", NULL, ""},
                                      {0}};
    static const ci_component endless = {CI_COMPONENT_HEAD,   .role = CI_CLASSIFIER,
                                         .name = "endless",   .params = params,
                                         .fit = fit_for_ever, .predict = predict_first};
    ci_registry *registry;
    ci_result *result;
    ASSERT_OK(ci_registry_new(&registry));
    ASSERT_OK(ci_registry_add(registry, &endless));
    ASSERT_OK(try_search(registry, "time=1, threads=1, space=none | endless", data, NULL, &result));
    ck_assert_int_eq(ci_result_ending(result), CI_ENDED_BY_TIME);
    ck_assert_uint_eq(ci_result_trials(result), 1);
    ck_assert_str_eq(ci_result_pipeline(result), "endless");
    ci_result_free(result);
    ci_registry_free(registry);
}

START_TEST(a_large_table_is_sampled_and_the_best_promoted) {
    ci_dataset *large = make_blobs((size_t[]){39600, 400, 0}, 3, 1.5, 2);
    ci_result *result = run_search("trials=4, space=none | logistic_regression", large);
    ck_assert_ptr_nonnull(
        strstr(ci_trial_pipeline(ci_result_trial(result, 0)), "subsample(share="));
    ck_assert_str_eq(ci_trial_component(ci_result_trial(result, 0), CI_RESAMPLER), "none");
    ck_assert_ptr_nonnull(strstr(ci_result_pipeline(result), "logistic_regression"));
    ck_assert(result_has_note(result, "tried on more"));
    const ci_scores *scores = ci_result_scores(result);
    ck_assert_double_eq_tol(ci_scores_confusion(scores, 0, 0) + ci_scores_confusion(scores, 0, 1),
                            39600, 800);
    ck_assert_double_eq_tol(ci_result_estimate(result), 0.8556, 0.025); /* the best possible */
    ci_result_free(result);

    ASSERT_FAILS(try_search(NULL, "memory=1", large, NULL, &result), CI_ERROR_MEMORY, "memory=1");
    ci_dataset_free(large);
}

START_TEST(a_pipeline_past_the_memory_budget_fails_alone) {
    ci_dataset *rows = make_blobs((size_t[]){3000, 200, 0}, 4, 1, 2);
    ci_result *result = run_search("memory=2, threads=1, folds=2, optimizer=grid, space=none |"
                                   "logistic_regression; extra_trees(n_estimators=500)",
                                   rows);
    ck_assert_str_eq(ci_result_pipeline(result), "logistic_regression");
    ck_assert(result_has_note(result, "`memory` option"));
    ci_result_free(result);
    ci_dataset_free(rows);
}

const char *add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, make_data, free_data);
    tcase_add_test(tests, the_default_search_beats_its_baseline);
    tcase_add_test(tests, one_pipeline_is_returned_on_request);
    tcase_add_test(tests, the_published_grid_has_105_pairs);
    tcase_add_loop_test(tests, no_pipeline_is_tried_twice, 0, 2);
    tcase_add_test(tests, an_exhausted_space_ends_the_search);
    tcase_add_test(tests, every_trial_keeps_to_the_users_space);
    tcase_add_loop_test(tests, hopeless_trials_stop_early_unless_told_not_to, 0, 2);
    tcase_add_test(tests, three_rare_rows_get_three_folds_and_one_is_refused);
    tcase_add_test(tests, one_class_or_no_labels_is_refused);
    tcase_add_test(tests, a_cancel_returns_the_best_so_far);
    tcase_add_test(tests, a_time_budget_reaches_inside_a_trial);
    tcase_add_test(tests, a_large_table_is_sampled_and_the_best_promoted);
    tcase_add_test(tests, a_pipeline_past_the_memory_budget_fails_alone);
    return "search";
}
