/* A node's rows are a stretch of one array, ordered by class. The right child is grown first, so
 * all that lies past the current node is finished with, and kernels may overwrite it. */
#include "numeric/trees/grow.h"

#include "base/sizes.h"
#include "numeric/trees/cut.h"

enum {
    DEPTH_LIMIT = 4096,
    WORK_PER_VISIT = 50, /* of a column at a node, beside one unit a row */
    WORK_BETWEEN_CHECKS = 1 << 18,
    CACHED_ROWS = 1 << 16, /* fetching from among more misses the cache */
 VALUE_ROWS = 512, /* up to here, random cuts read values in place of ranks */
    MEMO_PER_ROW = 8,
    MAX_MEMOS = 1 << 16,
    MEMO_ROWS = 48 /* smaller nodes seldom come again, unless every column is tried */
};

/* In place of a cut's rank, for a column that has one value in the node. */
#define CONSTANT ((uint32_t)INT32_MAX)

/* A node that is still to be grown. */
typedef struct bud {
    uint64_t path; /* a digest of the cuts above it, whatever their order */
    uint32_t node, depth;
    uint32_t first, count;
    uint32_t packed_total; /* 0 until its tallies are packed */
    uint32_t pair[2];      /* the classes of packed tallies */
} bud;

typedef struct split {
    cut at;
    uint32_t column;
    float threshold; /* of a random cut */
    bool gathered;   /* whether the column's ranks were fetched */
} split;

typedef struct memo {
    uint64_t key;
    cut best;
} memo;

struct grower {
    ci_call *call;
    const ci_rows *data;
    const ranked_column *columns;
    const cut_kernels *kernels;
    tree_rules rules;
    uint32_t *rows, *tallies, *ones;
    uint32_t *column_order;
    uint32_t *plane_class;
    double *factors; /* per class: from tallies to weights */
    bud *stack;
    memo *memos; /* or NULL */
    size_t memo_mask;
    uint32_t *best_ranks; /* the node's ranks in the best column so far */
    cutter node;
    tree result;
    rng stream;
    uint64_t work;
};

static ci_status make_cutter(grower *self, size_t capacity) {
    ci_call *call = self->call;
    cutter *node = &self->node;
    size_t planes = self->data->classes + 1;
    node->entropy = self->rules.entropy;
    node->min_leaf = (uint32_t)self->rules.min_leaf;
    node->stride = round_up(smaller(self->data->count, MAX_RANKS), SLACK) + SLACK;
    node->planes = ci_scratch(call, planes, sizeof *node->planes);
    node->ranks = ci_scratch(call, 4 * (capacity + SLACK), sizeof(uint32_t));
    node->histogram = ci_scratch(call, (2 * planes + 1) * node->stride, sizeof(uint32_t));
    node->gains = ci_scratch(call, node->stride, sizeof *node->gains);
    if (!node->planes || !node->ranks || !node->histogram || !node->gains)
        return CI_ERROR_MEMORY;
    node->spare_rows = node->ranks + capacity + SLACK;
    node->spare_tallies = node->spare_rows + capacity + SLACK;
    self->best_ranks = node->spare_tallies + capacity + SLACK;
    node->left = node->histogram + planes * node->stride;
    node->cut_ranks = node->left + planes * node->stride;
    return CI_OK;
}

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
    *self = (grower){call, rows, columns, SIMD_PICK(tree_cuts), .rules = *rules};
    self->rules.max_depth = smaller(rules->max_depth ? rules->max_depth : SIZE_MAX, DEPTH_LIMIT);
    self->rules.min_leaf = smaller(rules->min_leaf, rows->count);
    self->rules.min_split = larger(rules->min_split, 2 * self->rules.min_leaf);
    size_t room = round_up(capacity, SLACK) + SLACK;
    self->rows = ci_scratch(call, 3 * room, sizeof *self->rows);
    self->column_order = ci_scratch(call, rows->columns, sizeof *self->column_order);
    self->plane_class = ci_scratch(call, rows->classes, sizeof *self->plane_class);
    self->factors = ci_scratch(call, rows->classes, sizeof *self->factors);
    if (!self->rows || !self->column_order || !self->plane_class || !self->factors)
        return CI_ERROR_MEMORY;
    self->tallies = self->rows + room;
    self->ones = self->tallies + room;
    for (size_t i = 0; i < room; i++)
        self->ones[i] = 1;
    CI_TRY(make_cutter(self, room));
    return make_result(self, capacity);
}

