/* Growing classification trees (CART: Breiman, Friedman, Olshen and Stone, 1984) on ranks. */
#ifndef CIMBAL_NUMERIC_TREES_GROW_H
#define CIMBAL_NUMERIC_TREES_GROW_H

#include "base/rng.h"
#include "numeric/trees/ranks.h"
#include "numeric/trees/tree.h"

typedef struct tree_rules {
    bool entropy;               /* in place of Gini impurity */
    bool random_cuts;           /* one random threshold a column, in place of the best */
    size_t max_features;        /* columns tried at each node */
    size_t max_depth;           /* 0 for no limit */
    size_t min_split, min_leaf; /* in distinct rows */
} tree_rules;

/* What one tree learns from. A row's weight is the product of the three; any may be NULL for 1. */
typedef struct tree_sample {
    const uint32_t *copies;   /* per row, in the order of rows->members, class after class */
    const float *row_weights; /* per row */
    const double *class_weights;
    bool balance; /* gives each class the same total weight, whatever `class_weights` holds */
} tree_sample;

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
