/* A copy of some rows, laid out so that each vector lane works on a row of its own. */
#ifndef CIMBAL_NUMERIC_PANELS_H
#define CIMBAL_NUMERIC_PANELS_H

#include "base/sizes.h"

#include <stdint.h>

enum { PANEL_ROWS = 32 };

/* A panel holds PANEL_ROWS rows column by column, then their squared lengths as one more column.
 * Rows of zeros fill the last panel. */
typedef struct panels {
    size_t count;
    size_t columns;
    float *values;
} panels;

static inline size_t panels_padded(size_t count) { return round_up(count, PANEL_ROWS); }

/* How many floats `values` holds. */
static inline size_t panels_size(size_t count, size_t columns) {
    return panels_padded(count) * (columns + 1);
}

/* The panel that starts at `row`, which is a multiple of PANEL_ROWS. */
static inline float *panel_at(const panels *of, size_t row) {
    return of->values + row * (of->columns + 1);
}

/* Up to `count` rows from `first`, which is a multiple of PANEL_ROWS. */
static inline panels panels_slice(const panels *of, size_t first, size_t count) {
    return (panels){smaller(count, of->count - first), of->columns, panel_at(of, first)};
}

static inline float panels_squared_length(const panels *of, size_t row) {
    return panel_at(of, row - row % PANEL_ROWS)[of->columns * PANEL_ROWS + row % PANEL_ROWS];
}

/* Copies the rows of `x` that `index` lists, or the first `into->count` where it is NULL. */
void panels_fill(const panels *into, const float *x, const uint32_t *index);

#endif
