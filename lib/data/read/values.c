/* Single values that must be of some kind, and the messages for those that are not. */
#include "base/text.h"
#include "data/read/dates.h"
#include "data/read/table.h"

#include <math.h>
#include <string.h>

void add_place(place where, const char *name) {
    char row[64];
    if (where.line)
        format_into(row, sizeof row, "line %zu (row %zu)", where.line, where.row);
    else
        format_into(row, sizeof row, "row %zu", where.row);
    if (name)
        set_message("%s, column \"%s\": %s", row, SHOW(name), ci_error());
    else
        set_message("%s: %s", row, ci_error());
}

ci_status refuse_value(const table *file, place where, const char *name, cell value,
                       field_kind kind) {
    if (is_infinity(value))
        return FAIL_AT(where, name,
                       "\"%s\" is infinite: correct it, or add it to missing=", SHOW_CELL(value));
    if (kind == KIND_NUMERIC && !file->options.decimal && file->form.separator &&
        is_number_somewhere(value))
        return FAIL_AT(where, name,
                       "\"%s\" is not written like the numbers of the first rows: correct it, or "
                       "set decimal=point or decimal=comma",
                       SHOW_CELL(value));
    return FAIL_AT(where, name, "\"%s\" is not a %s: correct it, or add it to missing=%s",
                   SHOW_CELL(value), kind == KIND_DATE ? "date" : "number",
                   file->model ? "" : ", or name the column in nominal= or drop=");
}

ci_status table_weight(const table *file, size_t index, double *weight) {
    cell value = cell_trimmed(file->cells[index]);
    quantity amount;
    *weight = read_cell_quantity(&file->style, value, &amount) ? amount.value : NAN;
    if (*weight >= 0 && !is_missing(&file->style, value))
        return CI_OK;
    return FAIL_AT(file->here, file->fields[index].name,
                   "a weight is a number that is not negative, but this is \"%s\"",
                   SHOW_CELL(value));
}

ci_status table_date(const table *file, place where, const char *name, cell value, date_order order,
                     double *days) {
    date_readings date;
    if (!read_date(value.text, value.length, &date))
        return refuse_value(file, where, name, value, KIND_DATE);
    *days = date_in_order(date, order);
    if (!isnan(*days))
        return CI_OK;
    if (order == ORDER_UNKNOWN)
        return FAIL_AT(
            where, name,
            "\"%s\" may start with its day or its month: set date_order=dmy or date_order=mdy",
            SHOW_CELL(value));
    return FAIL_AT(where, name,
                   "\"%s\" is no date with the %s first: correct it, or set date_order=",
                   SHOW_CELL(value), order == DAY_FIRST ? "day" : "month");
}

ci_status table_check_text(const table *file, size_t index, cell value) {
    size_t valid = valid_text_length(value.text, value.length);
    if (valid == value.length)
        return CI_OK;
    return FAIL_AT(file->here, file->fields[index].name,
                   value.text[valid] ? NOT_UTF8 : "\"%s\" holds a zero byte", SHOW_CELL(value));
}
