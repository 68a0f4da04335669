#include "support/tables.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

ci_dataset *parse_table(const char *text, const char *options) {
    ci_dataset *data;
    if (ci_dataset_parse(text, strlen(text), options, &data) != CI_OK)
        ck_abort_msg("%.300s\nwas refused: %s", text, ci_error());
    return data;
}

static const char *describe_value(const ci_dataset *data, size_t i, size_t j, char *buffer) {
    double value = ci_dataset_values(data)[i * ci_dataset_columns(data) + j];
    if (isnan(value))
        return "?";
    if (ci_dataset_column_kind(data, j) == CI_NOMINAL)
        return ci_dataset_category(data, j, (size_t)value);
    return spell_number(buffer, value);
}

const char *describe_table(const ci_dataset *data) {
    static char text[4000];
    char number[NUMBER_SIZE];
    const int *labels = ci_dataset_labels(data);
    char *at = text, *end = text + sizeof text;
    for (size_t line = 0; line <= ci_dataset_rows(data); line++) {
        for (size_t j = 0; j < ci_dataset_columns(data); j++) {
            ck_assert(end - at > 500);
            const char *mark = j ? "," : line ? "/" : "";
            at += format_into(at, (size_t)(end - at), "%s%.200s", mark,
                              line ? describe_value(data, line - 1, j, number)
                                   : ci_dataset_column_name(data, j));
        }
        if (labels)
            at += format_into(at, (size_t)(end - at), "|%.200s",
                              line ? ci_dataset_class_name(data, (size_t)labels[line - 1])
                                   : ci_dataset_target_name(data));
    }
    return text;
}

bool has_note(const ci_dataset *data, const char *words) {
    for (size_t i = 0; ci_dataset_note(data, i); i++)
        if (strstr(ci_dataset_note(data, i), words))
            return true;
    return false;
}

void assert_reads_as(const reading_case *example) {
    ci_dataset *data = parse_table(example->text, example->options);
    const char *got = describe_table(data);
    ck_assert_msg(strcmp(got, example->expected) == 0, "%s\nread as %s, not %s", example->text, got,
                  example->expected);
    ck_assert_msg(!example->note || has_note(data, example->note), "no note says %s",
                  example->note);
    ci_dataset_free(data);
}

void assert_refused(const reading_case *example, ci_status status) {
    ci_dataset *data;
    ASSERT_FAILS(ci_dataset_parse(example->text, strlen(example->text), example->options, &data),
                 status, example->expected);
    ck_assert_ptr_null(data);
}
