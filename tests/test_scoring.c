/* Metrics, folds, preparation and calibration. */
#include "base/rng.h"
#include "data/folds.h"
#include "data/metrics.h"
#include "data/prepare.h"
#include "numeric/calibration.h"
#include "support/fixture.h"
#include "support/suite.h"

static arena memory;
static void free_memory(void) { arena_free(&memory); }

START_TEST(metrics_match_scikit_learn) {
    fixture *file = fixture_open("scoring");
    fixture_array truth = fixture_get(file, "metrics%d.truth", _i);
    predictions made = {truth.rows,
                        (size_t)_i,
                        _i == 2 ? 1 : EVERY_CLASS,
                        truth.ints,
                        fixture_get(file, "metrics%d.weights", _i).values,
                        (int *)fixture_get(file, "metrics%d.predicted", _i).ints,
                        (double *)fixture_get(file, "metrics%d.probabilities", _i).values};
    ci_scores *scores;
    ASSERT_OK(scores_new(&made, &scores));
    for (size_t m = 0; ci_metric_name(m); m++)
        ck_assert_double_eq_tol(ci_scores_metric(scores, ci_metric_name(m)),
                                fixture_number(file, "metrics%d.%s", _i, ci_metric_name(m)), 1e-8);
    ck_assert_double_nan(ci_scores_metric(scores, "accuracy"));
    ck_assert_double_nan(ci_scores_confusion(scores, 3, 0));
    ci_scores_free(scores);
    fixture_free(file);
}

START_TEST(recall_is_undefined_without_positives) {
    confusion cut = {0, 0, 2, 8};
    ck_assert_double_nan(metric_of_confusion(METRIC_RECALL, cut));
    ck_assert_double_nan(metric_of_confusion(METRIC_GMEAN, cut));
    ck_assert_double_eq(metric_of_confusion(METRIC_PRECISION, (confusion){0, 3, 0, 8}), 0);
}

static ci_dataset *column_of(const double *values, const int *classes, size_t rows, labels *table) {
    ci_dataset *data;
    ASSERT_OK(ci_dataset_from_doubles(values, rows, 1, CI_ROW_MAJOR, classes, &data));
    ASSERT_OK(labels_init(&memory, data, true, table));
    return data;
}

START_TEST(unshuffled_folds_match_scikit_learn) {
    fixture *file = fixture_open("scoring");
    fixture_array classes = fixture_get(file, "folds%d.labels", _i);
    labels table;
    ci_dataset *data = column_of(classes.values, classes.ints, classes.rows, &table);
    folding folds;
    ASSERT_OK(folds_assign(&memory, &table, (fold_request){5, false, 0}, &folds));
    ck_assert_mem_eq(folds.fold_of, fixture_get(file, "folds%d.folds", _i).ints,
                     classes.rows * sizeof(int));
    ci_dataset_free(data);
    fixture_free(file);
}

enum { ROWS = 200, RARE = 23 };

static folding fold_blobs(ci_dataset *data, uint64_t seed, labels *table) {
    folding folds;
    ASSERT_OK(labels_init(&memory, data, true, table));
    ASSERT_OK(folds_assign(&memory, table, (fold_request){5, true, seed}, &folds));
    return folds;
}

START_TEST(shuffled_folds_share_out_each_class) {
    ci_dataset *data = make_blobs((size_t[]){ROWS - RARE, RARE, 0}, 2, 1, 1);
    labels table;
    folding folds = fold_blobs(data, (uint64_t)_i, &table), other = fold_blobs(data, 99, &table);
    size_t counts[5][2] = {0};
    for (size_t i = 0; i < ROWS; i++)
        counts[folds.fold_of[i]][table.y[i]]++;
    for (size_t f = 0; f < 5; f++) {
        ck_assert(counts[f][1] == 4 || counts[f][1] == 5);
        ck_assert_uint_eq(counts[f][0] + counts[f][1], ROWS / 5);
    }
    ck_assert_mem_ne(folds.fold_of, other.fold_of, ROWS * sizeof(int));
    ci_dataset_free(data);
}

START_TEST(groups_stay_together_and_every_fold_has_rare_rows) {
    ci_dataset *data = make_blobs((size_t[]){ROWS - RARE, RARE, 0}, 2, 1, (uint64_t)_i);
    int groups[ROWS], fold_of_group[20];
    for (int i = 0; i < ROWS; i++)
        groups[i] = -7 * (i % 20);
    ASSERT_OK(ci_dataset_set_groups(data, groups));
    labels table;
    folding folds = fold_blobs(data, (uint64_t)_i, &table);
    size_t rare[5] = {0};
    for (size_t i = 0; i < ROWS; i++) {
        if (i < 20)
            fold_of_group[i] = folds.fold_of[i];
        ck_assert_int_eq(folds.fold_of[i], fold_of_group[i % 20]);
        rare[folds.fold_of[i]] += table.y[i] == 1;
    }
    for (size_t f = 0; f < 5; f++)
        ck_assert_uint_ge(rare[f], 2);

    for (int i = 0; i < ROWS; i++)
        groups[i] = table.y[i] ? 0 : i;
    ASSERT_OK(ci_dataset_set_groups(data, groups));
    ASSERT_FAILS(folds_assign(&memory, &table, (fold_request){5, true, 0}, &folds), CI_ERROR_DATA,
                 "in one group");
    ci_dataset_free(data);
}

