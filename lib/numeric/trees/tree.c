#include "numeric/trees/tree.h"

#include "base/sizes.h"

#include <math.h>
#include <string.h>

enum { NODE_WORDS = 4, MAX_TREES = 1 << 24 };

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
