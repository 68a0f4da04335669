#include "numeric/trees/tree.h"

#include "base/sizes.h"

#include <math.h>
#include <string.h>

enum {
    WALKERS = 8,            /* paths followed at once, so that their loads overlap */
    BLOCK_VALUES = 1 << 15, /* of the rows that stay in the cache while every tree sees them */
    WORK_PER_PATH = 8,
    NODE_WORDS = 4,
    MAX_TREES = 1 << 24
};

_Static_assert(sizeof(tree_node) == NODE_WORDS * sizeof(uint32_t), "nodes are stored as words");

ci_status keep_tree(ci_call *call, const tree *grown, size_t width, tree *kept) {
    size_t node_bytes = grown->node_count * sizeof *grown->nodes;
    size_t mixture_bytes = grown->mixture_count * width * sizeof *grown->mixtures;
    *kept = *grown;
    kept->nodes = ci_keep(call, node_bytes + mixture_bytes, 1);
    if (!kept->nodes)
        return CI_ERROR_MEMORY;
    kept->mixtures = (float *)(kept->nodes + kept->node_count);
    memcpy(kept->nodes, grown->nodes, node_bytes);
    if (mixture_bytes)
        memcpy(kept->mixtures, grown->mixtures, mixture_bytes);
    return CI_OK;
}

/* Some rows at a time, as keys. */
typedef struct row_block {
    size_t capacity, count, columns;
    int32_t *keys;
} row_block;

static ci_status block_new(ci_call *call, size_t rows, size_t columns, row_block *block) {
    size_t capacity = smaller(rows, round_up(divide_up(BLOCK_VALUES, columns), WALKERS));
    *block = (row_block){capacity, 0, columns,
                         ci_scratch_unset(call, capacity, columns * sizeof(int32_t))};
    return block->keys ? CI_OK : CI_ERROR_MEMORY;
}

static void block_load(row_block *block, const float *x, size_t first, size_t rows) {
    block->count = smaller(block->capacity, rows - first);
    x += first * block->columns;
    for (size_t i = 0, end = block->count * block->columns; i < end; i++)
        block->keys[i] = (int32_t)key_of(x[i]);
}

/* Takes every walker from its node to a leaf, with no branch that depends on one path. */
static inline void descend(const tree_node *at[WALKERS], const int32_t *const row[WALKERS]) {
    for (uint32_t splits = 1; splits;) {
        splits = 0;
#pragma GCC unroll 8
        for (size_t w = 0; w < WALKERS; w++) {
            const tree_node *node = at[w];
            at[w] = node + ((size_t)node->skip + (row[w][node->column] > node->key));
            splits |= at[w]->skip;
        }
    }
}

/* Walks WALKERS rows of a block through one tree; past the end, the last row again. */
static inline void walk_rows(const tree *one, const row_block *block, size_t first,
                             const tree_node *at[WALKERS]) {
    const int32_t *row[WALKERS];
    for (size_t w = 0; w < WALKERS; w++) {
        at[w] = one->nodes;
        row[w] = block->keys + smaller(first + w, block->count - 1) * block->columns;
    }
    descend(at, row);
}

ci_status find_leaves(ci_call *call, const tree *one, const ci_rows *rows, uint32_t *leaves) {
    row_block block;
    CI_TRY(block_new(call, rows->count, rows->columns, &block));
    for (size_t first = 0; first < rows->count; first += block.count) {
        block_load(&block, rows->x, first, rows->count);
        for (size_t i = 0; i < block.count; i += WALKERS) {
            const tree_node *at[WALKERS];
            walk_rows(one, &block, i, at);
            for (size_t w = 0; w < smaller(WALKERS, block.count - i); w++)
                leaves[first + i + w] = (uint32_t)(at[w] - one->nodes);
        }
    }
    ci_release(call, block.keys);
    return ci_work(call, rows->count * (WORK_PER_PATH + rows->columns / 4));
}

static inline void add_leaf(const tree *one, const tree_node *leaf, size_t width, double *sums) {
    if (width == 1)
        *sums += leaf->value;
    else if (leaf->outcome < width)
        sums[leaf->outcome] += 1;
    else
        for (size_t c = 0; c < width; c++)
            sums[c] += one->mixtures[(leaf->outcome - width) * width + c];
}