START_TEST(folds_in_time_test_only_later_rows_of_new_groups) {
    ci_dataset *data = make_blobs((size_t[]){ROWS - RARE, RARE, 0}, 2, 1, (uint64_t)_i);
    double times[ROWS];
    int groups[ROWS];
    rng stream = {(uint64_t)_i};
    for (size_t i = 0; i < ROWS; i++) {
        times[i] = rng_below(&stream, 40);
        groups[i] = (int)rng_below(&stream, 300);
    }
    ASSERT_OK(ci_dataset_set_times(data, times));
    ASSERT_OK(ci_dataset_set_groups(data, _i % 2 ? groups : NULL));
    labels table;
    folding folds = fold_blobs(data, 0, &table);
    ck_assert_uint_ge(folds.count, 4);
    for (size_t f = 0; f < folds.count; f++) {
        row_split rows;
        ASSERT_OK(folds_split(&memory, &folds, f, &rows));
        size_t rare = 0, leaks = 0;
        for (size_t a = 0; a < rows.train_count; a++) {
            rare += table.y[rows.train[a]] == 1;
            for (size_t b = 0; b < rows.test_count; b++)
                leaks += times[rows.train[a]] >= times[rows.test[b]] ||
                         (_i % 2 && groups[rows.train[a]] == groups[rows.test[b]]);
        }
        ck_assert(rare > 0 && rows.test_count > 0);
        ck_assert_uint_eq(leaks, 0);
    }
    ci_dataset_free(data);
}

START_TEST(own_folds_are_used_as_they_are) {
    ci_dataset *data = make_blobs((size_t[]){ROWS - RARE, RARE, 0}, 2, 1, 1);
    int own[ROWS];
    for (int i = 0; i < ROWS; i++)
        own[i] = 10 * (i % 3) - 5;
    ASSERT_OK(ci_dataset_set_folds(data, own));
    labels table;
    folding folds = fold_blobs(data, 0, &table);
    ck_assert_uint_eq(folds.count, 3);
    for (int i = 0; i < ROWS; i++)
        ck_assert_int_eq(folds.fold_of[i], i % 3);
    ci_dataset_free(data);
}

static float prepared(const preparation *by, double input) {
    float out[2];
    prepare_rows(by, &input, NULL, 1, out);
    return out[0];
}

START_TEST(preparation_learns_from_the_listed_rows_alone) {
    labels table;
    ci_dataset *data = column_of((double[]){1, 2, 9, NAN, 1000}, (int[]){0, 0, 1, 1, 0}, 5, &table);
    preparation made;
    ASSERT_OK(prepare_fit(&memory, &table, table.rows, 4, PREPARE_FULL, &made));
    ck_assert_float_eq_tol(prepared(&made, 9), 5 / sqrtf(38 / 3.0F), 1e-6);
    ck_assert_float_eq(prepared(&made, NAN), prepared(&made, 2));
    ci_dataset_free(data);
}

START_TEST(extreme_values_stay_finite_and_apart) {
    static const double columns[][6] = {{1, 2, 3, 4, 5, 1e15},
                                        {-1.7e308, -1e308, 0, 1e307, 1e308, 1.7e308},
                                        {1e-200, 2e-200, 3e-200, 4e-200, 5e-200, 6e-200},
                                        {1e12, 1e12 + 1, 1e12 + 2, 1e12 + 3, 1e12 + 4, 1e12 + 5}};
    labels table;
    ci_dataset *data = column_of(columns[_i], (int[]){0, 0, 1, 1, 0, 0}, 6, &table);
    preparation made;
    ASSERT_OK(prepare_fit(&memory, &table, table.rows, 6, PREPARE_FULL, &made));
    for (size_t i = 1; i < 6; i++)
        ck_assert_float_lt(prepared(&made, columns[_i][i - 1]), prepared(&made, columns[_i][i]));
    ck_assert(isfinite(prepared(&made, 1.79e308)));
    ci_dataset_free(data);
}

START_TEST(a_constant_column_becomes_zero) {
    double values[ROWS];
    int classes[ROWS];
    for (int i = 0; i < ROWS; i++) {
        values[i] = 0.1;
        classes[i] = i % 2;
    }
    labels table;
    ci_dataset *data = column_of(values, classes, ROWS, &table);
    preparation made;
    ASSERT_OK(prepare_fit(&memory, &table, table.rows, ROWS, PREPARE_FULL, &made));
    ck_assert(prepared(&made, 0.1) == 0 && prepared(&made, 5) == 0);
    ci_dataset_free(data);
}

