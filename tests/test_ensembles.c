/* lmnn, and the ensembles that take any classifier as their member. */
#include "base/sizes.h"
#include "ensembles/ratio_weights.h"
#include "support/plain_fit.h"
#include "support/suite.h"
#include "transforms/lmnn_loss.h"

#include "core/call.h" /* last, since its type names are those of arguments above */

#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLOBS(columns, gap, seed, ...) make_blobs((size_t[]){__VA_ARGS__, 0}, columns, gap, seed)

static const runtime no_services;

static void assert_close(const double *got, const double *wanted, size_t count) {
    for (size_t i = 0; i < count; i++)
        ck_assert_double_eq_tol(got[i], wanted[i], 1e-6);
}

/* ---- LMNN ---- */

static matrix random_matrix(ci_call *api, size_t rows, size_t columns, rng *stream) {
    matrix made = matrix_new(api, rows, columns);
    ck_assert_ptr_nonnull(made.values);
    for (size_t i = 0; i < rows * columns; i++)
        made.values[i] = rng_normal(stream);
    return made;
}

/* Rows 0, 1 and 2 lie at 0, 1 and 1.5. Row 0 has the target 1 and the impostor 2. Under the map 0.8
 * their squared distances are 0.64 and 1.44, so the hinge is 1 + 0.64 - 1.44. */
START_TEST(lmnn_loss_matches_a_worked_example) {
    call root = call_root(&no_services, NULL, 0);
    lmnn_loss loss = {.x = {3, 1, (double[]){0, 1, 1.5}},
                      .weights = (double[]){2, 1, 1},
                      .targets = {1, (uint32_t[3]){1}, (uint32_t[3]){1}},
                      .impostors = {1, (uint32_t[3]){2}, (uint32_t[3]){1}},
                      .mu = 0.25,
                      .stiffness = 10,
                      .mapped = {3, 1, (double[3]){0}},
                      .pulls = {3, 1, (double[3]){0}}};
    double value, gradient;
    ASSERT_OK(lmnn_evaluate(&root.api, &loss, &(double){0.8}, &value, &gradient));
    ck_assert_double_eq_tol(value, 2 * (0.75 * 0.64 + 0.25 * 0.2) + 10 * 0.04, 1e-12);
    ASSERT_OK(call_end(&root, CI_OK));
}

START_TEST(lmnn_gradient_matches_finite_differences) {
    enum { ROWS = 30, COLUMNS = 11, TARGETS = 3, IMPOSTORS = 5 };
    call root = call_root(&no_services, NULL, 0);
    rng stream = {5};
    uint32_t targets[ROWS][TARGETS], impostors[ROWS][IMPOSTORS], counts[2][ROWS];
    double weights[ROWS], gradient[COLUMNS * COLUMNS], unused[COLUMNS * COLUMNS];
    for (uint32_t i = 0; i < ROWS; i++) { /* a row's class is its parity */
        for (uint32_t k = 0; k < TARGETS; k++)
            targets[i][k] = (i + 2 * k + 2) % ROWS;
        for (uint32_t k = 0; k < IMPOSTORS; k++)
            impostors[i][k] = (i + 2 * k + 1) % ROWS;
        counts[0][i] = TARGETS - i % 3;
        counts[1][i] = IMPOSTORS;
        weights[i] = 0.5 + rng_unit(&stream);
    }
    lmnn_loss loss = {.x = random_matrix(&root.api, ROWS, COLUMNS, &stream),
                      .weights = weights,
                      .targets = {TARGETS, targets[0], counts[0]},
                      .impostors = {IMPOSTORS, impostors[0], counts[1]},
                      .mu = 0.7,
                      .stiffness = 3,
                      .diagonal = _i,
                      .mapped = random_matrix(&root.api, ROWS, COLUMNS, &stream),
                      .pulls = random_matrix(&root.api, ROWS, COLUMNS, &stream)};
    double *map = random_matrix(&root.api, COLUMNS, COLUMNS, &stream).values, above, below;
    ASSERT_OK(lmnn_evaluate(&root.api, &loss, map, &above, gradient));
    for (size_t j = 0; j < lmnn_map_size(COLUMNS, loss.diagonal); j++) {
        const double nudge = 1e-6, middle = map[j];
        map[j] = middle + nudge;
        ASSERT_OK(lmnn_evaluate(&root.api, &loss, map, &above, unused));
        map[j] = middle - nudge;
        ASSERT_OK(lmnn_evaluate(&root.api, &loss, map, &below, unused));
        map[j] = middle;
        ck_assert_double_eq_tol(gradient[j], (above - below) / (2 * nudge), 1e-4);
    }
    ASSERT_OK(call_end(&root, CI_OK));
}

