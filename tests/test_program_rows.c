/* The commands that write rows or score them: predict, score and resample. */
#include "support/json_lookup.h"
#include "support/shell.h"

#include "base/rng.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define FIT "cimbal fit pay.csv --pipeline logistic_regression --model m.cim"

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

/* Fields are read back by the library's reader, which the data suites test on their own. */
static ci_dataset *read_table(const char *path, const char *options) {
    ci_dataset *data;
    ASSERT_OK(ci_dataset_read(path, options, &data));
    return data;
}

START_TEST(predict_writes_the_model_s_own_numbers) {
    shell(0, FIT " && demo_data 20000 2 > new.csv");
    const char *line = shell(0, "cimbal predict m.cim new.csv --threads 3 --keep ID").out;
    ck_assert_ptr_eq(strstr(line, "id,label,probability\n"), line);

    ci_model *model;
    ci_dataset *data = read_table("new.csv", NULL);
    static int classes[20000];
    static double probabilities[20000][2];
    ASSERT_OK(ci_model_load(NULL, "m.cim", &model));
    ASSERT_OK(ci_model_predict(model, data, classes, &probabilities[0][0]));
    size_t wrong = 0;
    for (size_t i = 0; i < 20000; i++) {
        char start[32];
        size_t length = (size_t)snprintf(start, sizeof start, "P%06zu,%s,", i + 1,
                                         ci_model_class_name(model, (size_t)classes[i]));
        line = strchr(line, '\n') + 1;
        wrong += strncmp(line, start, length) != 0 ||
                 strtod(line + length, NULL) != probabilities[i][ci_model_positive(model)];
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_str_eq(strchr(line, '\n'), "\n");
    ci_model_free(model);
    ci_dataset_free(data);
}
END_TEST

START_TEST(predict_matches_columns_by_name) {
    const char *plain = shell(0, FIT " >/dev/null && cimbal predict m.cim pay.csv").out;
    ck_assert_ptr_eq(strstr(plain, "label,probability\n"), plain);
    const char *shuffle = "awk -F, -v OFS=, '{print $9, \"extra\", $8, $7, $6, $5, $4, $3, $2}'";
    ck_assert_str_eq(shell(0, "%s pay.csv | cimbal predict m.cim -", shuffle).out, plain);
    ASSERT_HAS(shell(1, "cut -d, -f1,3- pay.csv | cimbal predict m.cim -").err, "amount");
    ASSERT_HAS(shell(0, "sed s/fuel/toys/ pay.csv | cimbal predict m.cim -").err, "toys");
    ck_assert_str_eq(shell(0, "head -1 pay.csv | cimbal predict m.cim -").out,
                     "label,probability\n");
}
END_TEST

START_TEST(predict_answers_before_its_input_ends) {
    shell(0, FIT);
    ck_assert_str_eq(
        shell(0, "demo_data 2000000000 | cimbal predict m.cim - | head -30000 | wc -l").out,
        "30000\n");
}
END_TEST

START_TEST(an_output_file_is_whole_or_untouched) {
    shell(0, FIT " && echo old > o.csv && chmod 640 o.csv && ln -s o.csv link.csv");
    shell(1, "(demo_data 40000; echo 1,2) | cimbal predict m.cim - --output o.csv");
    shell(1, "ulimit -f 2; cimbal resample pay.csv --with smote --output o.csv");
    ck_assert_str_eq(shell(0, "cat o.csv*").out, "old\n");

    shell(0, "mkfifo rows");
    pid_t source = shell_start("exec demo_data 2000000000 > rows");
    pid_t predict = shell_start("exec cimbal predict m.cim rows --output o.csv");
    shell(0, "until [ -s o.csv.* ]; do sleep 0.01; done");
    kill(predict, SIGTERM);
    ck_assert_int_eq(shell_wait(predict), 128 + SIGTERM);
    shell_wait(source);
    ck_assert_str_eq(shell(0, "cat o.csv*").out, "old\n");

    ck_assert_str_eq(shell(0, "cimbal predict m.cim pay.csv --output link.csv").out, "");
    ck_assert_uint_eq(file_lines("o.csv"), 401);
    ck_assert_str_eq(shell(0, "stat -c %%a o.csv").out, "640\n");
    ASSERT_HAS(shell(1, "cimbal predict m.cim pay.csv > /dev/full").err, "No space left");
}
END_TEST

START_TEST(text_stays_text) {
    write_file("odd.csv", "label,x,y\n"
                          "=1+1,1,\"a,\"\"b\"\"\"\n"
                          "@SUM(A1),2,\"a,\"\"b\"\"\"\n"
                          "-1.5,3,\"a,\"\"b\"\"\"\n"
                          "\"two\nlines\",4,\"a,\"\"b\"\"\"\n"
                          "-,11,\033[2J\n"
                          "a;b,12,\033[2J\n"
                          "+cmd|x,13,\033[2J\n");
    printed fit =
        shell(0, "cimbal fit odd.csv --drop label --pipeline decision_tree --model m.cim");
    ck_assert(!strchr(fit.out, '\033') && !strchr(fit.err, '\033'));

    printed run = shell(0, "cimbal predict m.cim odd.csv --keep label");
    ASSERT_HAS(run.out, "label_,label,probability\n'=1+1,\"a,\"\"b\"\"\",");
    static const char *const cells[] = {"\n'@SUM(A1),", "\n-1.5,",    "\n\"two\nlines\",",
                                        "\n-,",         "\n\"a;b\",", "\n'+cmd|x,"};
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++)
        ASSERT_HAS(run.out, cells[i]);
    ASSERT_HAS(run.err, "3 cells");
    ASSERT_HAS(shell(0, "cimbal predict m.cim odd.csv --keep label --verbatim").out, "\n=1+1,");

    const char *json = shell(0, "cimbal predict m.cim odd.csv --keep label --json").out;
    ck_assert_str_eq(text_at(json, "/label_"), "=1+1");
    ck_assert_str_eq(text_at(json, "/label"), "a,\"b\"");
}
END_TEST

