/* Asking, evaluating and telling by hand; and an optimizer on the host's own function. */
#include "support/searching.h"

#include <math.h>

enum { TRIALS = 40, WINDOW = 4 };
#define OPTIONS "trials=40, threads=1, " QUICK_SPACE

static ci_dataset *data;
static ci_cash *cash;
static ci_search *search;

static void open_search(void) {
    data = make_blobs((size_t[]){130, 30, 0}, 4, 1.2, 1);
    ASSERT_OK(ci_cash_new(NULL, OPTIONS, &cash));
    ASSERT_OK(ci_search_new(cash, data, &search));
}

static void close_search(void) {
    ci_search_free(search);
    ci_cash_free(cash);
    ci_dataset_free(data);
}

static ci_trial *through_bytes(ci_trial *trial) {
    void *bytes;
    size_t size;
    ASSERT_OK(ci_trial_to_bytes(trial, &bytes, &size));
    ci_trial_free(trial);
    ASSERT_FAILS(ci_trial_from_bytes(bytes, size - 1, &trial), CI_ERROR_FORMAT, "checksum");
    ASSERT_OK(ci_trial_from_bytes(bytes, size, &trial));
    ci_free(bytes);
    return trial;
}

/* A window at a time, evaluated by another search and told backwards. */
static void run_remotely(ci_trial *done[TRIALS]) {
    ci_search *worker;
    ASSERT_OK(ci_search_new(cash, data, &worker));
    for (size_t first = 0; first < TRIALS; first += WINDOW) {
        ci_trial *blocked;
        for (size_t t = first; t < first + WINDOW; t++)
            ASSERT_OK(ci_search_ask(search, &done[t]));
        ASSERT_OK(ci_search_ask(search, &blocked));
        ck_assert_ptr_null(blocked);
        for (size_t t = first + WINDOW; t-- > first;) {
            done[t] = through_bytes(done[t]);
            ASSERT_OK(ci_search_evaluate(worker, done[t]));
            done[t] = through_bytes(done[t]);
            ASSERT_OK(ci_search_tell(search, done[t]));
        }
    }
    ci_search_free(worker);
}

static uint64_t finish(ci_search *ending) {
    ci_result *result;
    ASSERT_OK(ci_search_finish(ending, &result));
    return take_digest(result);
}

static bool count_trial(void *context, const ci_trial *trial, double done) {
    (void)trial;
    (void)done;
    return ++*(size_t *)context;
}

START_TEST(steps_in_any_order_and_a_resumed_search_equal_the_plain_one) {
    ci_trial *done[TRIALS];
    uint64_t plain = take_digest(run_search(OPTIONS, data));
    run_remotely(done);
    ck_assert_uint_eq(finish(search), plain);

    ci_search *resumed;
    size_t redone = 0;
    ci_cash_on_progress(cash, count_trial, &redone);
    ASSERT_OK(ci_search_new(cash, data, &resumed));
    for (size_t t = 0; t < 27; t++)
        if (t != 25)
            ASSERT_OK(ci_search_tell(resumed, done[t]));
    ASSERT_OK(ci_search_run(resumed));
    ck_assert_uint_eq(redone, TRIALS - 26);
    ck_assert_uint_eq(finish(resumed), plain);
    ci_search_free(resumed);
    for (size_t t = 0; t < TRIALS; t++)
        ci_trial_free(done[t]);
}

START_TEST(wrong_trials_are_refused) {
    ci_trial *trial, *own;
    ci_search *other;
    ASSERT_OK(ci_search_ask(search, &trial));
    ASSERT_FAILS(ci_search_tell(search, trial), CI_ERROR_ARGUMENT, "has not been evaluated");
    ASSERT_OK(ci_search_evaluate(search, trial));
    ASSERT_OK(ci_search_tell(search, trial));
    ASSERT_FAILS(ci_search_tell(search, trial), CI_ERROR_ARGUMENT, "told already");
    ASSERT_OK(ci_search_trial(search, "knn", &own));
    ASSERT_OK(ci_search_evaluate(search, own));
    ASSERT_FAILS(ci_search_tell(search, own), CI_ERROR_ARGUMENT, "from ci_search_ask");

    ci_dataset *different = make_blobs((size_t[]){130, 30, 0}, 4, 1.2, 2);
    ASSERT_OK(ci_search_new(cash, different, &other));
    ASSERT_FAILS(ci_search_tell(other, trial), CI_ERROR_ARGUMENT, "other data or settings");
    ci_search_free(other);
    ci_dataset_free(different);
    ci_trial_free(own);
    ci_trial_free(trial);
}

START_TEST(evaluating_scores_a_pipeline_as_fitting_delivers_it) {
    const char *text = _i ? "smote | knn + svm" : "smote | knn";
    ci_trial *trial;
    ASSERT_OK(ci_search_trial(search, text, &trial));
    ASSERT_OK(ci_search_evaluate(search, trial));
    ci_result *result = run_fit(OPTIONS, data, text);
    ck_assert_double_eq(ci_trial_score(trial), ci_result_cv_score(result));
    ci_result_free(result);
    ci_trial_free(trial);
}

