#include "data/read/table.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

ci_status add_path(ci_status status, const char *path) {
    if (path && (status == CI_ERROR_DATA || status == CI_ERROR_IO))
        set_message("%s: %s", strcmp(path, "-") == 0 ? "standard input" : path, ci_error());
    return status;
}

ci_status table_note(table *file, const char *format, ...) {
    if (file->notes.count >= MAX_NOTES) {
        file->notes_left_off++;
        return CI_OK;
    }
    char line[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_into_v(line, sizeof line, format, arguments);
    va_end(arguments);
    return notes_add(&file->notes, &file->memory, "%s", line);
}

ci_status table_check_sparse_size(size_t rows, size_t columns) {
    if ((double)rows * (double)columns <= MAX_SPARSE_CELLS)
        return CI_OK;
    return FAIL(
        CI_ERROR_DATA,
        "%zu rows of %zu columns are past the limit of %d values for a sparse file, which is "
        "held as a full table",
        rows, columns, MAX_SPARSE_CELLS);
}

/* ---- Names ---- */

ci_status table_set_width(table *file, size_t width) {
    if (width > MAX_FIELDS)
        return FAIL(CI_ERROR_DATA, "the table has more than the limit of %d columns", MAX_COLUMNS);
    file->width = file->fewest_cells = width;
    if (!file->fields)
        file->fields = arena_zeroed(&file->memory, width, sizeof(field));
    file->cells = arena_zeroed(&file->memory, width + 1, sizeof(cell));
    return file->fields && file->cells ? CI_OK : CI_ERROR_MEMORY;
}

enum { FOLDED_SIZE = 256 };

static size_t fold_case(char folded[FOLDED_SIZE], const char *name) {
    size_t length = 0;
    for (; name[length] && length < FOLDED_SIZE; length++)
        folded[length] = lower_case(name[length]);
    return length;
}

static ci_status index_name(table *file, size_t j) {
    field *item = &file->fields[j];
    item->unnamed = !item->name || !*item->name;
    const char *given = item->unnamed ? placeholder_name(&file->memory, j) : item->name;
    if (given && valid_text_length(given, strlen(given)) < strlen(given))
        return FAIL(CI_ERROR_DATA, "the column name " NOT_UTF8, SHOW(given));
    item->name = given;
    for (size_t number = j + 1;; number += file->width) {
        if (!item->name)
            return CI_ERROR_MEMORY;
        CI_TRY(dictionary_add(&file->names, &file->memory, item->name, strlen(item->name), NULL));
        if (file->names.count > j)
            break;
        item->name = arena_format(&file->memory, "%s_%zu", given, number);
    }
    if (item->name != given)
        CI_TRY(table_note(file, "two columns are named \"%s\", so column %zu is called \"%s\"",
                          SHOW(given), j + 1, SHOW(item->name)));
    char folded[FOLDED_SIZE];
    size_t entry, count = file->folded_names.count;
    CI_TRY(dictionary_add(&file->folded_names, &file->memory, folded, fold_case(folded, item->name),
                          &entry));
    file->folded_fields[entry] = entry == count ? j : NOT_FOUND;
    return CI_OK;
}

ci_status table_index_names(table *file) {
    file->folded_fields = arena_unset(&file->memory, file->width, sizeof(size_t));
    if (!file->folded_fields)
        return CI_ERROR_MEMORY;
    for (size_t j = 0; j < file->width; j++)
        CI_TRY(index_name(file, j));
    return CI_OK;
}

size_t table_find(const table *file, const char *name) {
    size_t index = dictionary_find(&file->names, name, strlen(name));
    if (index != NOT_FOUND || strlen(name) >= FOLDED_SIZE)
        return index;
    char folded[FOLDED_SIZE];
    index = dictionary_find(&file->folded_names, folded, fold_case(folded, name));
    return index == NOT_FOUND ? index : file->folded_fields[index];
}

ci_status table_resolve(const table *file, const char *option, const char *reference,
                        size_t *index) {
    *index = table_find(file, reference);
    if (*index != NOT_FOUND)
        return CI_OK;
    double number = 0;
    if (strcmp(reference, "first") == 0 || strcmp(reference, "last") == 0)
        number = *reference == 'f' ? 1 : (double)file->fewest_cells;
    else if (!read_number(reference, strlen(reference), &number) || number != floor(number))
        number = 0;
    if (number >= 1 && number <= (double)file->width) {
        *index = (size_t)number - 1;
        return CI_OK;
    }
    excerpt_list names = {0};
    for (size_t j = 0; j < file->fewest_cells; j++)
        excerpt_list_add(&names, file->fields[j].name);
    return FAIL(CI_ERROR_DATA, "%s=%s: there is no such column among %s%s", option, SHOW(reference),
                names.text,
                file->named ? "" : " (no header was found: set header=true if there is one)");
}

/* ---- Opening and reading ---- */

static ci_status learn_missing(table *file) {
    text_list words = {0};
    if (file->model && file->model->missing)
        CI_TRY(text_list_add(&words, &file->memory, file->model->missing));
    if (file->options.missing)
        CI_TRY(text_list_add(&words, &file->memory, file->options.missing));
    if (file->options.missing && !*file->options.missing)
        file->style.usual = ONLY_EMPTY;
    return category_index_build(&file->style.missing, &file->memory, words.items, words.count);
}

/* Fills the window with enough lines to tell the format and the dialect from. */
static ci_status look_ahead(input *text) {
    enum { ENOUGH_LINES = 12 };
    for (;;) {
        size_t lines = 0;
        for (window ahead = text->unread; lines < ENOUGH_LINES && ahead.at < ahead.end; lines++)
            if (!window_pass(&ahead, find_line_end(ahead.at)))
                break;
        if (lines == ENOUGH_LINES || text->unread.last ||
            (lines && text->unread.end - text->unread.at > MAX_LINE_BYTES))
            return CI_OK;
        CI_TRY(input_more_of_line(text));
    }
}

ci_status table_open(table *file, const origin *from, const char *options, const schema *model) {
    file->model = model;
    file->style.mark = file->form.mark = '.';
    CI_TRY(read_options_parse(&file->memory, options, &file->options));
    CI_TRY(learn_missing(file));
    CI_TRY(input_open(&file->text, &file->memory, from, file->options.encoding));
    char *line = "";
    for (size_t i = 0; line && i < file->options.skip; i++)
        CI_TRY(input_line(&file->text, &line));
    CI_TRY(look_ahead(&file->text));
    file_format format = file->options.format;
    if (format == FORMAT_ARFF || (!format && looks_like_arff(file->text.unread)))
        return arff_open(file);
    bool delimited = file->options.separator || file->options.header == YES;
    if (format == FORMAT_LIBSVM || (!format && !delimited && looks_like_libsvm(file->text.unread)))
        return libsvm_open(file);
    return csv_open(file);
}

ci_status table_next(table *file) {
    file->here.row++;
    return file->cells ? file->read_row(file) : CI_OK;
}

void table_close(table *file) {
    input_close(&file->text);
    arena_free(&file->memory);
}
