/* svm, linear_svm and logistic_regression. */
#include "base/rng.h"
#include "base/sizes.h"
#include "numeric/select.h"
#include "support/fixture.h"
#include "support/plain_fit.h"
#include "support/suite.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define BLOBS(columns, gap, ...) make_blobs((size_t[]){__VA_ARGS__, 0}, columns, gap, 7)

static double largest_difference(const double *a, const double *b, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fabs(a[i] - b[i]) <= largest ? largest : fabs(a[i] - b[i]);
    return largest;
}

/* The largest difference between two pipelines' scores on their training rows. */
static double disagreement(const ci_dataset *data, const char *first, const char *second) {
    ci_model *a = plain_fit(data, first), *b = plain_fit(data, second);
    double *a_scores = plain_scores(a, data), *b_scores = plain_scores(b, data);
    double found =
        largest_difference(a_scores, b_scores, ci_dataset_rows(data) * ci_dataset_classes(data));
    free(a_scores);
    free(b_scores);
    ci_model_free(a);
    ci_model_free(b);
    return found;
}

static void check_case(const fixture *file, int number, const ci_dataset *data) {
    const char *pipeline = fixture_text(file, "%d.pipeline", number);
    ci_model *model = plain_fit(data, pipeline);
    int decisions[200];
    double scores[3 * 200];
    ASSERT_OK(ci_model_predict(model, data, decisions, scores));
    if (fixture_has(file, "%d.decisions", number)) {
        fixture_array wanted = fixture_get(file, "%d.decisions", number);
        for (size_t i = 0; i < wanted.rows; i++)
            ck_assert_msg(decisions[i] == wanted.ints[i], "%s: row %zu", pipeline, i);
    } else {
        fixture_array wanted = fixture_get(file, "%d.scores", number);
        double off = largest_difference(scores, wanted.values, wanted.rows);
        ck_assert_msg(off < 5e-5, "case %d, %s: off by %g", number, pipeline, off);
    }
    if (fixture_has(file, "%d.support", number)) {
        fixture_array wanted = fixture_get(file, "%d.support", number);
        const double *support;
        ck_assert_uint_eq(ci_model_inspect(model, "support", &support), wanted.rows);
        ck_assert_double_eq(largest_difference(support, wanted.values, wanted.rows), 0);
    }
    ck_assert_msg(!model_has_note(model, "max_iter"), "%s did not converge", pipeline);
    ci_model_free(model);
}

START_TEST(scores_match_scikit_learn) {
    fixture *file = fixture_open("linear");
    ck_assert_double_gt(fixture_number(file, "cases"), 0);
    for (int number = 0; number < fixture_number(file, "cases"); number++) {
        const char *table = fixture_text(file, "%d.table", number);
        ci_dataset *data = fixture_dataset(file, table);
        if (fixture_number(file, "%d.weighted", number))
            ASSERT_OK(ci_dataset_set_weights(data, fixture_get(file, "%s.weights", table).values));
        check_case(file, number, data);
        ci_dataset_free(data);
    }
    fixture_free(file);
}

/* These need many working sets, and the second has more free rows than one can hold. */
static const char *const hard_kernels[] = {"C=20", "C=10, gamma=value, gamma_value=2",
                                           "kernel=linear", "kernel=poly, degree=2, coef0=1"};

START_TEST(smo_matches_libsvm_on_many_rows) {
    ci_dataset *data = BLOBS(9, 1.5, 1000, 300);
    char ours[100], theirs[100];
    (void)snprintf(ours, sizeof ours, "svm(%s, tol=1e-5, max_iter=9e6)", hard_kernels[_i]);
    (void)snprintf(theirs, sizeof theirs, "svm(%s, tol=1e-5, solver=libsvm)", hard_kernels[_i]);
    ck_assert_double_lt(disagreement(data, ours, theirs), 2e-4);
    ci_dataset_free(data);
}

/* Too wide for the primal start, and small enough that every round takes all the rows. */
START_TEST(a_wide_linear_kernel_matches_libsvm) {
    ci_dataset *data = make_blobs((size_t[]){70, 50, 0}, 45, 0.5, (uint64_t)_i);
    ck_assert_double_lt(disagreement(data, "svm(kernel=linear, C=3, tol=1e-6)",
                                     "svm(kernel=linear, C=3, tol=1e-6, solver=libsvm)"),
                        2e-4);
    ci_dataset_free(data);
}

START_TEST(the_kernel_cache_changes_no_score) {
    ci_dataset *data = BLOBS(12, 1, 1200, 400);
    ck_assert_double_eq(disagreement(data, "svm(C=10, cache_size=1)", "svm(C=10)"), 0);
    ci_dataset_free(data);
}

static const struct {
    const char *pipeline;
    size_t counts[4], columns;
} repeated[] = {
    {"svm(C=10)", {2000, 300}, 20},
    {"svm(kernel=linear, C=10)", {500, 100}, 5},
    {"svm(kernel=poly)", {100, 70, 30}, 5},
    {"svm(kernel=sigmoid, class_weight=balanced)", {300, 50}, 3},
    {"logistic_regression", {30000, 500}, 19},
    {"logistic_regression(penalty=l1)", {300, 100, 50}, 11},
    {"linear_svm", {300, 100, 50}, 45},
};

