/* LIBSVM and SVMlight text: a label, then index:value pairs. What is left off is 0. */
#include "base/sizes.h"
#include "base/text.h"
#include "data/read/table.h"

#include <math.h>
#include <string.h>

static bool ends_pairs(char c) { return c == '\0' || c == '#' || is_line_end(c); }

/* The next run of text between blanks, which is empty at the end of the line. */
static cell take_token(const char **at) {
    while (is_blank(**at))
        ++*at;
    const char *start = *at;
    while (!is_blank(**at) && !ends_pairs(**at))
        ++*at;
    return (cell){.text = start, .length = (uint32_t)(*at - start), .number = NAN};
}

static bool split_pair(cell token, size_t *index, cell *value) {
    size_t digits = 0;
    for (*index = 0; digits < token.length && is_digit(token.text[digits]); digits++)
        *index = smaller(10 * *index + (size_t)(token.text[digits] - '0'), MAX_FIELDS);
    if (digits == 0 || digits + 1 >= token.length || token.text[digits] != ':')
        return false;
    *value = cell_of(token.text + digits + 1, token.length - digits - 1, '.');
    return true;
}

static bool is_query(cell token) { return token.length > 4 && memcmp(token.text, "qid:", 4) == 0; }

static bool is_pair(cell token) {
    size_t index;
    cell value;
    return is_query(token) ||
           (split_pair(token, &index, &value) && !isnan(value.number) &&
            (token.text[0] != '0' || token.text[1] == ':')); /* 09:30 is a time */
}

static bool is_label(cell token) {
    bool is_word = true;
    for (size_t i = 0; i < token.length; i++)
        is_word &= is_letter(token.text[i]) || is_digit(token.text[i]) || token.text[i] == '_';
    return is_word || !isnan(cell_of(token.text, token.length, '.').number);
}

/* The first line with two tokens decides. */
bool looks_like_libsvm(window text) {
    while (text.at < text.end) {
        const char *at = text.at;
        cell first = take_token(&at), second = take_token(&at);
        if (!is_label(first) && !is_pair(first))
            return false;
        if (second.length)
            return is_pair(second);
        if (!window_pass(&text, find_line_end(text.at)))
            break;
    }
    return false;
}

static ci_status read_pairs(table *file, cell token, const char *at) {
    static const cell zero = {.text = "0", .length = 1};
    for (size_t j = 1; j < file->width; j++)
        file->cells[j] = zero;
    for (; token.length; token = take_token(&at)) {
        size_t index;
        cell value;
        if (is_query(token))
            continue;
        if (!split_pair(token, &index, &value))
            return FAIL_AT(file->here, NULL, "\"%s\" is not of the form index:value",
                           SHOW_CELL(token));
        if (index < file->first_index)
            return FAIL_AT(file->here, NULL, "it has index 0, but the model's indexes start at 1");
        cell *slot = &file->cells[smaller(index - file->first_index + 1, file->width)];
        if (slot->text != zero.text && slot < file->cells + file->width)
            return FAIL_AT(file->here, NULL, "index %zu comes twice", index);
        *slot = value;
    }
    return CI_OK;
}

static ci_status read_row(table *file) {
    cell label = {0};
    const char *at = NULL;
    while (label.length == 0) {
        char *line;
        file->here.line = file->text.unread.line;
        CI_TRY(input_line(&file->text, &line));
        if (!line) {
            file->cells = NULL;
            return CI_OK;
        }
        at = line;
        label = take_token(&at);
    }
    if (memchr(label.text, ',', label.length))
        return FAIL_AT(file->here, NULL, "several labels to a row, as in \"%s\", are not supported",
                       SHOW_CELL(label));
    bool labelled = !memchr(label.text, ':', label.length);
    file->cells[0] = cell_of(label.text, labelled ? label.length : 0, '.');
    cell first = labelled ? take_token(&at) : label;
    return read_pairs(file, first, at);
}

/* No line declares the columns, so the whole text is searched for its indexes. */
static ci_status count_columns(table *file, size_t *count) {
    while (!file->text.unread.last)
        CI_TRY(input_more(&file->text));
    size_t highest = 0, rows = 0;
    for (window text = file->text.unread; text.at < text.end;) {
        const char *at = text.at;
        cell token = take_token(&at), value;
        rows += token.length > 0;
        for (size_t index; token.length; token = take_token(&at))
            if (split_pair(token, &index, &value)) {
                highest = larger(highest, index);
                file->first_index = smaller(file->first_index, index);
            }
        window_pass(&text, find_line_end(text.at + (at - text.at)));
    }
    *count = highest + 1 - file->first_index;
    return *count < MAX_FIELDS ? table_check_sparse_size(rows, *count) : CI_OK;
}

/* A model's column is at the index in its name, as in x7. Other names are taken in order. */
static size_t count_model_columns(table *file, bool *by_name) {
    const schema *model = file->model;
    size_t highest = 0;
    *by_name = model->target_field == 0 && model->named;
    for (size_t j = 0; *by_name && j < model->column_count; j++) {
        const char *name = model->columns[j].name;
        double index;
        *by_name = name[0] == 'x' && is_digit(name[1]) &&
                   read_number(name + 1, strlen(name + 1), &index) && index <= MAX_COLUMNS;
        if (*by_name) {
            highest = larger(highest, (size_t)index);
            file->first_index &= (double)model->columns[j].field == index;
        }
    }
    file->first_index |= !*by_name;
    return *by_name ? highest + 1 - file->first_index : model->column_count;
}

ci_status libsvm_open(table *file) {
    size_t count;
    bool by_name = true;
    const schema *model = file->model;
    file->first_index = 1;
    if (model)
        count = count_model_columns(file, &by_name);
    else
        CI_TRY(count_columns(file, &count));
    CI_TRY(table_set_width(file, count + 1));
    file->fields[0].name = model ? model->target : "class";
    for (size_t j = 0; j < count; j++) {
        field *item = &file->fields[j + 1];
        item->kind = KIND_NUMERIC;
        item->name = by_name || !model ? arena_format(&file->memory, "x%zu", j + file->first_index)
                                       : model->columns[j].name;
        if (!item->name)
            return CI_ERROR_MEMORY;
    }
    file->named = file->sparse = true;
    file->read_row = read_row;
    return table_index_names(file);
}
