/* The first rows of a delimited file, and what they tell about the rest. */
#ifndef CIMBAL_DATA_READ_SAMPLE_H
#define CIMBAL_DATA_READ_SAMPLE_H

#include "data/read/table.h"

enum { SAMPLE_ROWS = 400 };

typedef struct sample {
    size_t count; /* of rows that are not empty */
    record *rows;
    window *starts;
    cell *cells;
    size_t capacity;     /* of `cells` */
    size_t width;        /* the commonest count of cells */
    size_t fewest_cells; /* without the columns at the end that are empty throughout */
    size_t regular_rows; /* that have `width` cells */
    bool too_wide;       /* even the first row does not fit */
} sample;

/* Settles the separator, and samples the window with it. The window stays where it is. */
ci_status sample_take(table *file, sample *rows);

typedef enum shape { SHAPE_BLANK, SHAPE_VALUE /* a number or a date */, SHAPE_WORD } shape;
shape shape_of(const notation *style, cell value);

typedef struct heading {
    size_t first; /* the row after any titles */
    bool is_header;
    bool lacks_first_name; /* as R writes a table with row names */
} heading;

ci_status find_heading(const table *file, const sample *rows, heading *top);

/* Settles the decimal mark, from row `first` on. */
ci_status choose_decimal_mark(table *file, const sample *rows, size_t first);

#endif