ci_status grower_remember_cuts(grower *self) {
    if (self->rules.random_cuts)
        return CI_OK;
    size_t size = 1;
    while (size < smaller(MEMO_PER_ROW * self->data->count, MAX_MEMOS))
        size *= 2;
    self->memo_mask = size - 1;
    self->memos = ci_scratch(self->call, size, sizeof *self->memos);
    return self->memos ? CI_OK : CI_ERROR_MEMORY;
}

/* ---- The root's rows ---- */

/* Folds real weights into the tallies of one class, scaled by a power of two to sum to under 2^30.
 * Returns the weight of one unit. */
static double weigh_tallies(const uint32_t *rows, uint32_t *tallies, size_t count,
                            const float *weights) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += (double)weights[rows[i]] * tallies[i];
    int exponent;
    (void)frexp(total, &exponent);
    double scale = ldexp(1, 30 - exponent);
    for (size_t i = 0; i < count; i++) {
        int32_t units = (int32_t)(scale * weights[rows[i]] * (int32_t)tallies[i]);
        tallies[i] = units > 1 ? (uint32_t)units : 1;
    }
    return 1 / scale;
}

static uint32_t sum_tallies(const uint32_t *tallies, size_t count) {
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += tallies[i];
    return total;
}

/* Lists the sampled rows with their tallies, sets the factors, and returns how many there are. */
static size_t plant(grower *self, const tree_sample *sample) {
    const ci_rows *data = self->data;
    const uint32_t *copies = sample->copies;
    uint32_t *rows = self->rows, *tallies = self->tallies;
    size_t count = 0;
    double weight = 0;
    for (size_t c = 0; c < data->classes; c++) {
        size_t first = count, size = data->class_count[c];
        const uint32_t *members = data->members[c];
        for (size_t i = 0; i < size; i++) {
            uint32_t tally = copies ? copies[i] : 1;
            rows[count] = members[i];
            tallies[count] = tally;
            count += tally != 0;
        }
        copies = copies ? copies + size : NULL;
        double factor = sample->class_weights ? sample->class_weights[c] : 1;
        if (sample->row_weights)
            factor *=
                weigh_tallies(rows + first, tallies + first, count - first, sample->row_weights);
        uint32_t total = sum_tallies(tallies + first, count - first);
        self->factors[c] = sample->balance && total ? 1.0 / total : factor;
        weight += self->factors[c] * total;
    }
    /* Gains are fourth powers of weights in single precision, so bring the total near 2^20. */
    int exponent;
    (void)frexp(weight, &exponent);
    for (size_t c = 0; c < data->classes; c++)
        self->factors[c] = ldexp(self->factors[c], 20 - exponent);
    return count;
}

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
    cutter *node = &self->node;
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
    const cutter *node = &self->node;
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
    cutter *node = &self->node;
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
    plane *planes = self->node.planes;
    const uint32_t *class = self->plane_class;
    if (next->packed_total) {
        class = next->pair;
        planes[0].total = next->packed_total >> FIRST_SHIFT & WEIGHT_MASK;
        planes[1].total = next->packed_total >> SECOND_SHIFT;
    }
    size_t present = self->node.classes, classes = self->data->classes;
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

/* ---- Splits ---- */

/* In [low, high), evenly (Geurts, Ernst and Wehenkel, 2006). */
static float draw_threshold(grower *self, double low, double high) {
    float threshold = (float)(low + rng_unit(&self->stream) * (high - low));
    return threshold < high ? threshold : (float)low;
}

/* The last rank on the left of a threshold, which moves if it falls among the values of one rank.
 */
static uint32_t rank_at(const ranked_column *column, rank_range range, float *threshold) {
    uint32_t rank = range.low;
    for (uint32_t span = range.high - range.low; span > 1; span -= span / 2)
        rank += column->low[rank + span / 2] <= *threshold ? span / 2 : 0;
    *threshold = *threshold < column->high[rank] ? column->high[rank] : *threshold;
    return rank;
}

