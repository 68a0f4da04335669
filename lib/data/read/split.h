/* Splits delimited text into records of cells, after RFC 4180. */
#ifndef CIMBAL_DATA_READ_SPLIT_H
#define CIMBAL_DATA_READ_SPLIT_H

#include "data/read/cell.h"
#include "data/read/input.h"

typedef struct dialect {
    char separator; /* a space stands for any run of blanks */
    char mark;
    unsigned char classes[256];
} dialect;

dialect dialect_of(char separator, char mark);

typedef struct record {
    cell *cells;
    size_t count;
    size_t used; /* up to the last cell that is not empty */
    bool has_doubled_quotes;
} record;

typedef enum split_outcome {
    SPLIT_DONE,
    SPLIT_NEEDS_MORE,
    SPLIT_OPEN_QUOTE,
    SPLIT_AFTER_QUOTE /* text follows a closing quote */
} split_outcome;

/* Fills the first `capacity` of `row->cells`, which has room for one more, and counts the rest.
 * The text is left as it is, and the window moves only when the record is done. */
split_outcome split_record(window *text, const dialect *form, size_t capacity, record *row);

/* Turns each "" of a quoted cell into ", in the window's own bytes. */
void undouble_quotes(cell *cells, size_t count);

#endif
