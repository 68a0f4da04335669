#include "data/read/split.h"

#include "base/sizes.h"

#include <math.h>

enum { ENDS_CELL = 1, PADS_CELL = 2 };

dialect dialect_of(char separator, char mark) {
    dialect form = {.separator = separator, .mark = mark};
    if (mark == separator)
        form.mark = '\xff'; /* in no UTF-8 text; a quoted "1,5" is left to read_quantity */
    form.classes[' '] = form.classes['\t'] = separator == ' ' ? ENDS_CELL | PADS_CELL : PADS_CELL;
    form.classes['\n'] = form.classes['\r'] = ENDS_CELL;
    if (separator != ' ')
        form.classes[(unsigned char)separator] = ENDS_CELL;
    return form;
}

static bool is_in(const dialect *form, char c, unsigned class) {
    return form->classes[(unsigned char)c] & class;
}

static const char *skip_padding(const dialect *form, const char *at) {
    while (is_in(form, *at, PADS_CELL))
        at++;
    return at;
}

static const char *take_bare(const dialect *form, const char *start, cell *value) {
    const char *stop = start;
    while (!is_in(form, *stop, ENDS_CELL))
        stop++;
    const char *end = stop;
    while (end > start && is_blank(end[-1]))
        end--;
    bool in_apostrophes = end - start >= 2 && *start == '\'' && end[-1] == '\'';
    size_t length = (size_t)(end - start);
    if (in_apostrophes)
        *value = cell_of(start + 1, length - 2, form->mark);
    else if (end < stop)
        *value = cell_of(start, length, form->mark);
    else
        *value = (cell){.text = start, .length = (uint32_t)length, .number = NAN};
    return stop;
}

/* Returns what follows the closing quote, or NULL if the window has none. */
static const char *take_quoted(const dialect *form, const char *quote, window *text, record *row,
                               cell *value) {
    for (const char *at = quote + 1; at < text->end; at++) {
        if (*at != '"') {
            text->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
        } else if (at[1] == '"') {
            row->has_doubled_quotes = true;
            at++;
        } else {
            *value = cell_of(quote + 1, (size_t)(at - quote - 1), form->mark);
            value->quoted = true;
            return at + 1;
        }
    }
    return NULL;
}

split_outcome split_record(window *text, const dialect *form, size_t capacity, record *row) {
    window moved = *text;
    const char *at = text->at;
    const char mark = form->mark;
    const bool runs = form->separator == ' ';
    cell *const cells = row->cells;
    size_t count = 0, used = 0;
    row->has_doubled_quotes = false;
    for (;; at++) {
        at = skip_padding(form, at);
        if (runs && count && is_line_end(*at))
            break;
        cell *value = &cells[smaller(count++, capacity)];
        const char *stop = scan_number(at, mark, &value->number);
        if (stop && is_in(form, *stop, ENDS_CELL)) {
            value->text = at;
            value->length = (uint32_t)(stop - at);
            value->quoted = false;
        } else if (*at != '"') {
            stop = take_bare(form, at, value);
        } else {
            stop = take_quoted(form, at, &moved, row, value);
            if (!stop)
                return text->last ? SPLIT_OPEN_QUOTE : SPLIT_NEEDS_MORE;
            stop = runs ? stop : skip_padding(form, stop);
            if (!is_in(form, *stop, ENDS_CELL))
                return SPLIT_AFTER_QUOTE;
        }
        used = value->length ? count : used;
        at = stop;
        if (is_line_end(*at))
            break;
    }
    if (!window_pass(&moved, text->at + (at - text->at)))
        return SPLIT_NEEDS_MORE;
    row->count = count;
    row->used = used;
    *text = moved;
    return SPLIT_DONE;
}

void undouble_quotes(cell *cells, size_t count) {
    for (cell *value = cells; value < cells + count; value++) {
        if (!value->quoted)
            continue;
        char *to = (char *)value->text;
        for (size_t i = 0; i < value->length; i += to[-1] == '"' ? 2 : 1)
            *to++ = value->text[i];
        value->length = (uint32_t)(to - value->text);
    }
}
