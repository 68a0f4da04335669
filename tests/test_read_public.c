/* The public data sets in CIMBAL_DATA read with the counts that its SOURCES.tsv gives. */
#include "support/tables.h"

#include "base/sizes.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_NAME, ROWS = 3, FEATURES, MINORITY_ROWS, TARGET, MINORITY_LABEL, FIELDS };

static ci_status read_public(const char *name, const char *options, ci_dataset **data) {
    char path[4096];
    format_into(path, sizeof path, "%s/%s", getenv("CIMBAL_DATA"), name);
    return ci_dataset_read(path, options, data);
}

static size_t count_notes(const ci_dataset *data, const char *words) {
    size_t count = 0;
    for (size_t i = 0; ci_dataset_note(data, i); i++)
        count += strstr(ci_dataset_note(data, i), words) != NULL;
    return count;
}

static void assert_count(char **fields, size_t which, size_t got) {
    ck_assert_msg(strtoul(fields[which], NULL, 10) == got, "%s: counted %zu, not %s",
                  fields[FILE_NAME], got, fields[which]);
}

static void check_source(char **fields) {
    const char *name = fields[FILE_NAME];
    bool labelled = *fields[TARGET] != '\0';
    ci_dataset *data;
    ci_status status = read_public(name,
                                   !labelled              ? "labels=false"
                                   : strstr(name, "ai4i") ? "target=Machine failure"
                                                          : NULL,
                                   &data);
    if (strstr(name, "scipy_test9") || strstr(name, "scipy_nodata")) {
        ASSERT_FAILS(status, CI_ERROR_DATA, strstr(name, "nodata") ? "no rows" : "relational");
        return;
    }
    ASSERT_OK(status);
    assert_count(fields, ROWS, ci_dataset_rows(data));
    assert_count(fields, FEATURES, ci_dataset_columns(data) + count_notes(data, "left out column"));
    if (labelled) {
        size_t positive = ci_dataset_positive(data);
        assert_count(fields, MINORITY_ROWS, ci_dataset_class_rows(data, positive));
        char *label = fields[MINORITY_LABEL];
        ck_assert_str_eq(ci_dataset_class_name(data, positive), strtok_r(label, "'", &label));
    }
    if (strstr(name, "keel/") || strstr(name, "promise/"))
        assert_count(fields, FEATURES, ci_dataset_columns(data));
    ci_dataset_free(data);
}

START_TEST(every_file_has_its_counts) {
    char line[4096];
    format_into(line, sizeof line, "%s/SOURCES.tsv", getenv("CIMBAL_DATA"));
    FILE *list = fopen(line, "r");
    ck_assert(list && fgets(line, sizeof line, list));
    size_t files = 0;
    for (; fgets(line, sizeof line, list); files++) {
        char *fields[FIELDS], *rest = line;
        for (size_t i = 0; i < FIELDS; i++)
            fields[i] = strsep(&rest, "\t");
        ck_assert_ptr_nonnull(rest);
        check_source(fields);
    }
    ck_assert_uint_gt(files, 0);
    ck_assert_int_eq(fclose(list), 0);
}

START_TEST(ids_and_leaks_are_noticed) {
    static const struct {
        const char *name, *options;
        size_t left_out, leaks;
    } cases[] = {
        {"large/ai4i2020.csv", "target=Machine failure", 2, 4},
        {"multiclass/glass.data", NULL, 1, 0},
        {"multiclass/ecoli.data", NULL, 1, 0},
        {"large/adult.data", NULL, 0, 0},
        {"large/bank-full.csv", NULL, 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ci_dataset *data;
        ASSERT_OK(read_public(cases[i].name, cases[i].options, &data));
        ck_assert_uint_eq(count_notes(data, "left out column"), cases[i].left_out);
        ck_assert_uint_eq(count_notes(data, "give the target away"), cases[i].leaks);
        ci_dataset_free(data);
    }
}

const char *add_tests(TCase *tests) {
    const char *folder = getenv("CIMBAL_DATA");
    if (folder && *folder) {
        tcase_add_test(tests, every_file_has_its_counts);
        tcase_add_test(tests, ids_and_leaks_are_noticed);
    }
    return "read_public (needs CIMBAL_DATA)";
}