/* Least, at 0, for the third choice with x = 0.3, y = 0.01 and n = 7. */
static double bowl(const double *point) {
    double base = pow(point[1] - 0.3, 2) + pow(log10(point[2]) + 2, 2) / 16;
    return point[0] == 2 ? base + fabs(point[3] - 7) / 40 : base + 0.25;
}

static double minimise(const char *text, uint64_t seed) {
    ci_optimizer *optimizer;
    double point[4], lowest = INFINITY;
    ASSERT_OK(ci_optimizer_new(NULL, text, seed, &optimizer));
    ASSERT_OK(ci_optimizer_add_axis(optimizer, CI_AXIS_CHOICE, 0, 3));
    ASSERT_OK(ci_optimizer_add_axis(optimizer, CI_AXIS_REAL, -1, 1));
    ASSERT_OK(ci_optimizer_add_axis(optimizer, CI_AXIS_LOG_REAL, 1e-4, 100));
    ASSERT_OK(ci_optimizer_add_axis(optimizer, CI_AXIS_INTEGER, 1, 20));
    ASSERT_OK(ci_optimizer_add_condition(optimizer, 3, 0, 2));
    for (int trial = 0; trial < 150; trial++) {
        ASSERT_OK(ci_optimizer_ask(optimizer, point));
        ck_assert((point[0] == 2) == !isnan(point[3]));
        ASSERT_OK(ci_optimizer_tell(optimizer, point, bowl(point)));
        lowest = fmin(lowest, bowl(point));
    }
    ck_assert_double_eq(ci_optimizer_best(optimizer, point), lowest);
    ck_assert_double_eq(bowl(point), lowest);
    ci_optimizer_free(optimizer);
    return lowest;
}

START_TEST(tpe_gets_far_closer_than_random_search) {
    double tpe = 0, drawn = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        tpe += minimise("tpe", seed);
        drawn += minimise("random", seed);
    }
    ck_assert_double_lt(tpe, drawn / 10);
}

START_TEST(tpe_shuns_an_option_that_always_fails) {
    ci_optimizer *optimizer;
    double point[2];
    int failures = 0;
    ASSERT_OK(ci_optimizer_new(NULL, "tpe", (uint64_t)_i, &optimizer));
    ASSERT_OK(ci_optimizer_add_axis(optimizer, CI_AXIS_CHOICE, 0, 3));
    ASSERT_OK(ci_optimizer_add_axis(optimizer, CI_AXIS_REAL, 0, 1));
    for (int trial = 0; trial < 60; trial++) {
        ASSERT_OK(ci_optimizer_ask(optimizer, point));
        failures += point[0] == 1;
        ASSERT_OK(ci_optimizer_tell(optimizer, point, point[0] == 1 ? NAN : point[1]));
    }
    ck_assert_int_le(failures, 12);
    ci_optimizer_free(optimizer);
}

START_TEST(each_optimizer_covers_a_finite_space_once) {
    static const char *const names[] = {"tpe", "random", "grid"};
    ci_optimizer *optimizer;
    double point[2];
    int visits[3][6] = {0}, asked = 0;
    ASSERT_OK(ci_optimizer_new(NULL, names[_i], 1, &optimizer));
    ASSERT_OK(ci_optimizer_add_axis(optimizer, CI_AXIS_CHOICE, 0, 2));
    ASSERT_OK(ci_optimizer_add_axis(optimizer, CI_AXIS_LOG_INTEGER, 1, 5));
    ASSERT_OK(ci_optimizer_add_condition(optimizer, 1, 0, 0));
    ASSERT_OK(ci_optimizer_add_condition(optimizer, 1, 0, 2));
    for (; ci_optimizer_ask(optimizer, point) == CI_OK; asked++)
        ck_assert_int_eq(visits[(int)point[0]][isnan(point[1]) ? 0 : (int)point[1]]++, 0);
    ck_assert_int_eq(asked, 11);
    ASSERT_FAILS(ci_optimizer_tell(optimizer, (double[]){3, 1}, 0), CI_ERROR_ARGUMENT,
                 "outside axis 0");
    ASSERT_FAILS(ci_optimizer_add_axis(optimizer, CI_AXIS_REAL, 0, 1), CI_ERROR_ARGUMENT,
                 "cannot change");
    ci_optimizer_free(optimizer);
}

const char *add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, open_search, close_search);
    tcase_add_test(tests, steps_in_any_order_and_a_resumed_search_equal_the_plain_one);
    tcase_add_test(tests, wrong_trials_are_refused);
    tcase_add_loop_test(tests, evaluating_scores_a_pipeline_as_fitting_delivers_it, 0, 2);
    tcase_add_test(tests, tpe_gets_far_closer_than_random_search);
    tcase_add_loop_test(tests, tpe_shuns_an_option_that_always_fails, 0, 4);
    tcase_add_loop_test(tests, each_optimizer_covers_a_finite_space_once, 0, 3);
    return "steps";
}