START_TEST(many_classes_give_the_label_s_probability) {
    shell(0, FIT " --target channel");
    const char *row = shell(0, "cimbal predict m.cim pay.csv --all-probabilities --json").out;
    char key[64];
    snprintf(key, sizeof key, "/probability_%s", text_at(row, "/label"));
    ck_assert_double_eq(number_at(row, "/probability"), number_at(row, key));
    ck_assert_double_eq_tol(number_at(row, "/probability_shop") +
                                number_at(row, "/probability_online") +
                                number_at(row, "/probability_cash machine"),
                            1, 1e-9);
    ck_assert_str_eq(
        text_at(shell(0, "cimbal score m.cim pay.csv --json").out, "/per_class/2/class"), "shop");
}
END_TEST

START_TEST(score_counts_what_predict_says_for_the_model_s_positive_class) {
    shell(0, FIT " && demo_data 3000 2 | awk 'NR < 40 || /yes$/' > new.csv");
    shell(0, "cimbal predict m.cim new.csv --keep fraud > said.csv");
    double hits = strtod(shell(0, "grep -c ^yes,yes said.csv").out, NULL);
    double misses = strtod(shell(0, "grep -c ^yes,no said.csv").out, NULL);
    const char *json = shell(0, "cimbal score m.cim new.csv --json").out;
    ck_assert_str_eq(text_at(json, "/positive"), "yes");
    ck_assert_double_eq(number_at(json, "/confusion/1/0"), misses);
    ck_assert_double_eq_tol(number_at(json, "/recall"), hits / (hits + misses), 1e-12);
    const char *table = shell(0, "cimbal score m.cim new.csv").out;
    for (size_t i = 0; ci_metric_name(i); i++) {
        char key[64];
        snprintf(key, sizeof key, "/%s", ci_metric_name(i));
        snprintf(key, sizeof key, " %.3f\n", number_at(json, key));
        ASSERT_HAS(table, key);
    }
    json = shell(0, "grep -v yes$ pay.csv | cimbal score m.cim - --json").out;
    ck_assert_ptr_null(json_at(json, "/roc_auc"));
}
END_TEST

