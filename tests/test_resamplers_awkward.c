/* Resamplers on tiny, degenerate and categorical data. */
#include "base/rng.h"
#include "base/sizes.h"
#include "support/resampling.h"

#include <stdio.h>
#include <string.h>

/* Those that meet a ratio come first: GROWERS that add rows, then up to SIZERS that remove them. */
enum { GROWERS = 8, SIZERS = 15 };
static const char *const all[] = {"random_over(",
                                  "smote(",
                                  "borderline_smote(",
                                  "borderline_smote(kind=borderline-2, ",
                                  "smotenc(categorical=[1], ",
                                  "svm_smote(",
                                  "kmeans_smote(",
                                  "adasyn(",
                                  "random_under(",
                                  "near_miss(",
                                  "near_miss(version=2, ",
                                  "instance_hardness(estimator=knn, ",
                                  "instance_hardness(estimator=decision_tree, ",
                                  "cluster_centroids(",
                                  "cluster_centroids(estimator=minibatch_kmeans, voting=hard, ",
                                  "none",
                                  "tomek_links",
                                  "enn",
                                  "repeated_enn",
                                  "all_knn(allow_minority=true)",
                                  "condensed_nn(n_neighbors=9)",
                                  "one_sided_selection(n_neighbors=9)",
                                  "neighbourhood_cleaning",
                                  "near_miss(version=3)",
                                  "smote_enn",
                                  "smote_tomek",
                                  "evolutionary_under(evaluations=200)"};

static ci_dataset *apply(int which, double ratio, const ci_dataset *data) {
    char pipeline[128];
    (void)snprintf(pipeline, sizeof pipeline, "%sratio=%g)", all[which], ratio);
    return resampled(which < SIZERS ? pipeline : all[which], data, 1);
}

static ci_dataset *table(const double *values, size_t rows, size_t columns, const int *labels) {
    ci_dataset *data;
    ASSERT_OK(ci_dataset_from_doubles(values, rows, columns, CI_ROW_MAJOR, labels, &data));
    return data;
}

/* Also frees the output. */
static void assert_sizes(ci_dataset *output, size_t first, size_t second, const char *what) {
    size_t sizes[] = {ci_dataset_class_rows(output, 0), ci_dataset_class_rows(output, 1)};
    ck_assert_msg(sizes[0] == first && sizes[1] == second, "%s gave %zu:%zu, not %zu:%zu", what,
                  sizes[0], sizes[1], first, second);
    ci_dataset_free(output);
}

/* Every class is still there, and every value is finite. Also frees the output. */
static void assert_sound(ci_dataset *output, const ci_dataset *data, const char *what) {
    for (size_t c = 0; c < ci_dataset_classes(data); c++)
        ck_assert_msg(!ci_dataset_class_rows(output, c) == !ci_dataset_class_rows(data, c),
                      "%s lost or invented class %zu", what, c);
    for (size_t i = 0; i < ci_dataset_rows(output) * ci_dataset_columns(output); i++)
        if (!isfinite(ci_dataset_values(output)[i]))
            ck_abort_msg("%s made a value that is not finite", what);
    ci_dataset_free(output);
}

START_TEST(sizes_are_exact) {
    ci_dataset *data = make_blobs((size_t[]){230, 100, 15, 0}, 3, 1, 1);
    const double ratios[] = {1, 0.5, 0.1};
    const size_t sizes[2][3][3] = {{{15, 15, 15}, {30, 30, 15}, {150, 100, 15}},
                                   {{230, 230, 230}, {230, 115, 115}, {230, 100, 23}}};
    for (size_t r = 0; r < COUNT_OF(ratios); r++) {
        const size_t *wanted = sizes[_i < GROWERS][r];
        ci_dataset *output = apply(_i, ratios[r], data);
        ck_assert_uint_eq(ci_dataset_class_rows(output, 2), wanted[2]);
        assert_sizes(output, wanted[0], wanted[1], all[_i]);
    }
    ci_dataset_free(data);
}
END_TEST

START_TEST(no_resampler_gives_the_rows_back) {
    ci_dataset *data = make_blobs((size_t[]){30, 5, 0}, 3, 1, 1);
    ci_dataset *output = resampled("none", data, 1);
    ck_assert_uint_eq(ci_dataset_rows(output), 35);
    ck_assert_mem_eq(ci_dataset_values(output), ci_dataset_values(data), sizeof(double[35][3]));
    assert_sizes(output, 30, 5, "none");
    ci_dataset_free(data);
}
END_TEST

START_TEST(tiny_classes_work) {
    const size_t counts[][4] = {{60, 4}, {60, 1}, {2, 1}, {1, 1}, {3, 2, 1}};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        ci_dataset *data = make_blobs(counts[i], 2, 1, 2);
        assert_sound(apply(_i, 1, data), data, all[_i]);
        if (_i < GROWERS)
            assert_sizes(apply(_i, 1, data), counts[i][0], counts[i][0], all[_i]);
        ci_dataset_free(data);
    }
}
END_TEST