/* The sizes span several tiles each way. W' (A' A) W must be the identity. */
START_TEST(products_and_whitening_agree) {
    enum { ROWS = 300, SIDE = 70 };
    call root = call_root(&no_services, NULL, 0);
    rng stream = {9};
    matrix a = random_matrix(&root.api, ROWS, SIDE, &stream);
    matrix square = random_matrix(&root.api, SIDE, SIDE, &stream);
    matrix white = random_matrix(&root.api, ROWS, SIDE, &stream);
    ASSERT_OK(matrix_cross(&root.api, a, a, square));
    ASSERT_OK(matrix_whitener(&root.api, square));
    ASSERT_OK(matrix_multiply(&root.api, a, square, white));
    double worst = 0;
    for (size_t j = 0; j < (size_t)SIDE * SIDE; j++) {
        double sum = j / SIDE == j % SIDE ? -1 : 0;
        for (size_t i = 0; i < ROWS; i++)
            sum += matrix_row(white, i)[j / SIDE] * matrix_row(white, i)[j % SIDE];
        worst += fabs(sum);
    }
    ck_assert_double_lt(worst, 1e-9);
    ASSERT_OK(call_end(&root, CI_OK));
}

static double unseen_auc(const char *pipeline, const ci_dataset *train, const ci_dataset *test) {
    ci_model *model = plain_fit(train, pipeline);
    double auc = plain_metric(model, test, "roc_auc");
    ci_model_free(model);
    return auc;
}

/* Two columns tell the classes apart, and the rest are noise. The wider table gets a diagonal map.
 */
START_TEST(lmnn_helps_nearest_neighbours_through_noise) {
    size_t columns = _i ? 260 : 20;
    ci_dataset *train = BLOBS(columns, 1.6, 1, 300, 200), *test = BLOBS(columns, 1.6, 2, 300, 300);
    ck_assert_double_gt(unseen_auc("lmnn(shrinkage=10) | knn", train, test),
                        unseen_auc("knn", train, test) + 0.02);
    ci_dataset_free(train);
    ci_dataset_free(test);
}

static const struct {
    size_t counts[3];
    double gap;
    const char *text, *note;
} awkward[] = {
    {{40, 20}, 1000, "lmnn(shrinkage=0)", NULL}, /* no impostors */
    {{40, 3}, 1, "lmnn(n_neighbors=3)", "too few rows"},
    {{1, 1}, 1, "lmnn", "too few rows"},
    {{400, 20}, 1, "lmnn(max_rows=100)", "sample"},
};

START_TEST(lmnn_adapts_to_awkward_rows) {
    ci_dataset *data = make_blobs(awkward[_i].counts, 4, awkward[_i].gap, 1), *mapped;
    ci_transform *transform;
    ASSERT_OK(ci_transform_new(NULL, awkward[_i].text, NULL, &transform));
    ASSERT_OK(ci_transform_fit(transform, data));
    ASSERT_OK(ci_transform_apply(transform, data, &mapped));
    const double *values = ci_dataset_values(mapped);
    for (size_t i = 0; i < 4 * ci_dataset_rows(mapped); i++)
        ck_assert(fabs(values[i]) < 1e6);
    ck_assert(values[0] != values[4]);
    const char *note = ci_dataset_note(mapped, 0);
    ck_assert(awkward[_i].note ? note && strstr(note, awkward[_i].note) : !note);
    ci_transform_free(transform);
    ci_dataset_free(mapped);
    ci_dataset_free(data);
}

START_TEST(lmnn_fits_ten_thousand_rows_in_little_memory) {
    ci_dataset *data = BLOBS(30, 1, 1, 9500, 500);
    ci_model_free(plain_fit_with(data, "lmnn(max_iter=2) | logistic_regression", "memory=32"));
    ci_dataset_free(data);
}

