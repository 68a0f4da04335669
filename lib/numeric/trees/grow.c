/* A node's rows are a stretch of one array, ordered by class. The right child is grown first, so
 * all that lies past the current node is finished with, and kernels may overwrite it. */
#include "numeric/trees/grow.h"

#include "base/sizes.h"

enum { DEPTH_LIMIT = 4096 };

/* A node that is still to be grown. */
typedef struct bud {
    uint64_t path; /* a digest of the cuts above it, whatever their order */
    uint32_t node, depth;
    uint32_t first, count;
    uint32_t packed_total; /* 0 until its tallies are packed */
    uint32_t pair[2];      /* the classes of packed tallies */
} bud;

struct grower {
    ci_call *call;
    const ci_rows *data;
    tree_rules rules;
    uint32_t *rows, *tallies, *ones;
    uint32_t *plane_class;
    double *factors; /* per class: from tallies to weights */
    bud *stack;
    chooser splits;
    tree result;
};

static ci_status make_result(grower *self, size_t capacity) {
    size_t leaves = larger(capacity / self->rules.min_leaf, 1);
    if (self->rules.max_depth < 32)
        leaves = smaller(leaves, (size_t)1 << self->rules.max_depth);
    size_t classes = self->data->classes;
    size_t mixtures = classes > 2 ? smaller(leaves, capacity / 2) : 0;
    self->result.nodes = ci_scratch_unset(self->call, 2 * leaves, sizeof(tree_node));
    self->result.mixtures = ci_scratch_unset(self->call, mixtures, classes * sizeof(float));
    self->stack = ci_scratch_unset(self->call, smaller(leaves, DEPTH_LIMIT) + 1, sizeof(bud));
    return self->result.nodes && self->result.mixtures && self->stack ? CI_OK : CI_ERROR_MEMORY;
}

ci_status grower_new(ci_call *call, const ci_rows *rows, const ranked_column *columns,
                     const tree_rules *rules, size_t capacity, grower **made) {
    grower *self = *made = ci_scratch(call, 1, sizeof *self);
    if (!self)
        return CI_ERROR_MEMORY;
    *self = (grower){call, rows, .rules = *rules};
    self->rules.max_depth = smaller(rules->max_depth ? rules->max_depth : SIZE_MAX, DEPTH_LIMIT);
    self->rules.min_leaf = smaller(rules->min_leaf, rows->count);
    self->rules.min_split = larger(rules->min_split, 2 * self->rules.min_leaf);
    size_t room = round_up(capacity, SLACK) + SLACK;
    self->rows = ci_scratch(call, 3 * room, sizeof *self->rows);
    self->plane_class = ci_scratch(call, rows->classes, sizeof *self->plane_class);
    self->factors = ci_scratch(call, rows->classes, sizeof *self->factors);
    if (!self->rows || !self->plane_class || !self->factors)
        return CI_ERROR_MEMORY;
    self->tallies = self->rows + room;
    self->ones = self->tallies + room;
    for (size_t i = 0; i < room; i++)
        self->ones[i] = 1;
    CI_TRY(chooser_init(call, rows, columns, &self->rules, room, &self->splits));
    return make_result(self, capacity);
}

ci_status grower_remember_cuts(grower *self) { return chooser_remember(&self->splits); }

/* ---- Looking at a node ---- */

