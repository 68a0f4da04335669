#include "numeric/trees/choose.h"

#include "base/sizes.h"
#include "numeric/trees/keys.h"
#include "numeric/trees/row_cuts.h"

enum {
    WORK_PER_VISIT = 50,   /* of a column at a node, beside that for each row */
    CACHED_ROWS = 1 << 16, /* fetching from among more rows than this misses the cache */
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
    size_t planes = data->classes + 1,
           spans = rules->random_cuts ? round_up(data->columns, SLACK) : 0;
    node->entropy = rules->entropy;
    node->min_leaf = (uint32_t)rules->min_leaf;
    node->stride = round_up(larger(smaller(data->count, MAX_RANKS), spans), SLACK) + SLACK;
    node->planes = ci_scratch(call, planes, sizeof *node->planes);
    node->ranks = ci_scratch(call, 4 * room, sizeof(uint32_t));
    node->histogram = ci_scratch(call, (2 * planes + 1) * node->stride, sizeof(uint32_t));
    node->gains = ci_scratch(call, node->stride, sizeof *node->gains);
    self->column_order = ci_scratch(call, data->columns, sizeof *self->column_order);
    self->low = ci_scratch(call, 3 * spans, sizeof *self->low);
    if (!self->low || !node->planes || !node->ranks || !node->histogram || !node->gains ||
        !self->column_order)
        return CI_ERROR_MEMORY;
    self->high = self->low + spans;
    self->thresholds = self->high + spans;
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

static cut random_cut(chooser *self, uint32_t j, float *threshold) {
    const ranked_column *column = &self->columns[j];
    rank_range range = self->kernels->gather(&self->node, column->rank);
    if (range.low == range.high)
        return CONSTANT;
    *threshold = draw_threshold(self, column->high[range.low], column->low[range.high]);
    uint32_t rank = rank_at(column, range, threshold);
    return (cut){self->kernels->gain_at(&self->node, rank), rank};
}

static uint64_t work_of_visit(const chooser *self) {
    bool scattered = self->data->count - self->node.count > CACHED_ROWS;
    return WORK_PER_VISIT + (uint64_t)self->node.count * (scattered ? 3 : 1);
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
    self->work += work_of_visit(self);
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

/* Columns are tried in random order: `max_features` of them, and more while all were constant. */
static bool tries_more(const chooser *self, size_t tried, bool varied) {
    return tried < self->data->columns && (tried < self->rules.max_features || !varied);
}

static uint32_t draw_column(chooser *self, size_t tried) {
    rng_sample(&self->stream, self->column_order + tried, self->data->columns - tried, 1);
    return self->column_order[tried];
}

/* Compares rough counts of cycles. They ignore the CPU, since the two routes can differ where
 * values share a rank. */
static bool whole_rows_are_cheaper(const chooser *self) {
    size_t count = self->node.count;
    return count * (2 + 3 * divide_up(self->data->columns, 16)) <
           self->rules.max_features * (150 + count * 3 / 2);
}

/* Random cuts on the values themselves, in two passes over the rows for all columns. */
static ci_status choose_by_whole_rows(chooser *self, split *chosen) {
    const row_cut_kernels *kernels = SIMD_PICK(row_cuts);
    const float *x = self->data->x;
    size_t columns = self->data->columns, tried = 0;
    kernels->find_spans(&self->node, x, columns, self->low, self->high);
    for (bool varied = false; tries_more(self, tried, varied); tried++) {
        uint32_t j = draw_column(self, tried);
        if (self->low[j] == self->high[j])
            continue;
        self->thresholds[j] = draw_threshold(self, self->low[j], self->high[j]);
        varied = true;
    }
    kernels->sum_left(&self->node, x, columns, self->thresholds);
    self->kernels->score_all(&self->node, columns);
    float gain = -INFINITY;
    uint32_t best = 0;
    for (size_t i = 0; i < tried; i++) {
        uint32_t j = self->column_order[i];
        bool better = (self->low[j] != self->high[j]) & (self->node.gains[j] > gain);
        best = better ? j : best;
        gain = better ? self->node.gains[j] : gain;
    }
    float threshold = self->thresholds[best];
    *chosen = (split){{gain, key_of(threshold)}, best, threshold, true};
    if (gain > -INFINITY)
        self->kernels->gather_values(&self->node, x + best, columns);
    self->work += tried * work_of_visit(self);
    return self->work > WORK_BETWEEN_CHECKS ? chooser_report_work(self) : CI_OK;
}

ci_status choose_split(chooser *self, uint64_t path, split *chosen) {
    if (self->rules.random_cuts && whole_rows_are_cheaper(self))
        return choose_by_whole_rows(self, chosen);
    split best = {.at.gain = -INFINITY};
    bool varied = false;
    for (size_t tried = 0; tries_more(self, tried, varied); tried++) {
        split found = try_column(self, path, draw_column(self, tried), best.at.gain);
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
