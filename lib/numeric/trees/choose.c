#include "numeric/trees/choose.h"

#include "base/sizes.h"
#include "numeric/trees/keys.h"

enum {
    WORK_PER_VISIT = 50,   /* of a column at a node, beside that for each row */
    CACHED_ROWS = 1 << 16, /* fetching from among more rows than this misses the cache */
    VALUE_ROWS = 512,      /* up to here, random cuts read values in place of ranks */
    MEMO_ROWS = 64,        /* smaller nodes seldom come again, unless every column is tried */
    WORK_BETWEEN_CHECKS = 1 << 18,
    MEMOS_PER_ROW = 4,
    MAX_MEMOS = 1 << 16
};

/* What a column offers where it has one value in the node. */
static const cut CONSTANT = {-INFINITY, INT32_MAX};

/* The best cut of one node in one column. */
typedef struct memo {
    uint64_t key;
    cut best;
} memo;

ci_status chooser_init(ci_call *call, const ci_rows *data, const ranked_column *columns,
                       const tree_rules *rules, size_t room, chooser *self) {
    *self = (chooser){call, data, columns, SIMD_PICK(tree_cuts), .rules = *rules};
    cutter *node = &self->node;
    size_t planes = data->classes + 1;
    node->entropy = rules->entropy;
    node->min_leaf = (uint32_t)rules->min_leaf;
    node->stride = round_up(smaller(data->count, MAX_RANKS), SLACK) + SLACK;
    node->planes = ci_scratch(call, planes, sizeof *node->planes);
    node->ranks = ci_scratch(call, 4 * room, sizeof(uint32_t));
    node->histogram = ci_scratch(call, (2 * planes + 1) * node->stride, sizeof(uint32_t));
    node->gains = ci_scratch(call, node->stride, sizeof *node->gains);
    self->column_order = ci_scratch(call, data->columns, sizeof *self->column_order);
    if (!node->planes || !node->ranks || !node->histogram || !node->gains || !self->column_order)
        return CI_ERROR_MEMORY;
    node->spare_rows = node->ranks + room;
    node->spare_tallies = node->spare_rows + room;
    self->best_ranks = node->spare_tallies + room;
    node->left = node->histogram + planes * node->stride;
    node->cut_ranks = node->left + planes * node->stride;
    return CI_OK;
}

ci_status chooser_remember(chooser *self) {
    if (self->rules.random_cuts)
        return CI_OK;
    size_t size = 1;
    while (size < smaller(MEMOS_PER_ROW * self->data->count, MAX_MEMOS))
        size *= 2;
    self->memo_mask = size - 1;
    self->memo_rows = self->rules.max_features < self->data->columns ? MEMO_ROWS : 0;
    self->memos = ci_scratch(self->call, size, sizeof *self->memos);
    return self->memos ? CI_OK : CI_ERROR_MEMORY;
}

void chooser_reseed(chooser *self, uint64_t seed) {
    for (size_t j = 0; j < self->data->columns; j++)
        self->column_order[j] = (uint32_t)j;
    self->stream.state = seed;
}

/* In [low, high), evenly (Geurts, Ernst and Wehenkel, 2006). */
static float draw_threshold(chooser *self, double low, double high) {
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
static cut random_cut(chooser *self, uint32_t j, float *threshold) {
    const ranked_column *column = &self->columns[j];
    bool by_value = self->node.count <= VALUE_ROWS;
    rank_range range =
        by_value ? self->kernels->gather_values(&self->node, self->data->x + j, self->data->columns)
                 : self->kernels->gather(&self->node, column->rank);
    if (range.low == range.high)
        return CONSTANT;
    *threshold = by_value ? draw_threshold(self, value_of(range.low), value_of(range.high))
                          : draw_threshold(self, column->high[range.low], column->low[range.high]);
    uint32_t rank = by_value ? key_of(*threshold) : rank_at(column, range, threshold);
    return (cut){self->kernels->gain_at(&self->node, rank), rank};
}

static cut best_cut(chooser *self, uint32_t j, float rival) {
    rank_range range = self->kernels->gather(&self->node, self->columns[j].rank);
    return range.low == range.high ? CONSTANT : self->kernels->best_cut(&self->node, range, rival);
}

/* A node's columns have neighbouring keys, and so share cache lines. */
static inline split try_column(chooser *self, uint64_t path, uint32_t j, float rival) {
    split found = {.column = j};
    memo *slot = NULL;
    if (self->memos && self->node.count >= self->memo_rows) {
        slot = &self->memos[(path + j) & self->memo_mask];
        if (slot->key == path + j)
            return (split){slot->best, .column = j};
        rival = -INFINITY;
    }
    found.gathered = true;
    found.at =
        self->rules.random_cuts ? random_cut(self, j, &found.threshold) : best_cut(self, j, rival);
    if (slot)
        *slot = (memo){path + j, found.at};
    bool scattered = self->data->count - self->node.count > CACHED_ROWS;
    self->work += WORK_PER_VISIT + (uint64_t)self->node.count * (scattered ? 3 : 1);
    return found;
}

ci_status chooser_report_work(chooser *self) {
    uint64_t work = self->work;
    self->work = 0;
    return ci_work(self->call, work);
}

static void swap_ranks(chooser *self) {
    uint32_t *held = self->best_ranks;
    self->best_ranks = self->node.ranks;
    self->node.ranks = held;
}

/* Tries columns in random order: `max_features` of them, and more while all were constant. */
ci_status choose_split(chooser *self, uint64_t path, split *chosen) {
    split best = {.at.gain = -INFINITY};
    size_t columns = self->data->columns, wanted = self->rules.max_features;
    bool varied = false;
    for (size_t tried = 0; tried < columns && (tried < wanted || !varied); tried++) {
        rng_sample(&self->stream, self->column_order + tried, columns - tried, 1);
        split found = try_column(self, path, self->column_order[tried], best.at.gain);
        varied |= found.at.rank != CONSTANT.rank;
        if (found.at.gain > best.at.gain) {
            best = found;
            swap_ranks(self);
        }
        if (self->work > WORK_BETWEEN_CHECKS)
            CI_TRY(chooser_report_work(self));
    }
    swap_ranks(self);
    *chosen = best;
    return CI_OK;
}

division apply_split(chooser *self, split *chosen) {
    const ranked_column *column = &self->columns[chosen->column];
    if (!chosen->gathered)
        self->kernels->gather(&self->node, column->rank);
    division parts = self->kernels->divide(&self->node, chosen->at.rank);
    if (!self->rules.random_cuts)
        chosen->threshold = threshold_between(column, chosen->at.rank, parts.right_rank);
    self->work += WORK_PER_VISIT + self->node.count / 2;
    return parts;
}