START_TEST(categories_are_coded_by_their_rare_share) {
    labels table;
    ci_dataset *data = column_of((double[]){0, 0, 1, 1, 1, 1, 2, 2, 2},
                                 (int[]){1, 1, 0, 0, 0, 0, 0, 0, 1}, 9, &table);
    ASSERT_OK(ci_dataset_set_categories(data, 0, (const char *[]){"a", "b", "c", "unseen"}, 4));
    preparation made;
    ASSERT_OK(prepare_fit(&memory, &table, table.rows, 9, PREPARE_FULL, &made));
    ck_assert(prepared(&made, 1) == 0 && prepared(&made, 2) == 1 && prepared(&made, 0) == 2);
    ck_assert(prepared(&made, 3) == 0 && prepared(&made, NAN) == 0 && prepared(&made, -1) == 0);
    ci_dataset_free(data);
}

static const double *ones(size_t count) {
    double *weights = arena_unset(&memory, count, sizeof *weights);
    for (size_t i = 0; i < count; i++)
        weights[i] = 1;
    return weights;
}

START_TEST(calibration_matches_a_logistic_fit) {
    fixture *file = fixture_open("scoring");
    fixture_array y = fixture_get(file, "platt.y"), expected = fixture_get(file, "platt.fit");
    targets aim;
    double fit[2], loss;
    ASSERT_OK(targets_init(&memory, y.ints, ones(y.rows), y.rows, 2, 1, 0, &aim));
    ASSERT_OK(calibrate(&aim, fixture_get(file, "platt.logits").floats, fit, &loss));
    ck_assert_double_eq_tol(fit[0], expected.values[0], 0.01);
    ck_assert_double_eq_tol(fit[1], expected.values[1], 0.01);
    fixture_free(file);
}

START_TEST(calibration_recovers_the_softmax_that_drew_three_classes) {
    enum { COUNT = 20000 };
    static int y[COUNT];
    static float logits[COUNT][2];
    const double slope = 2, offsets[] = {-1, -2.5};
    rng stream = {3};
    for (size_t i = 0; i < COUNT; i++) {
        double odds[2];
        for (size_t k = 0; k < 2; k++)
            odds[k] = exp(slope * (logits[i][k] = (float)rng_normal(&stream)) + offsets[k]);
        double drawn = rng_unit(&stream) * (1 + odds[0] + odds[1]);
        y[i] = (drawn > 1) + (drawn > 1 + odds[0]);
    }
    targets aim;
    double fit[3], loss;
    ASSERT_OK(targets_init(&memory, y, ones(COUNT), COUNT, 3, 1, 0, &aim));
    ASSERT_OK(calibrate(&aim, *logits, fit, &loss));
    ck_assert_double_eq_tol(fit[0], slope, 0.07);
    ck_assert_double_eq_tol(fit[1], offsets[0], 0.07);
    ck_assert_double_eq_tol(fit[2], offsets[1], 0.1);
}

START_TEST(calibration_keeps_the_order_of_scores) {
    static const float cases[][6] = {
        {3, 2, 1, 0, -1, -2}, {-9, -8, -7, -6, 20, 21}, {1, 1, 1, 1, 1, 1}};
    targets aim;
    double fit[2], loss;
    ASSERT_OK(targets_init(&memory, (int[]){0, 0, 0, 0, 1, 1}, ones(6), 6, 2, 1, 1, &aim));
    ASSERT_OK(calibrate(&aim, cases[_i], fit, &loss));
    ck_assert(fit[0] > 0 && fit[0] < 1 && isfinite(fit[1]));
    ck_assert(_i == 1 ? loss < 0.2 : fabs(loss - M_LN2) < 1e-3);
}

const char *add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, free_memory);
    tcase_add_loop_test(tests, metrics_match_scikit_learn, 2, 4);
    tcase_add_test(tests, recall_is_undefined_without_positives);
    tcase_add_loop_test(tests, unshuffled_folds_match_scikit_learn, 0, 3);
    tcase_add_loop_test(tests, shuffled_folds_share_out_each_class, 0, 3);
    tcase_add_loop_test(tests, groups_stay_together_and_every_fold_has_rare_rows, 0, 4);
    tcase_add_loop_test(tests, folds_in_time_test_only_later_rows_of_new_groups, 0, 4);
    tcase_add_test(tests, own_folds_are_used_as_they_are);
    tcase_add_test(tests, preparation_learns_from_the_listed_rows_alone);
    tcase_add_loop_test(tests, extreme_values_stay_finite_and_apart, 0, 4);
    tcase_add_test(tests, a_constant_column_becomes_zero);
    tcase_add_test(tests, categories_are_coded_by_their_rare_share);
    tcase_add_test(tests, calibration_matches_a_logistic_fit);
    tcase_add_test(tests, calibration_recovers_the_softmax_that_drew_three_classes);
    tcase_add_loop_test(tests, calibration_keeps_the_order_of_scores, 0, 3);
    return "scoring";
}