START_TEST(resample_keeps_the_input_s_columns_and_text) {
    static const char table[] = "day,sick,dose,ward\n"
                                "2024-02-29,no,0.1,\"a,b\"\n"
                                "1969-07-20T20:17:40,no,-12345.678,c\n"
                                "2024-03-02,yes,,c\n"
                                "2024-03-01,no,0.00001,\n"
                                "2024-03-09,yes,0.30000000000000004,c\n";
    write_file("in.csv", table);
    ck_assert_str_eq(shell(0, "cimbal resample in.csv --target sick --with none").out, table);
}
END_TEST

START_TEST(numbers_of_any_size_read_back_exactly) {
    enum { COUNT = 20000 };
    static double values[COUNT];
    rng stream = {7};
    FILE *file = fopen("in.csv", "w");
    fputs("x,y\n", file);
    for (size_t i = 0; i < COUNT; i++) {
        double power = pow(10, (double)rng_below(&stream, 30) - 10);
        values[i] = i % 4 ? rng_normal(&stream) * power : nextafter(power, i % 8 ? 0 : INFINITY);
        fprintf(file, "%.17g,%zu\n", values[i], i % 2);
    }
    fclose(file);
    const char *line = shell(0, "cimbal resample in.csv --with none").out;
    size_t wrong = 0;
    for (size_t i = 0; i < COUNT; i++) {
        line = strchr(line, '\n') + 1;
        wrong += strtod(line, NULL) != values[i];
    }
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

START_TEST(resample_says_where_rows_came_from) {
    printed run = shell(0, "cimbal resample pay.csv --with smote --origins --output out.csv");
    ASSERT_HAS(run.err, "50.0%");
    ci_dataset *input = read_table("pay.csv", NULL);
    ci_dataset *output = read_table("out.csv", "target=fraud, numeric=source_row;partner_row");
    size_t columns = ci_dataset_columns(input), synthetic = 0;
    ck_assert_uint_eq(ci_dataset_columns(output), columns + 2);
    for (size_t i = 0; i < ci_dataset_rows(output); i++) {
        const double *row = ci_dataset_values(output) + i * (columns + 2);
        bool copy = isnan(row[columns + 1]);
        size_t source = (size_t)row[columns] - 1;
        size_t partner = copy ? source : (size_t)row[columns + 1] - 1;
        double from = ci_dataset_values(input)[source * columns];
        double to = ci_dataset_values(input)[partner * columns], slack = copy ? 0 : 1e-3;
        ck_assert(row[0] >= fmin(from, to) - slack && row[0] <= fmax(from, to) + slack);
        ck_assert_int_eq(ci_dataset_labels(output)[i], ci_dataset_labels(input)[source]);
        synthetic += !copy;
    }
    ck_assert_uint_eq(synthetic, ci_dataset_class_rows(input, 0) - ci_dataset_class_rows(input, 1));
    ci_dataset_free(input);
    ci_dataset_free(output);
}
END_TEST

const char *add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_sandbox, NULL);
    tcase_add_test(tests, predict_writes_the_model_s_own_numbers);
    tcase_add_test(tests, predict_matches_columns_by_name);
    tcase_add_test(tests, predict_answers_before_its_input_ends);
    tcase_add_test(tests, an_output_file_is_whole_or_untouched);
    tcase_add_test(tests, text_stays_text);
    tcase_add_test(tests, many_classes_give_the_label_s_probability);
    tcase_add_test(tests, score_counts_what_predict_says_for_the_model_s_positive_class);
    tcase_add_test(tests, resample_keeps_the_input_s_columns_and_text);
    tcase_add_test(tests, numbers_of_any_size_read_back_exactly);
    tcase_add_test(tests, resample_says_where_rows_came_from);
    return "program rows";
}
