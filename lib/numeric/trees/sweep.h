/* Passing many rows through a small tree at once: every row meets every split, in vector lanes. */
#ifndef CIMBAL_NUMERIC_TREES_SWEEP_H
#define CIMBAL_NUMERIC_TREES_SWEEP_H

#include "base/cpu.h"
#include "numeric/trees/slack.h"

#include <stddef.h>
#include <stdint.h>

/* A row's place is one word: the mark of the split that it has come to, or else what its leaf
 * holds. Marks are the bits of NaNs, which no leaf holds. */
enum { ROOT_MARK = 0x7fc00000 };

/* A tile holds the keys of this many rows, column by column. */
enum { TILE_ROWS = 2 * SLACK };

typedef struct swept_split {
    uint32_t column, key, mark, left, right;
} swept_split;

/* Arrays by row are padded to a multiple of SLACK. */
typedef struct sweep_kernels {
    size_t lanes;

    /* Takes a tile's rows from the root to their leaves. Each split is listed before its children.
     */
    void (*sweep)(const swept_split *splits, size_t count, const uint32_t *tile, size_t rows,
                  uint32_t *places);

    /* Adds each row's word, as a float, to its total. */
    void (*add_values)(const uint32_t *places, size_t rows, double *totals);
} sweep_kernels;

SIMD_DECLARE(sweep_kernels, tree_sweeps);

#endif