START_TEST(the_hosts_blas_threads_change_no_bit) {
    ci_dataset *data = BLOBS(130, 1, 1, 300, 100);
    ci_model *models[2];
    const double *maps[2];
    for (int i = 0; i < 2; i++) {
        openblas_set_num_threads(1 + 2 * i);
        models[i] = plain_fit(data, "lmnn(max_iter=3) | knn");
        ck_assert_uint_eq(ci_model_inspect(models[i], "map", &maps[i]), (size_t)130 * 130);
    }
    ck_assert_mem_eq(maps[0], maps[1], sizeof(double) * 130 * 130);
    ci_model_free(models[0]);
    ci_model_free(models[1]);
    ci_dataset_free(data);
}

/* ---- Ratios and weights ---- */

START_TEST(gauss_weights_match_a_worked_example) {
    /* The ratios are 1, 0 and 2 widths from the centre: e^-0.5, 1 and e^-2, over their sum. */
    double weights[3];
    gauss_weights((double[]){0.5, 1, 2}, 3, 1, 0.5, weights);
    assert_close(weights, (double[]){0.3482074, 0.5740970, 0.0776956}, 3);
}

/* Of the four rows, the first is right at three ratios, the second at the last two, the third only
 * at the first, and the fourth at none. */
static const double example_scores[3][4][2] = {
    {{0.6, 0.4}, {0.1, 0.9}, {0.45, 0.55}, {0.6, 0.4}},
    {{0.8, 0.2}, {0.7, 0.3}, {0.6, 0.4}, {0.7, 0.3}},
    {{0.9, 0.1}, {0.9, 0.1}, {0.8, 0.2}, {0.9, 0.1}},
};
static const double example_ratios[] = {0.5, 1, 2};
static const int example_truth[] = {0, 0, 1, 1};

static validation example(const double *row_weights) {
    return (validation){3, 4, 2, example_ratios, example_scores[0][0], example_truth, row_weights};
}

START_TEST(asset_weights_match_worked_examples) {
    double weights[3];
    validation held = example((double[]){1, 1, 1, 1});
    asset_weights(&held, 1, weights); /* 1/3 + 1, and twice 1/3 + 1/2 */
    assert_close(weights, (double[]){8. / 18, 5. / 18, 5. / 18}, 3);
    asset_weights(&held, 2, weights); /* 1/9 + 1, and twice 1/9 + 1/4 */
    assert_close(weights, (double[]){40. / 66, 13. / 66, 13. / 66}, 3);
    asset_weights(&held, 0, weights); /* two rows each */
    assert_close(weights, (double[]){1. / 3, 1. / 3, 1. / 3}, 3);
    held = example((double[]){1, 1, 3, 3});
    asset_weights(&held, 1, weights); /* 1/3 + 3, and twice 1/3 + 1/2 */
    assert_close(weights, (double[]){20. / 30, 5. / 30, 5. / 30}, 3);
}

/* Only weights that give the first ratio over 2/3 find a minority row, and so a G-mean above 0.
 * That leaves the three narrowest Gaussians on 0.5, of which the widest has the least squared
 * error. */
START_TEST(the_grid_search_finds_the_best_gaussian) {
    call root = call_root(&no_services, NULL, 0);
    validation held = example((double[]){1, 1, 1, 1});
    double found[3], wanted[3];
    ASSERT_OK(search_gauss_weights(&root.api, &held, found));
    gauss_weights(example_ratios, 3, 0.5, 1.5 / 4, wanted);
    assert_close(found, wanted, 3);
    ASSERT_OK(call_end(&root, CI_OK));
}

static const struct {
    const char *text;
    size_t count;
    double ratios[9];
} enumerations[] = {
    {"easy_ensemble", 1, {1}},
    {"mu_ensemble(max_ratio=none)", 9, {0.2, 0.4, 0.6, 0.8, 1, 3, 5, 7, 9}},
    {"mu_ensemble(max_ratio=4, ratios_below=1, ratios_above=2)", 4, {0.5, 1, 2, 3}},
    {"mm_ensemble(ratios=[0.7, 2], weights=gauss)", 2, {0.7, 2}},
};

