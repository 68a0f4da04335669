/* Datasets from arrays, their setters, and recasting them for a model. */
#include "support/tables.h"

#include "data/dataset.h"

#include <math.h>
#include <stdlib.h>

static const double by_row[] = {1, 0, 2.5, NAN, -3, 1};
static const int row_labels[] = {7, -2, 7};
#define DESCRIBED "x1,x2|class/1,0|7/2.5,?|-2/-3,1|7"

static ci_dataset *small_table(void) {
    ci_dataset *data;
    ASSERT_OK(ci_dataset_from_doubles(by_row, 3, 2, CI_ROW_MAJOR, row_labels, &data));
    return data;
}

START_TEST(arrays_are_copied_in_either_order) {
    ci_dataset *data = small_table();
    ck_assert_str_eq(describe_table(data), DESCRIBED);
    ck_assert(ci_dataset_positive(data) == 0 && ci_dataset_class_rows(data, 1) == 2);
    ck_assert_uint_eq(ci_dataset_target_position(data), 2);
    ck_assert(!ci_dataset_column_name(data, 2) && !ci_dataset_class_name(data, 2));
    ck_assert(!ci_dataset_category(data, 0, 0) && !ci_dataset_origin(data, 0, NULL, NULL));
    ci_dataset_free(data);
    const float by_column[] = {1, 2.5f, -3, 0, NAN, 1};
    ASSERT_OK(ci_dataset_from_floats(by_column, 3, 2, CI_COLUMN_MAJOR, row_labels, &data));
    ck_assert_str_eq(describe_table(data), DESCRIBED);
    ci_dataset_free(data);
}

START_TEST(bad_arrays_are_refused) {
    ci_dataset *data;
    ASSERT_FAILS(
        ci_dataset_from_doubles((double[]){1, 2, 3, INFINITY}, 2, 2, CI_ROW_MAJOR, NULL, &data),
        CI_ERROR_DATA, "row 1, column 1 is infinite");
    ASSERT_FAILS(ci_dataset_from_doubles(NULL, 3, 2, CI_ROW_MAJOR, NULL, &data), CI_ERROR_ARGUMENT,
                 "values");
    ASSERT_FAILS(ci_dataset_from_doubles(by_row, 0, 2, CI_ROW_MAJOR, NULL, &data), CI_ERROR_DATA,
                 "rows");
    ASSERT_FAILS(ci_dataset_from_doubles(by_row, 1, SIZE_MAX, CI_ROW_MAJOR, NULL, &data),
                 CI_ERROR_DATA, "columns");
    static double zeros[MAX_CLASSES + 1];
    int distinct[MAX_CLASSES + 1];
    for (int i = 0; i <= MAX_CLASSES; i++)
        distinct[i] = -i;
    ASSERT_FAILS(ci_dataset_from_doubles(zeros, MAX_CLASSES + 1, 1, CI_ROW_MAJOR, distinct, &data),
                 CI_ERROR_DATA, "1000 classes");
    ck_assert_ptr_null(data);
}

START_TEST(setters_check_their_values_and_subsets_keep_them) {
    ci_dataset *data = small_table(), *subset;
    const char *hues[] = {"red", "blue"}, *twice[] = {"red", "red"};
    ASSERT_FAILS(ci_dataset_set_categories(data, 0, hues, 2), CI_ERROR_DATA, "row 1, column 0");
    ASSERT_FAILS(ci_dataset_set_categories(data, 1, twice, 2), CI_ERROR_ARGUMENT, "\"red\"");
    ASSERT_FAILS(ci_dataset_set_column_name(data, 2, "a"), CI_ERROR_ARGUMENT, "no column 2");
    ASSERT_FAILS(ci_dataset_set_positive(data, 2), CI_ERROR_ARGUMENT, "no class 2");
    ASSERT_FAILS(ci_dataset_set_weights(data, (double[]){1, -1, 1}), CI_ERROR_DATA, "row 1");
    ASSERT_FAILS(ci_dataset_set_weights(data, (double[]){0, 0, 0}), CI_ERROR_DATA, "add up to 0");
    ASSERT_FAILS(ci_dataset_set_times(data, (double[]){1, 2, NAN}), CI_ERROR_DATA, "row 2");
    ASSERT_FAILS(ci_dataset_subset(data, (size_t[]){3}, 1, &subset), CI_ERROR_ARGUMENT, "no row 3");
    ASSERT_OK(ci_dataset_set_categories(data, 1, hues, 2));
    ASSERT_OK(ci_dataset_set_column_name(data, 1, "hue"));
    ASSERT_OK(ci_dataset_set_class_name(data, 1, "paid"));
    ASSERT_OK(ci_dataset_set_weights(data, (double[]){1, 2, 3}));
    ASSERT_OK(ci_dataset_set_groups(data, (int[]){4, 5, 6}));
    ASSERT_OK(ci_dataset_set_folds(data, (int[]){0, 1, 0}));
    ASSERT_OK(ci_dataset_set_folds(data, NULL));
    ASSERT_OK(ci_dataset_subset(data, (size_t[]){2, 0}, 2, &subset));
    ci_dataset_free(data);
    ck_assert_str_eq(describe_table(subset), "x1,hue|class/-3,blue|paid/1,red|paid");
    ck_assert(subset->weights[0] == 3 && subset->groups[1] == 4 && !subset->folds);
    ck_assert(ci_dataset_classes(subset) == 2 && ci_dataset_positive(subset) == 0);
    ci_dataset_free(subset);
}

