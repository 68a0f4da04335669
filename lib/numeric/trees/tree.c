#include "numeric/trees/tree.h"

#include "base/sizes.h"

#include <math.h>
#include <string.h>

enum {
    WALKERS = 8,       /* paths followed at once, so that their loads overlap */
    BLOCK_ROWS = 1024, /* rows that stay in the cache while every tree sees them */
    WORK_PER_PATH = 8,
    MAX_TREES = 1 << 24
};

_Static_assert(sizeof(tree_node) == 3 * sizeof(uint32_t), "nodes are stored as three words");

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

/* Takes every walker from its node to a leaf, with no branch that depends on one path. */
static inline void descend(const tree_node *at[WALKERS], const float *const row[WALKERS]) {
    for (uint32_t splits = 1; splits;) {
        splits = 0;
#pragma GCC unroll 8
        for (size_t w = 0; w < WALKERS; w++) {
            const tree_node *node = at[w];
            uint32_t right = row[w][node->column] > node->threshold;
            at[w] += node->skip + (right & (node->skip != 0));
            splits |= at[w]->skip;
        }
    }
}

void find_leaves(const tree *one, const float *x, size_t rows, size_t columns, uint32_t *leaves) {
    for (size_t first = 0; first < rows; first += WALKERS) {
        const tree_node *at[WALKERS];
        const float *row[WALKERS];
        for (size_t w = 0; w < WALKERS; w++) {
            at[w] = one->nodes;
            row[w] = x + smaller(first + w, rows - 1) * columns;
        }
        descend(at, row);
        for (size_t w = 0; w < WALKERS; w++)
            leaves[smaller(first + w, rows - 1)] = (uint32_t)(at[w] - one->nodes);
    }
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

/* One row has no others to walk beside, so it walks several trees at once. */
static void add_for_one_row(const tree_list *list, size_t width, const float *x, double *sums) {
    for (size_t first = 0; first < list->count; first += WALKERS) {
        const tree_node *at[WALKERS];
        const float *row[WALKERS];
        for (size_t w = 0; w < WALKERS; w++) {
            at[w] = list->trees[smaller(first + w, list->count - 1)].nodes;
            row[w] = x;
        }
        descend(at, row);
        for (size_t w = 0; w < WALKERS && first + w < list->count; w++)
            add_leaf(&list->trees[first + w], at[w], width, sums);
    }
}

ci_status add_leaves(ci_call *call, const tree_list *list, size_t width, const float *x,
                     size_t rows, double *sums, size_t stride) {
    if (rows < WALKERS / 2) {
        for (size_t i = 0; i < rows; i++)
            add_for_one_row(list, width, x + i * call->columns, sums + i * stride);
        return ci_work(call, WORK_PER_PATH * rows * list->count);
    }
    uint32_t leaves[BLOCK_ROWS];
    for (size_t first = 0; first < rows; first += BLOCK_ROWS) {
        size_t count = smaller(BLOCK_ROWS, rows - first);
        for (const tree *one = list->trees; one < list->trees + list->count; one++) {
            find_leaves(one, x + first * call->columns, count, call->columns, leaves);
            for (size_t i = 0; i < count; i++)
                add_leaf(one, &one->nodes[leaves[i]], width, sums + (first + i) * stride);
        }
        CI_TRY(ci_work(call, WORK_PER_PATH * count * list->count));
    }
    return CI_OK;
}

/* Children come after their parent, so every walk ends. */
static bool nodes_are_sound(const tree *one, size_t columns, size_t width, float low, float high) {
    for (size_t i = 0; i < one->node_count; i++) {
        const tree_node *node = &one->nodes[i];
        bool sound = node->skip  ? node->skip < one->node_count - i - 1
                     : width > 1 ? node->outcome < width + one->mixture_count
                                 : node->value >= low && node->value <= high;
        if (!sound || node->column >= columns)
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
    CI_TRY(ci_store_size(call, &one->node_count, UINT32_MAX / 3));
    CI_TRY(ci_store_array(call, &one->nodes, 3 * one->node_count, sizeof(uint32_t)));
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