/* A small node reads the values themselves, which costs less than finding a threshold's rank. */
static split draw_split(grower *self, uint32_t j) {
    const ranked_column *column = &self->columns[j];
    bool by_value = self->node.count <= VALUE_ROWS;
    rank_range range =
        by_value ? self->kernels->gather_values(&self->node, self->data->x + j, self->data->columns)
                 : self->kernels->gather(&self->node, column->rank);
    split found = {{-INFINITY, CONSTANT}, j, .gathered = true};
    if (range.low == range.high)
        return found;
    if (by_value) {
        found.threshold = draw_threshold(self, value_of(range.low), value_of(range.high));
        found.at.rank = key_of(found.threshold);
    } else {
        found.threshold = draw_threshold(self, column->high[range.low], column->low[range.high]);
        found.at.rank = rank_at(column, range, &found.threshold);
    }
    found.at.gain = self->kernels->gain_at(&self->node, found.at.rank);
    return found;
}

static split try_column(grower *self, uint32_t j, float rival) {
    bool scattered = self->data->count - self->node.count > CACHED_ROWS;
 self->work += WORK_PER_VISIT + self->node.count * (scattered ? 3 : 1);
    if (self->rules.random_cuts)
        return draw_split(self, j);
    split found = {{-INFINITY, CONSTANT}, j, .gathered = true};
    rank_range range = self->kernels->gather(&self->node, self->columns[j].rank);
    if (range.low != range.high)
        found.at = self->kernels->best_cut(&self->node, range, rival);
    return found;
}

static split recall_column(grower *self, uint32_t j, uint64_t path) {
    uint64_t key = seed_for(path, j);
    memo *slot = &self->memos[key & self->memo_mask];
    if (slot->key == key)
        return (split){slot->best, .column = j};
    split found = try_column(self, j, -INFINITY);
    *slot = (memo){key, found.at};
    return found;
}

static void swap_ranks(grower *self) {
    uint32_t *held = self->best_ranks;
    self->best_ranks = self->node.ranks;
    self->node.ranks = held;
}

/* Tries columns in random order: `max_features` of them, and more while all were constant. */
static split choose_split(grower *self, const bud *next) {
    split best = {.at.gain = -INFINITY};
    size_t columns = self->data->columns, wanted = self->rules.max_features;
    bool recall = self->memos && (next->count >= MEMO_ROWS || wanted == columns), varied = false;
    for (size_t tried = 0; tried < columns && (tried < wanted || !varied); tried++) {
        rng_sample(&self->stream, self->column_order + tried, columns - tried, 1);
        uint32_t j = self->column_order[tried];
        split found =
            recall ? recall_column(self, j, next->path) : try_column(self, j, best.at.gain);
        varied |= found.at.rank != CONSTANT;
        if (found.at.gain > best.at.gain) {
            best = found;
            swap_ranks(self);
        }
    }
    swap_ranks(self);
    return best;
}

/* Turns `parent` into its left child, and puts the right one after it. */
static void branch(grower *self, bud *parent, split chosen) {
    const ranked_column *column = &self->columns[chosen.column];
    self->work += WORK_PER_VISIT + self->node.count / 2;
    if (!chosen.gathered)
        self->kernels->gather(&self->node, column->rank);
    division parts = self->kernels->divide(&self->node, chosen.at.rank);
    if (!self->rules.random_cuts)
        chosen.threshold = threshold_between(column, chosen.at.rank, parts.right_rank);
    uint32_t child = split_node(&self->result, parent->node, chosen.column, chosen.threshold);

    bud left = *parent, right = *parent;
    uint64_t step = (uint64_t)chosen.column * MAX_RANKS + chosen.at.rank;
    left.path += seed_for(0, 2 * step);
    right.path += seed_for(0, 2 * step + 1);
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
    for (size_t j = 0; j < self->data->columns; j++)
        self->column_order[j] = (uint32_t)j;
    self->stream.state = rng_next(stream);
    self->result.node_count = 1;
    self->result.mixture_count = 0;
    self->stack[0] = (bud){.count = (uint32_t)plant(self, sample)};
    self->work = self->data->count;
    for (size_t pending = 1; pending > 0;) {
        bud *next = &self->stack[--pending];
        split chosen = {.at.gain = -INFINITY};
        if (visit(self, next) && next->count >= self->rules.min_split &&
            next->depth < self->rules.max_depth)
            chosen = choose_split(self, next);
        if (chosen.at.gain > -INFINITY) {
            branch(self, next, chosen);
            pending += 2;
        } else {
            self->result.nodes[next->node] = make_leaf(self, next);
        }
        if (self->work > WORK_BETWEEN_CHECKS || pending == 0) {
            CI_TRY(ci_work(self->call, self->work));
            self->work = 0;
        }
    }
    *grown = &self->result;
    return CI_OK;
}
