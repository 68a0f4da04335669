/* A table of text, for a terminal or for the report. */
#ifndef CIMBAL_IO_TABLE_H
#define CIMBAL_IO_TABLE_H

#include "io/text.h"

/* Set `columns` and zero the rest. */
typedef struct table {
    size_t columns;
    const char *alignment; /* 'l' or 'r' per column; the last letter goes on for the rest */
    char **cells;          /* row by row */
    size_t count, capacity;
} table;

CI_PRINTF(2, 3) void table_add(table *grid, const char *format, ...);
void table_add_text(table *grid, const char *text);
void table_add_score(table *grid, double score);
bool table_is_right_aligned(const table *grid, size_t column);
void table_free(table *grid);

/* Prints it in aligned columns on standard output, and frees it. */
void table_print(table *grid, int indent);

#endif
