/* Rows of output, as CSV with a header or as one JSON object a line. */
#ifndef CIMBAL_IO_RECORDS_H
#define CIMBAL_IO_RECORDS_H

#include "io/json.h"

/* Set the first three, and zero the rest. Name every column, then give the cells row by row. */
typedef struct records {
    FILE *out;
    bool json;
    bool verbatim; /* leave alone text that a spreadsheet would run as a formula */

    char **names;
    size_t columns, at;
    json_object *row;
    size_t defused; /* cells that were given an apostrophe */
} records;

/* Of two equal names, the earlier gets an underscore after it. */
void records_add_column(records *rows, const char *name);
void records_begin(records *rows);

/* NULL and NaN are missing values. */
void records_text(records *rows, const char *text);
void records_number(records *rows, double value);

/* Notes any cells that were changed, and frees the names. */
void records_end(records *rows);

#endif
