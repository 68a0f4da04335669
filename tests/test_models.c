/* Predicting, saving and loading, and the files that every later release must still open. */
#include "base/rng.h"
#include "base/sizes.h"
#include "support/searching.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { ROWS = 48, COLUMNS = 3 };

/* A number with gaps, a category and a plain number. Kept files depend on these exact rows. */
static ci_dataset *make_table(int classes) {
    double values[ROWS][COLUMNS];
    int labels[ROWS];
    for (int i = 0; i < ROWS; i++) {
        labels[i] = i % 4 == 1 ? 1 : classes == 3 && i % 4 == 2 ? 2 : 0;
        values[i][0] = i % 11 == 3 ? NAN : (i * 7 % 13) / 4.0 + 2 * labels[i];
        values[i][1] = (i % 5 ? labels[i] : i) % 3;
        values[i][2] = exp2(i * 5 % 17) / (1 + labels[i]);
    }
    ci_dataset *data;
    ASSERT_OK(ci_dataset_from_doubles(*values, ROWS, COLUMNS, CI_ROW_MAJOR, labels, &data));
    ASSERT_OK(ci_dataset_set_categories(data, 1, (const char *[]){"red", "green", "blue"}, 3));
    return data;
}

static const struct kept {
    const char *name, *pipeline, *options;
    int classes;
} kept[] = {
    {"knn", "knn(weights=distance)", "", 2},
    {"svm", "svm", "", 3},
    {"linear_svm", "linear_svm", "calibrate=false", 2},
    {"logistic_regression", "unskew | logistic_regression", "", 3},
    {"discriminant", "discriminant", "", 3},
    {"decision_tree", "decision_tree(max_depth=2)", "calibrate=false", 3},
    {"random_forest", "random_forest(n_estimators=3)", "", 2},
    {"extra_trees", "extra_trees(n_estimators=2, min_samples_leaf=3)", "", 3},
    {"adaboost", "adaboost(n_estimators=3)", "", 2},
    {"gradient_boosting", "gradient_boosting(n_estimators=2)", "", 3},
    {"balanced_forest", "balanced_forest(n_estimators=2) + lmnn | knn", "", 2},
    {"rus_boost", "rus_boost(n_estimators=3)", "", 2},
    {"easy_ensemble", "easy_ensemble(n_estimators=2, estimator=decision_tree)", "", 2},
    {"ml_ensemble", "ml_ensemble(n_estimators=2, estimator=knn)", "", 2},
    {"mu_ensemble", "mu_ensemble(n_estimators=1, ratios=[1, 2], estimator=decision_tree)", "", 2},
    {"mm_ensemble", "mm_ensemble(n_estimators=1, ratios=[1, 2], estimator=knn)", "", 2},
    {"balanced_bagging", "balanced_bagging(n_estimators=2)", "", 3},
    {"self_paced", "self_paced(n_estimators=3)", "", 2},
};

static void write_predictions(const ci_model *model, const ci_dataset *data, FILE *to) {
    int classes[ROWS];
    double probabilities[3 * ROWS];
    ASSERT_OK(ci_model_predict(model, data, classes, probabilities));
    for (size_t i = 0; i < ROWS; i += 5)
        fprintf(to, "%d %.5f\n", classes[i], probabilities[i * ci_model_classes(model) + 1]);
}

/* With CIMBAL_KEEP_MODELS set, writes the files of a new kind. It never replaces one. */
static void keep_if_new(const struct kept *kind, const ci_dataset *data, const char *path,
                        const char *expected) {
    if (!getenv("CIMBAL_KEEP_MODELS") || access(path, F_OK) == 0)
        return;
    ci_result *result = run_fit(kind->options, data, kind->pipeline);
    FILE *file = fopen(expected, "w");
    ck_assert_ptr_nonnull(file);
    write_predictions(ci_result_model(result), data, file);
    fclose(file);
    ASSERT_OK(ci_model_save(ci_result_model(result), path));
    ci_result_free(result);
}

START_TEST(kept_files_load_and_predict_as_they_did) {
    char path[100], expected[100], now[400] = "", before[400] = "";
    snprintf(path, sizeof path, "tests/models/1/%s.cim", kept[_i].name);
    snprintf(expected, sizeof expected, "tests/models/1/%s.txt", kept[_i].name);
    ci_dataset *data = make_table(kept[_i].classes);
    keep_if_new(&kept[_i], data, path, expected);
    ci_model *model;
    ASSERT_OK(ci_model_load(NULL, path, &model));
    FILE *into = fmemopen(now, sizeof now, "w"), *from = fopen(expected, "r");
    ck_assert(into && from && fread(before, 1, sizeof before - 1, from) > 0);
    write_predictions(model, data, into);
    fclose(into);
    fclose(from);
    ck_assert_str_eq(now, before);
    ck_assert_int_eq(ci_model_column_kind(model, 1), CI_NOMINAL);
    ck_assert_str_eq(ci_model_category(model, 1, 2), "blue");
    ci_model_free(model);
    ci_dataset_free(data);
}