START_TEST(a_lower_k_and_a_lone_row_are_noted) {
    ci_dataset *data = make_blobs((size_t[]){60, _i ? 1 : 4, 0}, 2, 1, 2);
    ci_dataset *output = resampled("smote(k_neighbors=5)", data, 1);
    ck_assert(dataset_notes(output, _i ? "only one row" : "k_neighbors was lowered"));
    for (size_t row = 61; _i && row < 120; row++)
        ck_assert_double_eq(ci_dataset_values(output)[2 * row],
                            ci_dataset_values(data)[2 * source_row(output, row)]);
    assert_sizes(output, 60, 60, "smote");
    ci_dataset_free(data);
}
END_TEST

START_TEST(the_majority_twin_goes_in_any_order) {
    const char *const cleaners[] = {"tomek_links", "enn(n_neighbors=1)", "enn", "repeated_enn",
                                    "all_knn"};
    const double x[] = {5, 5, 0, 0.1, 0.25, 0.45, 0.7, 9, 9.2};
    ci_dataset *data = table(x, 9, 1, (int[]){_i, !_i, 0, 0, 0, 0, 0, 1, 1});
    for (size_t i = 0; i < COUNT_OF(cleaners); i++) {
        ci_dataset *output = resampled(cleaners[i], data, 1);
        ck_assert_uint_eq(source_row(output, 0), !_i);
        assert_sizes(output, 5, 3, cleaners[i]);
    }
    ci_dataset_free(data);
}
END_TEST

START_TEST(without_a_border_it_is_plain_smote) {
    const char *const variants[] = {"borderline_smote", "svm_smote", "adasyn"};
    double x[200];
    int y[200];
    for (int i = 0; i < 200; i++) {
        y[i] = _i ? i % 20 == 10 : i % 10 == 0;
        x[i] = _i ? i : i + 5000 * y[i]; /* each rare row isolated, or the classes far apart */
    }
    ci_dataset *data = table(x, 200, 1, y);
    size_t common = ci_dataset_class_rows(data, 0);
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        ci_dataset *output = resampled(variants[i], data, 1);
        /* Isolated rows are all equally hard, which is plain SMOTE already. */
        ck_assert(dataset_notes(output, "plain SMOTE") || (_i && i == 2));
        for (size_t row = 200, source, partner; row < ci_dataset_rows(output); row++) {
            ck_assert(ci_dataset_origin(output, row, &source, &partner) && y[source] && y[partner]);
            double made = ci_dataset_values(output)[row];
            ck_assert((made - x[source]) * (made - x[partner]) <= 0);
        }
        assert_sizes(output, common, common, variants[i]);
    }
    ci_dataset_free(data);
}
END_TEST

START_TEST(kmeans_smote_succeeds_on_overlap) {
    for (unsigned seed = 0; seed < 20; seed++) {
        ci_dataset *data = make_blobs((size_t[]){200, 20, 0}, 4, 0.5, seed);
        assert_sizes(resampled("kmeans_smote", data, seed), 200, 200, "kmeans_smote");
        ci_dataset_free(data);
    }
}
END_TEST

START_TEST(cleaning_never_empties_a_class) {
    double x[36];
    int y[36];
    for (int i = 0; i < 36; i++) {
        x[i] = i;
        y[i] = i % 3 == 1;
    }
    ci_dataset *data = table(x, 36, 1, y), *output = resampled("enn", data, 1);
    ck_assert(dataset_notes(output, "emptied"));
    assert_sizes(output, 24, 12, "enn");
    for (int i = 0; i < (int)COUNT_OF(all); i++)
        assert_sound(apply(i, 1, data), data, all[i]);
    ci_dataset_free(data);
}
END_TEST

START_TEST(identical_rows_and_constant_columns_stay_finite) {
    for (int varies = 0; varies < 2; varies++) {
        double x[80][3];
        int y[80];
        for (int i = 0; i < 80; i++) {
            y[i] = i % 8 == 0;
            x[i][0] = x[i][1] = 7;
            x[i][2] = y[i] ? 3 : varies * i;
        }
        ci_dataset *data = table(*x, 80, 3, y);
        assert_sound(apply(_i, 1, data), data, all[_i]);
        ci_dataset_free(data);
    }
}
END_TEST

START_TEST(a_class_may_have_no_rows) {
    ci_dataset *whole = make_blobs((size_t[]){50, 20, 9, 0}, 2, 1, 3), *data;
    size_t rows[79], count = 0;
    for (size_t row = 0; row < COUNT_OF(rows); row++)
        if (ci_dataset_labels(whole)[row] != 1)
            rows[count++] = row;
    ASSERT_OK(ci_dataset_subset(whole, rows, count, &data));
    assert_sound(apply(_i, 1, data), data, all[_i]);
    ci_dataset_free(data);
    ci_dataset_free(whole);
}
END_TEST

