/* Growing classification trees (CART: Breiman, Friedman, Olshen and Stone, 1984) on ranks. */
#ifndef CIMBAL_NUMERIC_TREES_GROW_H
#define CIMBAL_NUMERIC_TREES_GROW_H

#include "numeric/trees/choose.h"
#include "numeric/trees/sample.h"
#include "numeric/trees/tree.h"

/* Memory for growing one tree after another, on one thread. */
typedef struct grower grower;

/* Makes a grower in scratch memory, for samples of at most `capacity` distinct rows. */
ci_status grower_new(ci_call *call, const ci_rows *rows, const ranked_column *columns,
                     const tree_rules *rules, size_t capacity, grower **made);

/* Promises that every tree will have the same sample, so that a node's best cut in a column can be
 * remembered from one tree to the next. The trees come out the same. */
ci_status grower_remember_cuts(grower *self);

/* Grows a tree of leaf_width(classes) numbers a leaf, which lasts until the next is grown. */
ci_status grow_tree(grower *self, const tree_sample *sample, rng *stream, const tree **grown);

#endif