START_TEST(ratios_and_weights_can_be_read_back) {
    ci_dataset *data = BLOBS(3, 1.5, 1, 220, 20);
    ci_ensemble *ensemble;
    ci_model *model;
    const double *ratios, *weights;
    ASSERT_OK(ci_ensemble_new(NULL, enumerations[_i].text, "calibrate=false", &ensemble));
    ASSERT_OK(ci_ensemble_fit(ensemble, data, &model));
    size_t count = ci_ensemble_ratios(ensemble, &ratios, &weights);
    ck_assert_uint_eq(count, enumerations[_i].count);
    assert_close(ratios, enumerations[_i].ratios, count);
    double sum = 0;
    for (size_t r = 0; r < count; r++)
        sum += weights[r];
    ck_assert_double_eq_tol(sum, 1, 1e-12);
    ci_model_free(model);
    ci_ensemble_free(ensemble);
    ci_dataset_free(data);
}

/* ---- Members ---- */

/* A plugin that scores every row by its bag's class shares, which shows what the bags held. */
static ci_status fit_shares(ci_call *api, const ci_rows *rows, void *state) {
    (void)api;
    *(double *)state = (double)rows->class_count[1] / (double)rows->count;
    return CI_OK;
}

static ci_status predict_shares(ci_call *api, const void *state, const float *x, size_t count,
                                double *scores) {
    (void)api, (void)x;
    for (size_t i = 0; i < count; i++) {
        scores[2 * i + 1] = *(const double *)state;
        scores[2 * i] = 1 - scores[2 * i + 1];
    }
    return CI_OK;
}

static ci_status store_shares(ci_call *api, void *state) {
    return ci_store_values(api, state, 1, 8);
}

static const ci_component shares = {CI_COMPONENT_HEAD,         .role = CI_CLASSIFIER,
                                    .name = "shares",          .summary = "The classes' shares",
                                    .state_size = 8,           .fit = fit_shares,
                                    .predict = predict_shares, .store = store_shares};

static const struct {
    const char *text;
    double minority_share;
} bags[] = {
    {"easy_ensemble(estimator=shares)", 0.5},
    {"ml_ensemble(estimator=shares)", 0.5},
    {"mu_ensemble(estimator=shares, ratios=[0.25, 3], weights=uniform)", (0.8 + 0.25) / 2},
    /* The first ratio is right on the minority, and the second on the majority, ten times as many.
     */
    {"mu_ensemble(estimator=shares, ratios=[0.25, 3], balance_assets=false)", (0.8 + 2.5) / 11},
    {"mm_ensemble(estimator=shares, ratios=[0.2, 3], refit=false)", (15. / 18 + 0.25) / 2},
    {"mu_ensemble(estimator=shares, ratios=[50])", 20. / 220},
    {"balanced_bagging(estimator=shares)", 0.5},
    {"balanced_bagging(estimator=shares, sampler=smote(ratio=0.25), bootstrap=false)", 0.2},
    {"balanced_bagging(estimator=shares, sampler=none, max_samples=0.5)", 20. / 220},
    {"self_paced(estimator=shares)", 0.5},
};

static ci_model *fit_with_plugin(const ci_component *plugin, const char *pipeline,
                                 const ci_dataset *data) {
    ci_registry *registry;
    ci_classifier *classifier;
    ci_model *model;
    ASSERT_OK(ci_registry_new(&registry));
    ASSERT_OK(ci_registry_add(registry, plugin));
    ASSERT_OK(ci_classifier_new(registry, pipeline, "calibrate=false", &classifier));
    ASSERT_OK(ci_classifier_fit(classifier, data, &model));
    ci_classifier_free(classifier);
    ci_registry_free(registry);
    return model;
}

START_TEST(bags_hold_what_their_ratio_says) {
    ci_dataset *data = BLOBS(3, 1, 1, 200, 20);
    ci_model *model = fit_with_plugin(&shares, bags[_i].text, data);
    double *scores = plain_scores(model, data);
    ck_assert_double_eq_tol(scores[1], bags[_i].minority_share, 1e-6);
    free(scores);
    ci_model_free(model);
    ci_dataset_free(data);
}

static const char *const ensembles[] = {"easy_ensemble",
                                        "ml_ensemble",
                                        "mu_ensemble(n_estimators=1, weights=gauss, refit=false)",
                                        "mm_ensemble(n_estimators=2)",
                                        "balanced_bagging(sampler=smote, estimator=knn)",
                                        "self_paced"};

START_TEST(ensembles_repeat_exactly) {
    ci_dataset *data = BLOBS(10, 1.5, 1, 150, 30);
    assert_reproducible(data, ensembles[_i]);
    ci_dataset_free(data);
}

