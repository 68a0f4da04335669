/* Finding the leaves that rows reach. */
#ifndef CIMBAL_NUMERIC_TREES_LEAVES_H
#define CIMBAL_NUMERIC_TREES_LEAVES_H

#include "numeric/trees/tree.h"

/* Adds up the leaves that each row of `x` reaches, tree by tree, into `width` sums a row. A row's
 * sums start `stride` after those of the row before. */
ci_status add_leaves(ci_call *call, const tree_list *list, size_t width, const float *x,
                     size_t rows, double *sums, size_t stride);

/* Writes the outcome of the leaf that each row reaches. */
ci_status find_outcomes(ci_call *call, const tree *one, const ci_rows *rows, uint32_t *outcomes);

#endif