static size_t end_of_class(const cutter *node, const int *y, size_t first) {
    size_t low = first + 1, high = node->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (y[node->rows[middle]] == y[node->rows[first]])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void find_planes(grower *self) {
    cutter *node = &self->splits.node;
    node->classes = 0;
    for (size_t first = 0, end; first < node->count; first = end) {
        uint32_t class = (uint32_t)self->data->y[node->rows[first]];
        end = end_of_class(node, self->data->y, first);
        self->plane_class[node->classes] = class;
        node->planes[node->classes++] =
            (plane){first, end, node->tallies, sum_tallies(node->tallies + first, end - first),
                    (float)self->factors[class]};
    }
    node->planes[node->classes] = (plane){0, node->count, self->ones, (uint32_t)node->count, 1};
    node->plane_count = node->classes + (node->min_leaf > 1);
}

static void pack_if_small(grower *self, bud *next) {
    const cutter *node = &self->splits.node;
    const plane *first = &node->planes[0], *second = &node->planes[1];
    if (node->classes != 2 || node->count > ROW_MASK ||
        (first->total | second->total) > WEIGHT_MASK)
        return;
    for (size_t i = 0, end = first->end; i < end; i++)
        node->tallies[i] = node->tallies[i] << FIRST_SHIFT | 1;
    for (size_t i = second->first, end = second->end; i < end; i++)
        node->tallies[i] = node->tallies[i] << SECOND_SHIFT | 1;
    next->packed_total = next->count | first->total << FIRST_SHIFT | second->total << SECOND_SHIFT;
    next->pair[0] = self->plane_class[0];
    next->pair[1] = self->plane_class[1];
}

/* Points the cutter at a node. Returns whether it holds more than one class. */
static bool visit(grower *self, bud *next) {
    cutter *node = &self->splits.node;
    node->rows = self->rows + next->first;
    node->tallies = self->tallies + next->first;
    node->count = next->count;
    if (!next->packed_total) {
        find_planes(self);
        pack_if_small(self, next);
    }
    uint32_t total = next->packed_total;
    node->packed = total != 0;
    if (!node->packed)
        return node->classes > 1;
    node->classes = 2;
    node->plane_count = 1;
    node->planes[0] =
        (plane){0, node->count, node->tallies, total, (float)self->factors[next->pair[0]]};
    node->planes[1].factor = (float)self->factors[next->pair[1]];
    return (total >> FIRST_SHIFT & WEIGHT_MASK) && total >> SECOND_SHIFT;
}

/* ---- Leaves ---- */

static tree_node make_leaf(grower *self, const bud *next) {
    plane *planes = self->splits.node.planes;
    const uint32_t *class = self->plane_class;
    if (next->packed_total) {
        class = next->pair;
        planes[0].total = next->packed_total >> FIRST_SHIFT & WEIGHT_MASK;
        planes[1].total = next->packed_total >> SECOND_SHIFT;
    }
    size_t present = self->splits.node.classes, classes = self->data->classes;
    double total = 0, last = 0;
    for (size_t p = 0; p < present; p++)
        total += last = self->factors[class[p]] * planes[p].total;
    if (classes == 2)
        return value_leaf(class[present - 1] ? (float)(last / total) : 0);
    if (present == 1 || !planes[0].total || !planes[1].total)
        return outcome_leaf(class[!planes[0].total]);
    float *shares = self->result.mixtures + self->result.mixture_count * classes;
    for (size_t c = 0; c < classes; c++)
        shares[c] = 0;
    for (size_t p = 0; p < present; p++)
        shares[class[p]] = (float)(self->factors[class[p]] * planes[p].total / total);
    return outcome_leaf(classes + self->result.mixture_count++);
}

/* ---- Growing ---- */

/* Turns `parent` into its left child, and puts the right one after it. */
static void branch(grower *self, bud *parent, split chosen) {
    division parts = apply_split(&self->splits, &chosen);
    uint32_t child = split_node(&self->result, parent->node, chosen.column, chosen.threshold);

    bud left = *parent, right = *parent;
    rng digests = {(uint64_t)chosen.column * MAX_RANKS + chosen.at.rank};
    left.path += rng_next(&digests);
    right.path += rng_next(&digests);
    left.node = child;
    right.node = child + 1;
    left.depth = right.depth = parent->depth + 1;
    left.count = parts.left_count;
    right.first += left.count;
    right.count -= left.count;
    left.packed_total = parent->packed_total ? parts.left_tally : 0;
    right.packed_total -= left.packed_total;
    parent[0] = left;
    parent[1] = right;
}

ci_status grow_tree(grower *self, const tree_sample *sample, rng *stream, const tree **grown) {
    chooser_reseed(&self->splits, rng_next(stream));
    size_t count = tally_sample(self->data, sample, self->rows, self->tallies, self->factors);
    self->result.node_count = 1;
    self->result.mixture_count = 0;
    self->stack[0] = (bud){.path = 1, .count = (uint32_t)count};
    self->splits.work = self->data->count;
    for (size_t pending = 1; pending > 0;) {
        bud *next = &self->stack[--pending];
        split chosen = {.at.gain = -INFINITY};
        if (visit(self, next) && next->count >= self->rules.min_split &&
            next->depth < self->rules.max_depth)
            CI_TRY(choose_split(&self->splits, next->path, &chosen));
        if (chosen.at.gain > -INFINITY) {
            branch(self, next, chosen);
            pending += 2;
        } else {
            self->result.nodes[next->node] = make_leaf(self, next);
        }
    }
    *grown = &self->result;
    return chooser_report_work(&self->splits);
}
