/* Weka's ARFF, dense and sparse, and KEEL's dialect of it, which adds ranges, @inputs and @outputs.
 */
#include "base/sizes.h"
#include "data/read/dates.h"
#include "data/read/table.h"

#include <math.h>
#include <string.h>

static char *skip_blanks(char *at) {
    while (is_blank(*at))
        at++;
    return at;
}

static bool ends_line(char c) { return c == '\0' || c == '%'; }

bool looks_like_arff(window text) {
    char *at = skip_blanks(text.at);
    while ((*at == '%' || is_line_end(*at)) && text.at < text.end) {
        if (!window_pass(&text, find_line_end(at)))
            return *at == '%';
        at = skip_blanks(text.at);
    }
    return spells(at, strlen("@relation"), "@relation") ||
           spells(at, strlen("@attribute"), "@attribute");
}

/* Unescapes in place. Returns what follows the closing quote, or NULL if there is none. */
static char *unquote(char *quote, cell *value) {
    char *to = quote + 1, *from = to;
    for (; *from != *quote; from++, to++) {
        bool escaped = *from == '\\';
        from += escaped;
        if (!*from)
            return NULL;
        *to = *from;
        if (escaped && strchr("nrt", *from))
            *to = (char)(*from == 'n' ? '\n' : *from == 'r' ? '\r' : '\t');
    }
    *to = *quote;
    *value = cell_of(quote + 1, (size_t)(to - quote - 1), '.');
    return from + 1;
}

/* Takes a quoted value, or a bare one up to any of `stops`, and the blanks around it. */
static ci_status take_value(const table *file, char **at, const char *stops, cell *value) {
    char *start = skip_blanks(*at), *end;
    if (*start == '\'' || *start == '"') {
        end = unquote(start, value);
        if (!end)
            return FAIL(CI_ERROR_DATA, "line %zu opens a quote that never closes", file->here.line);
    } else {
        end = start + strcspn(start, stops);
        size_t length = (size_t)(end - start);
        while (length && is_blank(start[length - 1]))
            length--;
        *value = cell_of(start, length, '.');
    }
    *at = skip_blanks(end);
    return CI_OK;
}

static ci_status take_text(table *file, char **at, const char *stops, const char **text) {
    cell value;
    CI_TRY(take_value(file, at, stops, &value));
    value = cell_trimmed(value);
    *text = arena_slice(&file->memory, value.text, value.length);
    return *text ? CI_OK : CI_ERROR_MEMORY;
}

static bool take_mark(char **at, char mark) {
    bool found = **at == mark;
    if (found)
        *at = skip_blanks(*at + 1);
    return found;
}

/* Takes values up to a closing brace or the end of the line. */
static ci_status take_list(table *file, char **at, text_list *list) {
    while (!ends_line(**at) && **at != '}') {
        CI_TRY(arena_reserve(&file->memory, &list->items, &list->capacity, list->count + 1,
                             sizeof *list->items));
        CI_TRY(take_text(file, at, ",}", &list->items[list->count++]));
        take_mark(at, ',');
    }
    return CI_OK;
}

/* The next line that holds more than a comment, or NULL. */
static ci_status next_line(table *file, char **line) {
    do {
        file->here.line = file->text.unread.line;
        CI_TRY(input_line(&file->text, line));
    } while (*line && ends_line(*(*line = skip_blanks(*line))));
    return CI_OK;
}

/* ---- Rows ---- */

static ci_status read_dense(table *file, char *at) {
    const char *stops = strchr(at, ',') || file->width == 1 ? ",%" : " \t%";
    size_t count = 0;
    do {
        if (*at == '{')
            return FAIL_AT(file->here, NULL,
                           "ARFF's instance weights are not supported: make "
                           "them an attribute, and name it in weight=");
        CI_TRY(take_value(file, &at, stops, &file->cells[smaller(count++, file->width)]));
    } while (take_mark(&at, ',') ? count < file->width || !ends_line(*at) : !ends_line(*at));
    if (count != file->width)
        return FAIL_AT(file->here, NULL, "it has %zu values, but %zu attributes are declared",
                       count, file->width);
    return CI_OK;
}

/* {1 2.5, 4 yes}: what is left off is 0, or a nominal attribute's first category. */
static ci_status read_sparse(table *file, char *at) {
    file->sparse = true;
    for (size_t j = 0; j < file->width; j++) {
        const text_list *declared = &file->fields[j].declared;
        const char *zero = declared->count ? declared->items[0] : "0";
        file->cells[j] = cell_of(zero, strlen(zero), '.');
    }
    while (!take_mark(&at, '}')) {
        cell index;
        CI_TRY(take_value(file, &at, " \t,}", &index));
        if (!(index.number >= 0 && index.number < (double)file->width) ||
            index.number != floor(index.number))
            return FAIL_AT(file->here, NULL,
                           "expected an attribute's index below %zu, or \"}\", not \"%s\"",
                           file->width, SHOW_CELL(index));
        CI_TRY(take_value(file, &at, ",}", &file->cells[(size_t)index.number]));
        take_mark(&at, ',');
    }
    take_mark(&at, ',');
    if (*at == '{')
        return read_dense(file, at); /* which refuses an instance weight */
    return ends_line(*at) ? CI_OK : FAIL_AT(file->here, NULL, "\"%s\" follows the row", SHOW(at));
}