START_TEST(models_repeat_exactly) {
    ci_dataset *data = make_blobs(repeated[_i].counts, repeated[_i].columns, 1.5, 3);
    assert_reproducible(data, repeated[_i].pipeline);
    ci_dataset_free(data);
}

static const char *const capped[] = {"svm(C=1e6, gamma=value, gamma_value=0.01)", "svm(max_iter=5)",
                                     "logistic_regression(max_iter=1)", "linear_svm(max_iter=1)"};

START_TEST(a_capped_fit_says_so) {
    ci_dataset *data = BLOBS(3, 0.5, 150, 100);
    ci_model *model = plain_fit(data, capped[_i]);
    ck_assert(model_has_note(model, "max_iter"));
    ci_model_free(model);
    ci_dataset_free(data);
}

static void *cancel_soon(void *classifier) {
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    ci_classifier_cancel(classifier);
    return NULL;
}

/* Left alone, neither would end within the suite's time limit. */
#define ENDLESS "svm(C=1e12, gamma=value, gamma_value=0.01, max_iter=1e15)"

START_TEST(a_running_fit_can_be_cancelled) {
    ci_dataset *data = BLOBS(3, 0.5, 600, 400);
    ci_classifier *classifier;
    ci_model *model;
    pthread_t canceller;
    ASSERT_OK(ci_classifier_new(NULL, _i ? "mm_ensemble(estimator=" ENDLESS ")" : ENDLESS,
                                "calibrate=false, threads=2", &classifier));
    ck_assert_int_eq(pthread_create(&canceller, NULL, cancel_soon, classifier), 0);
    ASSERT_FAILS(ci_classifier_fit(classifier, data, &model), CI_STOPPED, "");
    pthread_join(canceller, NULL);
    ci_classifier_free(classifier);
    ci_dataset_free(data);
}

/* From a start at zero, SMO would need far more than 10,000 steps here. On the second table
 * it tries that first. */
START_TEST(a_costly_linear_kernel_converges_within_the_papers_cap) {
    ci_dataset *data = _i ? BLOBS(30, 0.8, 120, 80) : BLOBS(8, 0.8, 600, 400);
    ci_model *model = plain_fit(data, "svm(kernel=linear, C=200, max_iter=10000)");
    ck_assert(!model_has_note(model, "max_iter"));
    ci_model_free(model);
    ci_dataset_free(data);
}

START_TEST(libsvm_gives_way_to_row_weights) {
    ci_dataset *data = BLOBS(2, 1, 3, 3);
    ASSERT_OK(ci_dataset_set_weights(data, (double[]){1, 2, 3, 1, 2, 3}));
    ci_model *model = plain_fit(data, "svm(solver=libsvm)");
    ck_assert(model_has_note(model, "row weights"));
    ck_assert_double_eq(disagreement(data, "svm(solver=libsvm)", "svm"), 0);
    ci_model_free(model);
    ci_dataset_free(data);
}

START_TEST(a_kernel_that_would_overflow_is_refused) {
    ci_dataset *data = BLOBS(5, 1, 30, 10);
    ci_classifier *classifier;
    ci_model *model;
    ASSERT_OK(ci_classifier_new(NULL,
                                _i ? "svm(kernel=poly, degree=90, coef0=9, solver=libsvm)"
                                   : "svm(kernel=poly, degree=90, coef0=9)",
                                "calibrate=false", &classifier));
    ASSERT_FAILS(ci_classifier_fit(classifier, data, &model), CI_ERROR_FIT, "lower C, gamma");
    ci_classifier_free(classifier);
    ci_dataset_free(data);
}

static const char *const every_kind[] = {"svm",
                                         "svm(kernel=linear)",
                                         "svm(kernel=poly, coef0=1)",
                                         "svm(kernel=sigmoid)",
                                         "svm(solver=libsvm)",
                                         "linear_svm",
                                         "linear_svm(penalty=l1)",
                                         "logistic_regression",
                                         "logistic_regression(penalty=l1)",
                                         "logistic_regression(penalty=none)"};

/* The classes are separable, one column is constant, and another repeats the first. */
START_TEST(degenerate_columns_and_far_rows_give_sound_scores) {
    enum { ROWS = 24 };
    double x[ROWS][3], far[2][3] = {{1e30, -1e30, 1e30}, {-1e300, 0, 1e300}}, scores[2 * 2];
    int y[ROWS];
    for (int i = 0; i < ROWS; i++) {
        y[i] = i % 3 == 0;
        x[i][0] = x[i][2] = y[i] ? 5 : i % 2;
        x[i][1] = 4;
    }
    ci_dataset *data;
    ASSERT_OK(ci_dataset_from_doubles(x[0], ROWS, 3, CI_ROW_MAJOR, y, &data));
    ci_model *model = plain_fit(data, every_kind[_i]);
    ck_assert_double_eq(plain_metric(model, data, "gmean"), 1);
    ASSERT_OK(ci_model_predict_doubles(model, far[0], 2, CI_ROW_MAJOR, NULL, scores));
    ck_assert_double_eq_tol(scores[0] + scores[1] + scores[2] + scores[3], 2, 1e-9);
    ci_model_free(model);
    ci_dataset_free(data);
}

