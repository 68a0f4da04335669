/* Trying one cut in every column of a node at once. Each lane has a column of its own. */
#ifndef CIMBAL_NUMERIC_TREES_ROW_CUTS_H
#define CIMBAL_NUMERIC_TREES_ROW_CUTS_H

#include "numeric/trees/cut.h"

/* `x` is the whole table, row by row. Arrays by column are padded to a multiple of SLACK. */
typedef struct row_cut_kernels {
    /* Writes each column's least and greatest value in the node. */
    void (*find_spans)(const cutter *node, const float *x, size_t columns, float *low, float *high);

    /* Makes each column a candidate, with the rows up to its threshold on the left. */
    void (*sum_left)(const cutter *node, const float *x, size_t columns, const float *thresholds);
} row_cut_kernels;

SIMD_DECLARE(row_cut_kernels, row_cuts);

#endif