START_TEST(only_seen_categories_come_out) {
    static const char *const names[] = {"a", "unused", "b", "unused too", "c"};
    for (size_t nominal = 2; nominal <= 3; nominal++) {
        rng stream = {4};
        double x[90][3], weights[90];
        int y[90];
        for (int i = 0; i < 90; i++) {
            y[i] = i % 6 == 0;
            weights[i] = 1 + i % 4;
            for (size_t j = 0; j < 3; j++)
                x[i][j] = j < nominal ? 2 * rng_below(&stream, 3) : rng_normal(&stream);
        }
        ci_dataset *data = table(*x, 90, 3, y);
        ASSERT_OK(ci_dataset_set_weights(data, weights));
        for (size_t j = 0; j < nominal; j++)
            ASSERT_OK(ci_dataset_set_categories(data, j, names, COUNT_OF(names)));
        ci_dataset *output = apply(_i, 1, data);
        for (size_t i = 0; i < 3 * ci_dataset_rows(output); i++)
            if (i % 3 < nominal && fmod(ci_dataset_values(output)[i], 2) != 0)
                ck_abort_msg("%s made category %g", all[_i], ci_dataset_values(output)[i]);
        assert_sound(output, data, all[_i]);
        ci_dataset_free(data);
    }
}
END_TEST

START_TEST(missing_values_are_imputed_for_new_rows) {
    const double x[] = {0, 1, 1, 2, 2, 3, 3, 1, 4, 2, 5, 0, 9, NAN, NAN, 8};
    ci_dataset *data = table(x, 8, 2, (int[]){0, 0, 0, 0, 0, 0, 1, 1});
    ci_dataset *output = resampled("smote", data, 1);
    for (size_t i = COUNT_OF(x); i < 24; i++)
        ck_assert_double_finite(ci_dataset_values(output)[i]);
    assert_sizes(output, 6, 6, "smote");
    ci_dataset_free(data);
}
END_TEST

/* A matrix of all pairs would take 160 MB for NearMiss-2, and one of indicators 16 MB for ids. */
START_TEST(memory_grows_with_rows_alone) {
    const char *const pipelines[] = {"near_miss(version=2)", "smotenc(categorical=[1])"};
    ci_dataset *data = make_blobs((size_t[]){20000, 2000, 0}, 2, 1, 5), *output;
    ci_resampler *resampler;
    ASSERT_OK(ci_resampler_new(NULL, pipelines[_i], "threads=1, memory=8", &resampler));
    ASSERT_OK(ci_resampler_apply(resampler, data, &output));
    assert_sizes(output, _i ? 20000 : 2000, _i ? 20000 : 2000, pipelines[_i]);
    ci_resampler_free(resampler);
    ci_dataset_free(data);
}
END_TEST

START_TEST(a_wrong_categorical_column_is_named) {
    ci_dataset *data = make_blobs((size_t[]){20, _i ? 20 : 5, 0}, 2, 1, 5), *output;
    ci_resampler *resampler;
    ASSERT_OK(ci_resampler_new(NULL, "smotenc(categorical=[1, 3])", NULL, &resampler));
    ASSERT_FAILS(ci_resampler_apply(resampler, data, &output), CI_ERROR_ARGUMENT, "holds 3");
    ci_resampler_free(resampler);
    ci_dataset_free(data);
}
END_TEST

const char *add_tests(TCase *tests) {
    tcase_add_loop_test(tests, sizes_are_exact, 0, SIZERS);
    tcase_add_test(tests, no_resampler_gives_the_rows_back);
    tcase_add_loop_test(tests, tiny_classes_work, 0, COUNT_OF(all));
    tcase_add_loop_test(tests, a_lower_k_and_a_lone_row_are_noted, 0, 2);
    tcase_add_loop_test(tests, the_majority_twin_goes_in_any_order, 0, 2);
    tcase_add_loop_test(tests, without_a_border_it_is_plain_smote, 0, 2);
    tcase_add_test(tests, kmeans_smote_succeeds_on_overlap);
    tcase_add_test(tests, cleaning_never_empties_a_class);
    tcase_add_loop_test(tests, identical_rows_and_constant_columns_stay_finite, 0, COUNT_OF(all));
    tcase_add_loop_test(tests, a_class_may_have_no_rows, 0, COUNT_OF(all));
    tcase_add_loop_test(tests, only_seen_categories_come_out, 0, COUNT_OF(all));
    tcase_add_test(tests, missing_values_are_imputed_for_new_rows);
    tcase_add_loop_test(tests, memory_grows_with_rows_alone, 0, 2);
    tcase_add_loop_test(tests, a_wrong_categorical_column_is_named, 0, 2);
    return "awkward resampling";
}