START_TEST(every_classifier_has_a_kept_file) {
    ci_registry *registry;
    ASSERT_OK(ci_registry_new(&registry));
    const ci_component *component;
    for (size_t i = 0; (component = ci_registry_component(registry, i)); i++) {
        bool found = !component->store;
        for (size_t k = 0; k < COUNT_OF(kept); k++)
            found |= strstr(kept[k].pipeline, component->name) != NULL;
        ck_assert_msg(found, "no kept model uses %s", component->name);
    }
    ci_registry_free(registry);
}

static void seal(unsigned char *bytes, size_t size) {
    uLong checksum = crc32_z(0, bytes, size - 4);
    for (size_t i = 0; i < 4; i++)
        bytes[size - 4 + i] = (unsigned char)(checksum >> 8 * i);
}

static unsigned char *bytes_of(const struct kept *kind, const ci_dataset *data, size_t *size) {
    void *bytes;
    ci_result *result = run_fit("folds=2, repeats=1, threads=1", data, kind->pipeline);
    ASSERT_OK(ci_model_to_bytes(ci_result_model(result), &bytes, size));
    ci_result_free(result);
    return bytes;
}

START_TEST(damage_is_named) {
    ci_dataset *data = make_table(2);
    ci_model *model;
    size_t size;
    unsigned char *bytes = bytes_of(kept, data, &size);
    for (size_t cut = 0; cut < size; cut += 37)
        ASSERT_FAILS(ci_model_from_bytes(NULL, bytes, cut, &model), CI_ERROR_FORMAT, "");
    bytes[size / 2] ^= 1;
    ASSERT_FAILS(ci_model_from_bytes(NULL, bytes, size, &model), CI_ERROR_FORMAT, "checksum");
    bytes[8] = 2;
    seal(bytes, size);
    ASSERT_FAILS(ci_model_from_bytes(NULL, bytes, size, &model), CI_ERROR_FORMAT,
                 "format version 2");
    ASSERT_FAILS(ci_model_load(NULL, "Makefile", &model), CI_ERROR_FORMAT,
                 "Makefile: this is not a cimbal model");
    ASSERT_FAILS(ci_model_load(NULL, "no/such.cim", &model), CI_ERROR_IO, "no/such.cim");
    ck_assert_ptr_null(model);
    ci_free(bytes);
    ci_dataset_free(data);
}

START_TEST(damage_behind_a_valid_checksum_is_refused_or_harmless) {
    ci_dataset *data = make_table(kept[_i].classes);
    ci_registry *registry;
    ASSERT_OK(ci_registry_new(&registry));
    size_t size, refused = 0;
    unsigned char *bytes = bytes_of(&kept[_i], data, &size);
    rng stream = {(uint64_t)_i};
    for (int round = 0; round < 300; round++) {
        size_t at = rng_below(&stream, size - 4);
        unsigned char was = bytes[at];
        bytes[at] = (unsigned char)(round % 2 ? was + 1U : rng_next(&stream));
        seal(bytes, size);
        ci_model *model;
        int classes[ROWS];
        if (ci_model_from_bytes(registry, bytes, size, &model) != CI_OK)
            refused++;
        else if (ci_model_predict(model, data, classes, NULL) == CI_OK)
            ck_assert_uint_lt((size_t)classes[round % ROWS], ci_model_classes(model));
        ci_model_free(model);
        bytes[at] = was;
    }
    ck_assert_uint_gt(refused, 10);
    ci_free(bytes);
    ci_registry_free(registry);
    ci_dataset_free(data);
}

START_TEST(arrays_of_either_type_and_order_predict_alike) {
    enum { MANY = 5000 };
    static float by_row[MANY][COLUMNS], by_column[COLUMNS][MANY];
    static double wide_by_row[MANY][COLUMNS], wide_by_column[COLUMNS][MANY], scores[4][2 * MANY];
    ci_dataset *data = make_table(2);
    for (size_t i = 0; i < MANY; i++)
        for (size_t j = 0; j < COLUMNS; j++)
            wide_by_row[i][j] = wide_by_column[j][i] = by_row[i][j] = by_column[j][i] =
                (float)ci_dataset_values(data)[(i + i / ROWS * j) % ROWS * COLUMNS + j];
    ci_dataset *plain = make_blobs((size_t[]){30, 10, 0}, COLUMNS, 1, 1);
    ci_result *result = run_fit(NULL, _i ? plain : data, "svm + logistic_regression");
    ci_dataset_free(plain);
    const ci_model *model = ci_result_model(result);
    ASSERT_OK(ci_model_predict_floats(model, *by_row, MANY, CI_ROW_MAJOR, NULL, scores[0]));
    ASSERT_OK(ci_model_predict_floats(model, *by_column, MANY, CI_COLUMN_MAJOR, NULL, scores[1]));
    ASSERT_OK(
        ci_model_predict_doubles(model, *wide_by_column, MANY, CI_COLUMN_MAJOR, NULL, scores[2]));
    for (size_t i = 0; i < MANY; i++)
        ASSERT_OK(ci_model_predict_doubles(model, wide_by_row[i], 1, CI_ROW_MAJOR, NULL,
                                           scores[3] + 2 * i));
    for (size_t way = 1; way < 4; way++)
        ck_assert_mem_eq(scores[way], scores[0], sizeof scores[0]);
    by_column[2][4500] = -INFINITY;
    ASSERT_FAILS(ci_model_predict_floats(model, *by_column, MANY, CI_COLUMN_MAJOR, NULL, scores[0]),
                 CI_ERROR_DATA, "row 4501, column");
    ci_result_free(result);
    ci_dataset_free(data);
}

