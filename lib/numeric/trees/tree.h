/* Fitted trees: their layout, and storing them. */
#ifndef CIMBAL_NUMERIC_TREES_TREE_H
#define CIMBAL_NUMERIC_TREES_TREE_H

#include "numeric/trees/keys.h"

#include <cimbal/plugin.h>

/* A split's children lie side by side, after it. A row goes right if the key of its value is above
 * the node's. A leaf has the highest key and a skip of 0, so a step from it goes nowhere. */
typedef struct tree_node {
    int32_t key;
    uint32_t column;
    uint32_t skip; /* from here to the left child */
    union {
        float value;      /* of a leaf, in a tree that gives one number */
        uint32_t outcome; /* of a leaf, in a tree that gives more: see `mixtures` */
    };
} tree_node;

typedef struct tree {
    size_t node_count;
    tree_node *nodes;
    /* In a tree of `width` numbers a leaf, an outcome below the width is all of that one class.
     * Any other is row outcome - width of this table of class shares. */
    size_t mixture_count;
    float *mixtures;
} tree;

typedef struct tree_list {
    size_t count;
    tree *trees;
} tree_list;

/* Numbers in a leaf of a classification tree. Two classes need only the share of the second. */
static inline size_t leaf_width(size_t classes) { return classes == 2 ? 1 : classes; }

static inline tree_node value_leaf(float value) { return (tree_node){INT32_MAX, .value = value}; }

static inline tree_node outcome_leaf(size_t outcome) {
    return (tree_node){INT32_MAX, .outcome = (uint32_t)outcome};
}

/* Turns a node into a split, and returns the index of its new left child. */
static inline uint32_t split_node(tree *growing, uint32_t node, uint32_t column, float threshold) {
    uint32_t left = (uint32_t)growing->node_count;
    growing->node_count += 2;
    growing->nodes[node] = (tree_node){(int32_t)key_of(threshold), column, .skip = left - node};
    return left;
}

/* Copies a tree from its grower's memory into the state's. */
ci_status keep_tree(ci_call *call, const tree *grown, size_t width, tree *kept);

/* Saves or loads trees. Loading refuses a leaf's number outside [low, high]. */
ci_status store_trees(ci_call *call, tree_list *list, size_t width, float low, float high);

#endif