static void add_for_block(const tree *one, size_t width, const row_block *block, double *sums,
                          size_t stride) {
    for (size_t i = 0; i < block->count; i += WALKERS) {
        const tree_node *at[WALKERS];
        walk_rows(one, block, i, at);
        for (size_t w = 0; w < smaller(WALKERS, block->count - i); w++)
            add_leaf(one, at[w], width, sums + (i + w) * stride);
    }
}

/* A row with too few others to walk beside goes through several trees at once. */
static void add_for_one_row(const tree_list *list, size_t width, const int32_t *keys,
                            double *sums) {
    for (size_t first = 0; first < list->count; first += WALKERS) {
        const tree_node *at[WALKERS];
        const int32_t *row[WALKERS];
        for (size_t w = 0; w < WALKERS; w++) {
            at[w] = list->trees[smaller(first + w, list->count - 1)].nodes;
            row[w] = keys;
        }
        descend(at, row);
        for (size_t w = 0; w < smaller(WALKERS, list->count - first); w++)
            add_leaf(&list->trees[first + w], at[w], width, sums);
    }
}

ci_status add_leaves(ci_call *call, const tree_list *list, size_t width, const float *x,
                     size_t rows, double *sums, size_t stride) {
    row_block block;
    CI_TRY(block_new(call, rows, call->columns, &block));
    for (size_t first = 0; first < rows; first += block.count) {
        block_load(&block, x, first, rows);
        if (block.count < WALKERS)
            for (size_t i = 0; i < block.count; i++)
                add_for_one_row(list, width, block.keys + i * block.columns,
                                sums + (first + i) * stride);
        else
            for (size_t t = 0; t < list->count; t++)
                add_for_block(&list->trees[t], width, &block, sums + first * stride, stride);
        CI_TRY(ci_work(call, WORK_PER_PATH * block.count * list->count));
    }
    ci_release(call, block.keys);
    return CI_OK;
}

/* Children come after their parent, so every walk ends. */
static bool nodes_are_sound(const tree *one, size_t columns, size_t width, float low, float high) {
    for (size_t i = 0; i < one->node_count; i++) {
        const tree_node *node = &one->nodes[i];
        bool sound = node->skip  ? node->skip < one->node_count - i - 1
                     : width > 1 ? node->outcome < width + one->mixture_count
                                 : node->value >= low && node->value <= high;
        if (!sound || (!node->skip && node->key != INT32_MAX) || node->column >= columns)
            return false;
    }
    return one->node_count > 0;
}

static bool mixtures_are_sound(const tree *one, size_t width) {
    for (size_t m = 0; m < one->mixture_count; m++) {
        double sum = 0;
        for (size_t c = 0; c < width; c++) {
            float share = one->mixtures[m * width + c];
            sum += share >= 0 ? share : NAN;
        }
        if (!(fabs(sum - 1) < 1e-5))
            return false;
    }
    return true;
}

static ci_status store_tree(ci_call *call, tree *one, size_t width, float low, float high) {
    CI_TRY(ci_store_size(call, &one->node_count, UINT32_MAX / NODE_WORDS));
    CI_TRY(ci_store_array(call, &one->nodes, NODE_WORDS * one->node_count, sizeof(uint32_t)));
    if (width > 1) {
        CI_TRY(ci_store_size(call, &one->mixture_count, one->node_count));
        CI_TRY(ci_store_array(call, &one->mixtures, one->mixture_count * width, sizeof(float)));
    }
    if (ci_loading(call) &&
        !(nodes_are_sound(one, call->columns, width, low, high) && mixtures_are_sound(one, width)))
        return ci_fail(call, CI_ERROR_FORMAT, "a saved tree is damaged");
    return CI_OK;
}

ci_status store_trees(ci_call *call, tree_list *list, size_t width, float low, float high) {
    CI_TRY(ci_store_size(call, &list->count, MAX_TREES));
    /* The list grows as trees arrive, so that a false count cannot claim memory. */
    for (size_t t = 0, room = 0; t < list->count; t++) {
        if (ci_loading(call) && t == room) {
            room = smaller(list->count, 4 * room + 256);
            tree *wider = ci_keep(call, room, sizeof *wider);
            if (!wider)
                return CI_ERROR_MEMORY;
            if (t > 0)
                memcpy(wider, list->trees, t * sizeof *wider);
            list->trees = wider;
        }
        CI_TRY(store_tree(call, &list->trees[t], width, low, high));
    }
    return CI_OK;
}