#define TRAINING "size,zip,y\n1,10,no\n2,20,yes\n3,10,no\n"

/* Frees `data`. */
static void assert_aligns(ci_dataset *data, bool labelled, ci_status status, const char *expected) {
    ci_dataset *trained = parse_table(TRAINING, "nominal=zip"), *aligned;
    ASSERT_FAILS(dataset_align(data, &trained->schema, labelled, &aligned), status, expected);
    if (status == CI_OK)
        ck_assert_str_eq(aligned ? describe_table(aligned) : "agrees", expected);
    ck_assert(!aligned || ci_dataset_positive(aligned) == 1);
    ci_dataset_free(aligned);
    ci_dataset_free(trained);
    ci_dataset_free(data);
}

START_TEST(alignment_matches_names) {
    assert_aligns(parse_table(TRAINING, "nominal=zip"), true, CI_OK, "agrees");
    assert_aligns(parse_table("zip,more,size,y\n20,1,5,YES\n30,1,6,YES\n10,1,,no\n", NULL), true,
                  CI_OK, "size,zip|y/5,20|yes/6,?|yes/?,10|no");
    assert_aligns(parse_table("ZIP,Size\n20,5\n", "labels=false"), false, CI_OK, "size,zip/5,20");
    assert_aligns(small_table(), false, CI_OK, "size,zip/1,10/2.5,?/-3,20");
    assert_aligns(parse_table("size,code\n1,2\n", "labels=false"), false, CI_ERROR_DATA,
                  "no column \"zip\"");
    assert_aligns(parse_table("size,zip\nbig,2\n", "labels=false"), false, CI_ERROR_DATA,
                  "not \"big\"");
    assert_aligns(parse_table("size,zip,y\n1,2,maybe\n", NULL), true, CI_ERROR_DATA, "\"maybe\"");
    assert_aligns(parse_table("size,zip\n1,2\n", "labels=false"), true, CI_ERROR_DATA, "no labels");
}

START_TEST(a_schema_survives_saving_and_no_part_of_it_loads) {
    ci_dataset *data = parse_table("d,y,hue,rate\n31/01/2020,p,red,5%\n", "target=y, missing=x");
    archive saved = {0}, again = {0};
    arena memory = {0};
    schema loaded = {0};
    ASSERT_OK(schema_store(&saved, &data->schema));
    for (size_t size = 0; size <= saved.at; size++) {
        archive file = archive_reader(&memory, saved.output, size);
        ASSERT_FAILS(schema_store(&file, &loaded), size < saved.at ? CI_ERROR_FORMAT : CI_OK,
                     "damaged");
    }
    ck_assert(loaded.columns[0].order == DAY_FIRST && loaded.columns[2].field == 3 && loaded.named);
    ck_assert_str_eq(loaded.columns[1].categories[0], "red");
    ck_assert_str_eq(loaded.columns[2].unit, "%");
    ck_assert_str_eq(loaded.missing, "x");
    ASSERT_OK(schema_store(&again, &loaded));
    ck_assert_mem_eq(again.output, saved.output, saved.at);
    free(saved.output);
    free(again.output);
    arena_free(&memory);
    ci_dataset_free(data);
}

const char *add_tests(TCase *tests) {
    tcase_add_test(tests, arrays_are_copied_in_either_order);
    tcase_add_test(tests, bad_arrays_are_refused);
    tcase_add_test(tests, setters_check_their_values_and_subsets_keep_them);
    tcase_add_test(tests, alignment_matches_names);
    tcase_add_test(tests, a_schema_survives_saving_and_no_part_of_it_loads);
    return "dataset";
}
