/* Points arranged for vector code to search.
 *
 * They lie in blocks of 16, column by column, so that each lane measures a point of its own. A tree
 * puts them in k-d order, so that a block's points are close together. Level 1 holds each block's
 * bounding box, again in blocks of 16, level 2 bounds those, and so on. The tree's shape follows
 * from the count alone.
 */
#ifndef CIMBAL_NUMERIC_POINT_INDEX_H
#define CIMBAL_NUMERIC_POINT_INDEX_H

#include "base/sizes.h"
#include "numeric/transpose.h"

#include <cimbal/plugin.h>

enum {
    BLOCK = 16,
    SPAN = 2 * BLOCK, /* arrays of blocks are padded to a multiple of this many slots */
    MAX_LEVELS = 9
};

/* Where the first column of a slot lies in an array of blocks. The next is BLOCK further on. */
static inline size_t slot_offset(size_t slot, size_t columns) {
    return slot / BLOCK * BLOCK * columns + slot % BLOCK;
}

static inline void slot_write(float *blocks, size_t slot, size_t columns, const float *point) {
    float *to = blocks + slot_offset(slot, columns);
    for (size_t j = 0; j < columns; j++)
        to[j * BLOCK] = point[j];
}

static inline void slot_read(const float *blocks, size_t slot, size_t columns, float *point) {
    const float *from = blocks + slot_offset(slot, columns);
    for (size_t j = 0; j < columns; j++)
        point[j] = from[j * BLOCK];
}

typedef struct index_level {
    size_t count;
    float *low, *high; /* the corners of each box; on level 0 both are the points */
    uint32_t *first;   /* the earliest row in each box */
} index_level;

typedef struct point_index {
    const float *x; /* the matrix that the points are rows of, which must outlive the index */
    size_t columns;
    size_t top; /* the level that fits in one block; 0 if there is no tree */
    index_level levels[MAX_LEVELS];

    /* nearest_tune() sets these. */
    bool walks;              /* the tree prunes enough to be the fastest route */
    struct point_grid *grid; /* see point_grid.h */
} point_index;

/* Writes the places in the list, from 0 to listed.count - 1, in k-d order. */
ci_status point_order(ci_call *call, const float *x, size_t columns, row_list listed,
                      uint32_t *places);

/* Indexes at least one row. */
ci_status point_index_build(ci_call *call, const float *x, size_t columns, row_list among,
                            bool tree, ci_memory memory, point_index *index);

/* Gives back the memory of an index that was built in CI_SCRATCH. */
void point_index_release(ci_call *call, point_index *index);

#endif