START_TEST(a_class_with_no_rows_is_never_predicted) {
    ci_dataset *data = make_table(3), *two;
    size_t rows[ROWS], count = 0;
    for (size_t i = 0; i < ROWS; i++)
        if (ci_dataset_labels(data)[i] != 1)
            rows[count++] = i;
    ASSERT_OK(ci_dataset_subset(data, rows, count, &two));
    ci_result *result = run_fit(NULL, two, "knn");
    int classes[ROWS];
    double probabilities[ROWS][3];
    ASSERT_OK(ci_model_predict(ci_result_model(result), data, classes, *probabilities));
    for (size_t i = 0; i < ROWS; i++) {
        ck_assert(classes[i] != 1 && probabilities[i][1] == 0);
        ck_assert_double_eq_tol(probabilities[i][0] + probabilities[i][2], 1, 1e-12);
    }
    ck_assert_uint_eq(ci_model_positive(ci_result_model(result)), 2);
    ci_result_free(result);
    ci_dataset_free(two);
    ci_dataset_free(data);
}

static double skewness(const double *values, size_t count, size_t stride) {
    double moments[4] = {0};
    for (size_t i = 0; i < count; i++)
        moments[1] += values[i * stride] / (double)count;
    for (size_t i = 0; i < count; i++)
        for (int power = 2; power <= 3; power++)
            moments[power] += pow(values[i * stride] - moments[1], power) / (double)count;
    return moments[3] / pow(moments[2], 1.5);
}

START_TEST(unskew_pulls_in_a_tail_and_keeps_the_order) {
    enum { MANY = 1000 };
    static double values[MANY][3];
    static int labels[MANY];
    rng stream = {1};
    for (size_t i = 0; i < MANY; i++) {
        values[i][0] = exp(1.5 * rng_normal(&stream));
        values[i][1] = -exp(rng_normal(&stream));
        values[i][2] = rng_normal(&stream);
        labels[i] = i % 9 == 0;
    }
    ci_dataset *data, *out;
    ci_transform *transform;
    ASSERT_OK(ci_dataset_from_doubles(*values, MANY, 3, CI_ROW_MAJOR, labels, &data));
    ASSERT_OK(ci_transform_new(NULL, "unskew", NULL, &transform));
    ASSERT_FAILS(ci_transform_apply(transform, data, &out), CI_ERROR_ARGUMENT, "not fitted");
    ASSERT_OK(ci_transform_fit(transform, data));
    ASSERT_OK(ci_transform_apply(transform, data, &out));
    const double *bent = ci_dataset_values(out);
    size_t reversed = 0;
    for (size_t at = 3; at < 3 * (size_t)MANY; at++)
        reversed +=
            (bent[at] - bent[at - 3]) * (values[at / 3][at % 3] - values[at / 3 - 1][at % 3]) < 0;
    ck_assert_uint_eq(reversed, 0);
    ck_assert_double_lt(fabs(skewness(bent, MANY, 3)) + fabs(skewness(bent + 1, MANY, 3)), 0.7);
    ck_assert_double_eq_tol(skewness(bent + 2, MANY, 3), skewness(&values[0][2], MANY, 3), 1e-5);
    ci_transform_free(transform);
    ci_dataset_free(out);
    ci_dataset_free(data);
}

const char *add_tests(TCase *tests) {
    tcase_add_loop_test(tests, kept_files_load_and_predict_as_they_did, 0, COUNT_OF(kept));
    tcase_add_test(tests, every_classifier_has_a_kept_file);
    tcase_add_test(tests, damage_is_named);
    tcase_add_loop_test(tests, damage_behind_a_valid_checksum_is_refused_or_harmless, 0,
                        COUNT_OF(kept));
    tcase_add_loop_test(tests, arrays_of_either_type_and_order_predict_alike, 0, 2);
    tcase_add_test(tests, a_class_with_no_rows_is_never_predicted);
    tcase_add_test(tests, unskew_pulls_in_a_tail_and_keeps_the_order);
    return "models";
}