/* The best rule for these classes has a G-mean of 0.90. */
START_TEST(ensembles_find_each_of_three_classes) {
    ci_dataset *train = BLOBS(3, 2, 1, 400, 120, 40), *test = BLOBS(3, 2, 2, 300, 300, 300);
    ci_model *model = plain_fit(train, ensembles[_i]);
    ck_assert_double_gt(plain_metric(model, test, "gmean"), 0.82);
    ci_model_free(model);
    ci_dataset_free(train);
    ci_dataset_free(test);
}

START_TEST(a_tiny_minority_is_not_split) {
    ci_dataset *data = BLOBS(3, 4, 1, 60, (size_t)_i);
    ci_model *model = plain_fit(data, "mm_ensemble");
    const double *weights;
    size_t count = ci_model_inspect(model, "weights", &weights);
    ck_assert(model_has_note(model, "weights are uniform"));
    ck_assert_double_eq(weights[0], 1 / (double)count);
    ck_assert_double_eq(weights[count - 1], weights[0]);
    ci_model_free(model);
    ci_dataset_free(data);
}

static size_t hard_rows_seen[4], members_seen;

/* This member calls a row the minority if its column is above the mean, whatever it is fitted on.
 */
static ci_status fit_sign(ci_call *api, const ci_rows *rows, void *state) {
    (void)api, (void)state;
    for (size_t i = 0; i < rows->count; i++)
        hard_rows_seen[members_seen] += rows->y[i] == 0 && rows->x[i] > 0;
    members_seen++;
    return CI_OK;
}

static ci_status predict_sign(ci_call *api, const void *state, const float *x, size_t count,
                              double *scores) {
    (void)api, (void)state;
    for (size_t i = 0; i < count; i++)
        scores[2 * i + (x[i] > 0)] = 1;
    return CI_OK;
}

/* 150 majority rows have a hardness of 0 and 50 of 1. At the pace a, the hard ones' share of the 20
 * places is a / (1 + 2a): 4.53, 6.67 and 8.28 for a = tan(pi / 8), tan(pi / 4) and tan(3 pi / 8).
 */
START_TEST(self_paced_bags_match_a_worked_example) {
    double x[220];
    int y[220];
    for (int i = 0; i < 220; i++) {
        x[i] = i >= 150;
        y[i] = i >= 200;
    }
    ci_dataset *data;
    ASSERT_OK(ci_dataset_from_doubles(x, 220, 1, CI_ROW_MAJOR, y, &data));
    ci_component sign = shares;
    sign.name = "sign";
    sign.fit = fit_sign;
    sign.predict = predict_sign;
    ci_model_free(fit_with_plugin(&sign, "self_paced(estimator=sign, n_estimators=4)", data));
    ck_assert_mem_eq(hard_rows_seen + 1, ((size_t[]){5, 7, 8}), 3 * sizeof(size_t));
    ci_dataset_free(data);
}

const char *add_tests(TCase *tests) {
    tcase_add_test(tests, lmnn_loss_matches_a_worked_example);
    tcase_add_loop_test(tests, lmnn_gradient_matches_finite_differences, 0, 2);
    tcase_add_test(tests, products_and_whitening_agree);
    tcase_add_loop_test(tests, lmnn_helps_nearest_neighbours_through_noise, 0, 2);
    tcase_add_loop_test(tests, lmnn_adapts_to_awkward_rows, 0, COUNT_OF(awkward));
    tcase_add_test(tests, lmnn_fits_ten_thousand_rows_in_little_memory);
    tcase_add_test(tests, the_hosts_blas_threads_change_no_bit);
    tcase_add_test(tests, gauss_weights_match_a_worked_example);
    tcase_add_test(tests, asset_weights_match_worked_examples);
    tcase_add_test(tests, the_grid_search_finds_the_best_gaussian);
    tcase_add_loop_test(tests, ratios_and_weights_can_be_read_back, 0, COUNT_OF(enumerations));
    tcase_add_loop_test(tests, bags_hold_what_their_ratio_says, 0, COUNT_OF(bags));
    tcase_add_loop_test(tests, ensembles_repeat_exactly, 0, COUNT_OF(ensembles));
    tcase_add_loop_test(tests, ensembles_find_each_of_three_classes, 0, COUNT_OF(ensembles));
    tcase_add_loop_test(tests, a_tiny_minority_is_not_split, 1, 4);
    tcase_add_test(tests, self_paced_bags_match_a_worked_example);
    return "ensembles";
}
