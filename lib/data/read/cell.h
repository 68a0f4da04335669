/* One value of a row, and what its text may mean. */
#ifndef CIMBAL_DATA_READ_CELL_H
#define CIMBAL_DATA_READ_CELL_H

#include "data/categories.h"
#include "data/read/numbers.h"

#include <math.h>

typedef struct cell {
    const char *text; /* without its quotes, and with no zero byte after it */
    uint32_t length;
    bool quoted;
    double number; /* NaN unless the text is a plain number */
} cell;

/* Which of the usual spellings are missing among words too. */
typedef enum usual_missing { ALL_USUAL, ONLY_EMPTY, ONLY_ARFF } usual_missing;

/* How a file writes its values. */
typedef struct notation {
    char mark; /* the decimal mark */
    bool mark_certain;
    category_index missing; /* the user's own spellings */
    usual_missing usual;
} notation;

/* The cell of a text that some other byte follows. */
static inline cell cell_of(const char *text, size_t length, char mark) {
    cell value = {.text = text, .length = (uint32_t)length};
    if (scan_number(text, mark, &value.number) != text + length)
        value.number = NAN;
    return value;
}

static inline bool is_no_break_space(const char *text) {
    return text[0] == '\xc2' && text[1] == '\xa0';
}

/* Without the blanks that quotes, or a spreadsheet's no-break spaces, have kept around it. */
static inline cell cell_trimmed(cell value) {
    const char *start = value.text, *end = start + value.length;
    while (start < end && (is_blank(*start) || (end - start > 1 && is_no_break_space(start))))
        start += is_blank(*start) ? 1 : 2;
    while (start < end && (is_blank(end[-1]) || (end - start > 1 && is_no_break_space(end - 2))))
        end -= is_blank(end[-1]) ? 1 : 2;
    value.text = start;
    value.length = (uint32_t)(end - start);
    return value;
}

/* Whether a value is missing in any column. */
bool is_missing(const notation *style, cell value);

/* Whether it is missing among numbers or dates, where "-" and "None" can be no category. */
bool is_placeholder(const notation *style, cell value);

/* Reads a trimmed cell as a number, which may have a unit. */
bool read_cell_quantity(const notation *style, cell value, quantity *amount);

/* Whether it is a number without a unit by either decimal mark. */
bool is_number_somewhere(cell value);
bool is_infinity(cell value);

/* The length of the longest start of `text` that is UTF-8 with no zero byte. */
size_t valid_text_length(const char *text, size_t length);

/* A short, printable start of a text, for a message. */
typedef struct excerpt {
    char text[72];
} excerpt;

excerpt excerpt_of(const char *text, size_t length);

/* A column as an option's value that a shell takes too: its name, in quotes if need be, or else the
 * number of its field. */
excerpt column_reference(const char *name, size_t index);

/* The first few of some names, in quotes. Starts zeroed. */
typedef struct excerpt_list {
    char text[320];
    size_t count, length;
} excerpt_list;

void excerpt_list_add(excerpt_list *list, const char *name);

#define SHOW_CELL(value) (excerpt_of((value).text, (value).length).text)
#define SHOW(name) (excerpt_of(name, strlen(name)).text)

#endif
