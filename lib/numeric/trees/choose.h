/* Choosing the column and threshold at which a node of a classification tree splits. */
#ifndef CIMBAL_NUMERIC_TREES_CHOOSE_H
#define CIMBAL_NUMERIC_TREES_CHOOSE_H

#include "base/rng.h"
#include "numeric/trees/cut.h"
#include "numeric/trees/ranks.h"

typedef struct tree_rules {
    bool entropy;               /* in place of Gini impurity */
    bool random_cuts;           /* one random threshold a column, in place of the best */
    size_t max_features;        /* columns tried at each node */
    size_t max_depth;           /* 0 for no limit */
    size_t min_split, min_leaf; /* in distinct rows */
} tree_rules;

typedef struct split {
    cut at; /* its gain is -infinity if the node cannot be split */
    uint32_t column;
    float threshold;
    bool gathered; /* whether the cutter holds the column's ranks */
} split;

typedef struct chooser {
    ci_call *call;
    const ci_rows *data;
    const ranked_column *columns;
    const cut_kernels *kernels;
    tree_rules rules;
    cutter node;
    uint32_t *best_ranks; /* the node's ranks in the best column so far */
    uint32_t *column_order;
    float *low, *high, *thresholds; /* per column, for random cuts */
    struct memo *memos;             /* or NULL */
    size_t memo_mask, memo_rows;
    rng stream;
    uint64_t work; /* not yet reported */
} chooser;

/* Sets up in scratch memory, for nodes of up to `room` rows, slack included. */
ci_status chooser_init(ci_call *call, const ci_rows *data, const ranked_column *columns,
                       const tree_rules *rules, size_t room, chooser *self);

/* From now on, nodes with the same path must hold the same rows and weights. */
ci_status chooser_remember(chooser *self);

/* Starts a tree, whose choices then depend on the seed alone. */
void chooser_reseed(chooser *self, uint64_t seed);

/* Finds a split of self->node. `path` is a digest of the cuts above it, and is not 0. */
ci_status choose_split(chooser *self, uint64_t path, split *chosen);

/* Divides the node's rows, and settles the split's threshold. */
division apply_split(chooser *self, split *chosen);

ci_status chooser_report_work(chooser *self);

#endif