START_TEST(identical_rows_go_to_the_larger_class) {
    ci_dataset *data;
    ASSERT_OK(ci_dataset_from_doubles((double[9]){0}, 9, 1, CI_ROW_MAJOR,
                                      (int[9]){1, 1, 0, 0, 0, 0, 0, 0, 0}, &data));
    ci_model *model = plain_fit(data, every_kind[_i]);
    double *scores = plain_scores(model, data);
    ck_assert_double_gt(scores[0], scores[1]);
    free(scores);
    ci_model_free(model);
    ci_dataset_free(data);
}

/* The derivative of the summed log loss along one standardised column. */
static double loss_slope(const ci_dataset *data, const double *scores, size_t column) {
    size_t rows = ci_dataset_rows(data), columns = ci_dataset_columns(data);
    const double *x = ci_dataset_values(data) + column;
    double mean = 0, variance = 0, slope = 0;
    for (size_t i = 0; i < rows; i++)
        mean += x[i * columns] / (double)rows;
    for (size_t i = 0; i < rows; i++) {
        variance += pow(x[i * columns] - mean, 2) / (double)rows;
        slope += (scores[2 * i + 1] - ci_dataset_labels(data)[i]) * (x[i * columns] - mean);
    }
    return slope / sqrt(variance);
}

/* With more columns than Newton steps take, so that OWL-QN must converge alone. */
START_TEST(a_wide_elastic_net_meets_its_optimality_conditions) {
    enum { COLUMNS = 600 };
    ci_dataset *data = BLOBS(COLUMNS, 1.5, 120, 40);
    ci_model *model = plain_fit(
        data,
        "logistic_regression(penalty=elasticnet, l1_ratio=0.75, C=0.25, tol=1e-7, max_iter=900)");
    const double *coefficients;
    double *scores = plain_scores(model, data);
    ck_assert_uint_eq(ci_model_inspect(model, "coefficients", &coefficients), COLUMNS + 1);
    size_t zeros = 0;
    for (size_t j = 0; j < COLUMNS; j++) {
        double slope = loss_slope(data, scores, j), w = coefficients[j];
        zeros += w == 0;
        if (w == 0)
            ck_assert_double_le(fabs(slope), 3 + 1e-3);
        else
            ck_assert_double_eq_tol(slope + w + copysign(3, w), 0, 1e-3);
    }
    ck_assert(zeros > COLUMNS / 2 && zeros < COLUMNS);
    free(scores);
    ci_model_free(model);
    ci_dataset_free(data);
}

START_TEST(selection_puts_the_smallest_keys_first) {
    rng stream = {1};
    for (size_t count = 1; count < 70; count++) {
        uint64_t keys[70];
        float values[70];
        for (size_t i = 0; i < count; i++) {
            values[i] = (float)rng_below(&stream, 21) - 10.5F;
            keys[i] = order_key(values[i], (uint32_t)i);
        }
        size_t wanted = rng_below(&stream, count + 1), misplaced = 0;
        select_smallest(keys, count, wanted);
        for (size_t i = 0; i < wanted; i++)
            for (size_t j = wanted; j < count; j++)
                misplaced +=
                    keys[i] >= keys[j] || values[(uint32_t)keys[i]] > values[(uint32_t)keys[j]];
        ck_assert_uint_eq(misplaced, 0);
    }
}

const char *add_tests(TCase *tests) {
    tcase_add_test(tests, scores_match_scikit_learn);
    tcase_add_loop_test(tests, smo_matches_libsvm_on_many_rows, 0, COUNT_OF(hard_kernels));
    tcase_add_loop_test(tests, a_wide_linear_kernel_matches_libsvm, 0, 4);
    tcase_add_test(tests, the_kernel_cache_changes_no_score);
    tcase_add_loop_test(tests, models_repeat_exactly, 0, COUNT_OF(repeated));
    tcase_add_loop_test(tests, a_capped_fit_says_so, 0, COUNT_OF(capped));
    tcase_add_loop_test(tests, a_running_fit_can_be_cancelled, 0, 2);
    tcase_add_loop_test(tests, a_costly_linear_kernel_converges_within_the_papers_cap, 0, 2);
    tcase_add_test(tests, libsvm_gives_way_to_row_weights);
    tcase_add_loop_test(tests, a_kernel_that_would_overflow_is_refused, 0, 2);
    tcase_add_loop_test(tests, degenerate_columns_and_far_rows_give_sound_scores, 0,
                        COUNT_OF(every_kind));
    tcase_add_loop_test(tests, identical_rows_go_to_the_larger_class, 0, COUNT_OF(every_kind));
    tcase_add_test(tests, a_wide_elastic_net_meets_its_optimality_conditions);
    tcase_add_test(tests, selection_puts_the_smallest_keys_first);
    return "linear";
}
