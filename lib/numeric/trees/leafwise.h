/* Regression trees for gradient boosting, grown best leaf first on histograms of derivatives. */
#ifndef CIMBAL_NUMERIC_TREES_LEAFWISE_H
#define CIMBAL_NUMERIC_TREES_LEAFWISE_H

#include "base/rng.h"
#include "numeric/trees/histogram.h"
#include "numeric/trees/tree.h"

/* Where curvature all but vanishes, a Newton step is far too long. Steps are cut to this. */
#define MAX_LEAF_VALUE 4.0

typedef struct leafwise_rules {
    size_t max_depth, max_leaves; /* 0 for no limit */
    size_t min_leaf;              /* rows */
    size_t max_features;          /* columns tried at each node */
    double l2, min_curvature;     /* in the units of the loss */
    double learning_rate;
} leafwise_rules;

/* What one tree learns from. The two spans are reordered. */
typedef struct leafwise_task {
    const derivatives *of_row;
    double unit;    /* the loss's units in one of the derivatives' */
    row_span used;  /* rows that shape the tree */
    row_span idle;  /* rows that do not */
    float *margins; /* per row: gets the value of its leaf added, used or idle */
} leafwise_task;

typedef struct leafwise leafwise;

/* Makes a grower in scratch memory. */
ci_status leafwise_new(ci_call *call, const binned_table *table, const leafwise_rules *rules,
                       leafwise **made);

/* Grows a tree of one number a leaf, which lasts until the next is grown. */
ci_status leafwise_grow(leafwise *self, const leafwise_task *task, rng *stream, const tree **grown);

#endif