static ci_status read_row(table *file) {
    char *at;
    CI_TRY(next_line(file, &at));
    if (!at) {
        file->cells = NULL;
        return CI_OK;
    }
    CI_TRY(take_mark(&at, '{') ? read_sparse(file, at) : read_dense(file, at));
    for (size_t j = 0; j < file->width; j++) {
        const field *item = &file->fields[j];
        cell *value = &file->cells[j];
        if (!item->date_pattern || is_missing(&file->style, *value))
            continue;
        value->number = read_patterned_date(value->text, value->length, item->date_pattern);
        if (isnan(value->number))
            return FAIL_AT(file->here, item->name, "\"%s\" is not a date of the form %s",
                           SHOW_CELL(*value), SHOW(item->date_pattern));
    }
    return CI_OK;
}

/* ---- Declarations ---- */

static bool is_keyword(cell value, const char *word) {
    return spells(value.text, value.length, word);
}

static ci_status declare_date(table *file, char *at, field *item) {
    item->kind = KIND_DATE;
    CI_TRY(take_text(file, &at, "%", &item->date_pattern));
    if (!*item->date_pattern)
        item->date_pattern = "yyyy-MM-dd'T'HH:mm:ss";
    char letter = unknown_pattern_letter(item->date_pattern);
    if (letter)
        return FAIL(CI_ERROR_DATA,
                    "line %zu: the letter %c of the date format \"%s\" is not supported",
                    file->here.line, letter, SHOW(item->date_pattern));
    return CI_OK;
}

static ci_status declare_attribute(table *file, char *at, field *item) {
    *item = (field){0};
    CI_TRY(take_text(file, &at, " \t{", &item->name));
    if (take_mark(&at, '{')) {
        item->kind = KIND_NOMINAL;
        CI_TRY(take_list(file, &at, &item->declared));
        return *at == '}'
                   ? CI_OK
                   : FAIL(CI_ERROR_DATA, "line %zu: the categories of \"%s\" lack their \"}\"",
                          file->here.line, SHOW(item->name));
    }
    cell type;
    CI_TRY(take_value(file, &at, " \t[%", &type));
    if (is_keyword(type, "date"))
        return declare_date(file, at, item);
    if (is_keyword(type, "numeric") || is_keyword(type, "real") || is_keyword(type, "integer"))
        item->kind = KIND_NUMERIC;
    else if (is_keyword(type, "string"))
        item->has_words = true;
    else
        return FAIL(CI_ERROR_DATA,
                    "line %zu: attribute \"%s\" has the type \"%s\", which is not supported: the "
                    "types are numeric, real, integer, string, date and {categories}",
                    file->here.line, SHOW(item->name),
                    is_keyword(type, "relational") ? "relational" : SHOW_CELL(type));
    return CI_OK;
}

static ci_status read_declarations(table *file, text_list *inputs, text_list *outputs) {
    for (size_t capacity = 0; file->width <= MAX_FIELDS;) {
        char *at;
        cell keyword;
        CI_TRY(next_line(file, &at));
        if (!at)
            return FAIL(CI_ERROR_DATA, "the declarations are not followed by @data");
        CI_TRY(take_value(file, &at, " \t%", &keyword));
        if (is_keyword(keyword, "@data"))
            break;
        if (is_keyword(keyword, "@attribute")) {
            CI_TRY(arena_reserve(&file->memory, &file->fields, &capacity, file->width + 1,
                                 sizeof(field)));
            CI_TRY(declare_attribute(file, at, &file->fields[file->width++]));
        } else if (is_keyword(keyword, "@inputs") || is_keyword(keyword, "@input")) {
            CI_TRY(take_list(file, &at, inputs));
        } else if (is_keyword(keyword, "@outputs") || is_keyword(keyword, "@output")) {
            CI_TRY(take_list(file, &at, outputs));
        } else if (!is_keyword(keyword, "@relation")) {
            return FAIL(CI_ERROR_DATA, "line %zu: expected @attribute or @data, not \"%s\"",
                        file->here.line, SHOW_CELL(keyword));
        }
    }
    return file->width ? CI_OK : FAIL(CI_ERROR_DATA, "no @attribute comes before @data");
}

/* Marks the listed fields as used, and leaves the last one's index in `found`. */
static ci_status use_listed(table *file, const text_list *names, size_t *found) {
    for (size_t i = 0; i < names->count; i++) {
        *found = table_find(file, names->items[i]);
        if (*found == NOT_FOUND)
            return FAIL(CI_ERROR_DATA, "@inputs or @outputs lists \"%s\", which is no attribute",
                        SHOW(names->items[i]));
        file->fields[*found].unused = false;
    }
    return CI_OK;
}

ci_status arff_open(table *file) {
    text_list inputs = {0}, outputs = {0};
    CI_TRY(read_declarations(file, &inputs, &outputs));
    CI_TRY(table_set_width(file, file->width));
    CI_TRY(table_index_names(file));
    file->named = true;
    file->style.usual = ONLY_ARFF;
    file->read_row = read_row;
    for (size_t j = 0; j < file->width; j++)
        file->fields[j].unused = inputs.count > 0;
    CI_TRY(use_listed(file, &inputs, &file->target));
    file->target = file->width - 1;
    for (size_t j = 0; j < file->width; j++)
        file->target = file->fields[j].unused ? j : file->target;
    if (outputs.count > 1 && !file->options.target && !file->model)
        return FAIL(CI_ERROR_DATA,
                    "@outputs lists %zu attributes: choose one with target=", outputs.count);
    return outputs.count == 1 ? use_listed(file, &outputs, &file->target) : CI_OK;
}
