/* With G the sum of a leaf's slopes and H of its curvatures, the leaf's value is the Newton step
 * G / (H + l2), which lowers the loss by half of G^2 / (H + l2). A split gains the rise in that
 * term. As in LightGBM, only the smaller child's histogram is built; the other is what remains of
 * the parent's. A leaf of few rows needs none. */
#include "numeric/trees/leafwise.h"

#include "base/sizes.h"

enum {
    HISTOGRAM_BYTES = 64 << 20, /* past this, waiting leaves give theirs up */
    MAX_HISTOGRAMS = 1024
};

/* Gains below this share of the leaf's own term are rounding errors. */
static const double LEAST_GAIN = 1e-6;

typedef struct leaf {
    uint32_t node, depth;
    row_span used, idle;
    bin_sums total;
    bin_sums *histogram; /* or NULL */
    bin_cut best;
    double gain; /* 0 if it cannot be split */
} leaf;

struct leafwise {
    row_passes passes;
    leafwise_rules rules;
    bool best_first; /* whether max_leaves can bind; if not, any order gives the same tree */
    leaf *leaves;    /* those that can be split, and from the far end those that cannot */
    size_t open, closed;
    bin_sums *unused[MAX_HISTOGRAMS];
    size_t unused_count, histograms_allowed;
    size_t few; /* up to so many rows, pairs cost less than a histogram */
    uint32_t *column_order;
    tree result;

    const leafwise_task *task;
    leaf_limits limits;
    rng *stream;
};

ci_status leafwise_new(ci_call *call, const binned_table *table, const leafwise_rules *rules,
                       leafwise **made) {
    leafwise *self = *made = ci_scratch(call, 1, sizeof *self);
    if (!self)
        return CI_ERROR_MEMORY;
    CI_TRY(row_passes_init(call, table, &self->passes));
    self->rules = *rules;
    self->rules.max_depth = rules->max_depth ? rules->max_depth : SIZE_MAX;
    self->rules.min_leaf = smaller(rules->min_leaf, table->rows);
    size_t possible = table->rows / self->rules.min_leaf;
    if (self->rules.max_depth < 32)
        possible = smaller(possible, (size_t)1 << self->rules.max_depth);
    self->best_first = rules->max_leaves && rules->max_leaves < possible;
    self->rules.max_leaves = self->best_first ? rules->max_leaves : possible;
    size_t mean_bins = table->first_bin[table->columns] / table->columns;
    self->few = smaller(FEW_ROWS, (size_t)sqrt(12 * (double)mean_bins));
    size_t affordable = HISTOGRAM_BYTES / (self->passes.histogram_size * sizeof(bin_sums));
    self->histograms_allowed = smaller(larger(affordable, 2), MAX_HISTOGRAMS);

    self->leaves = ci_scratch_unset(call, self->rules.max_leaves, sizeof *self->leaves);
    self->result.nodes = ci_scratch_unset(call, 2 * self->rules.max_leaves, sizeof(tree_node));
    self->column_order = ci_scratch(call, table->columns, sizeof *self->column_order);
    if (!self->leaves || !self->result.nodes || !self->column_order)
        return CI_ERROR_MEMORY;
    for (size_t j = 0; j < table->columns; j++)
        self->column_order[j] = (uint32_t)j;
    return CI_OK;
}

/* ---- Histograms ---- */

static void give_up_histogram(leafwise *self, leaf *holder) {
    if (holder->histogram)
        self->unused[self->unused_count++] = holder->histogram;
    holder->histogram = NULL;
}

static ci_status make_histogram(leafwise *self, leaf *of) {
    if (!self->unused_count && self->histograms_allowed) {
        self->histograms_allowed--;
        self->unused[self->unused_count++] =
            ci_scratch(self->passes.call, self->passes.histogram_size, sizeof(bin_sums));
    }
    for (size_t i = 0; !self->unused_count; i++)
        give_up_histogram(self, &self->leaves[i]);
    of->histogram = self->unused[--self->unused_count];
    if (!of->histogram)
        return CI_ERROR_MEMORY;
    return build_histogram(&self->passes, self->task->of_row, of->used, of->histogram);
}

/* ---- Leaves ---- */

static bool may_split(const leafwise *self, const leaf *one) {
    return one->depth < self->rules.max_depth && one->used.count >= 2 * self->rules.min_leaf &&
           one->total.curvature / 2 >= (int32_t)self->limits.min_curvature;
}

static double newton_step(const leafwise *self, bin_sums total) {
    double curvature = fmax(total.curvature, self->limits.min_curvature);
    return total.slope / (curvature + self->limits.l2);
}

static bool needs_histogram(const leafwise *self, const leaf *one) {
    return may_split(self, one) && one->used.count > self->few;
}

static ci_status find_cut(leafwise *self, leaf *one) {
    const binned_table *table = self->passes.table;
    const newton_kernels *kernels = self->passes.kernels;
    double own = one->total.slope * newton_step(self, one->total);
    float least = one->best.score = (float)(own * (1 + LEAST_GAIN));
    few_rows few = {one->histogram ? 0 : one->used.count, .rows = one->used.rows};
    for (size_t i = 0; i < few.count; i++)
        few.terms[i] = self->task->of_row[few.rows[i]];
    if (self->rules.max_features < table->columns)
        rng_sample(self->stream, self->column_order, table->columns, self->rules.max_features);
    for (size_t tried = 0; tried < self->rules.max_features; tried++) {
        uint32_t j = self->column_order[tried];
        size_t first = table->first_bin[j];
        if (one->histogram)
            kernels->scan(one->histogram + first, table->first_bin[j + 1] - first - 1, j,
                          one->total, &self->limits, &one->best);
        else
            kernels->scan_rows(table->by_column + j * table->rows, &few, j, one->total,
                               &self->limits, &one->best);
    }
    one->gain = one->best.score > least ? one->best.score - own : 0;
    return few.count ? ci_work(self->passes.call, self->rules.max_features * (20 + 2 * few.count))
                     : CI_OK;
}

static void add_leaf(leafwise *self, leaf *one) {
    if (one->gain > 0) {
        self->leaves[self->open++] = *one;
    } else {
        give_up_histogram(self, one);
        self->leaves[self->rules.max_leaves - ++self->closed] = *one;
    }
}

static leaf take_next(leafwise *self) {
    size_t chosen = --self->open;
    for (size_t i = 0; self->best_first && i < self->open; i++)
        if (self->leaves[i].gain > self->leaves[chosen].gain)
            chosen = i;
    leaf taken = self->leaves[chosen];
    self->leaves[chosen] = self->leaves[self->open];
    return taken;
}

static ci_status make_child_histograms(leafwise *self, leaf *parent, leaf *small, leaf *large) {
    if (needs_histogram(self, small))
        CI_TRY(make_histogram(self, small));
    if (!needs_histogram(self, large))
        return CI_OK;
    if (!parent->histogram)
        return make_histogram(self, large);
    large->histogram = parent->histogram;
    parent->histogram = NULL;
    if (!small->histogram)
        return remove_from_histogram(&self->passes, self->task->of_row, small->used,
                                     large->histogram);
    self->passes.kernels->combine(large->histogram, small->histogram, self->passes.histogram_size,
                                  -1);
    return CI_OK;
}

static ci_status find_child_cuts(leafwise *self, leaf *parent, leaf *small, leaf *large) {
    CI_TRY(make_child_histograms(self, parent, small, large));
    if (may_split(self, large))
        CI_TRY(find_cut(self, large));
    return may_split(self, small) ? find_cut(self, small) : CI_OK;
}

static ci_status split_leaf(leafwise *self, leaf *parent) {
    const binned_table *table = self->passes.table;
    const bin_cut *at = &parent->best;
    float threshold = table->thresholds[table->first_bin[at->column] + at->bin];
    uint32_t child = split_node(&self->result, parent->node, at->column, threshold);

    leaf left = {child, parent->depth + 1, .total = at->left};
    leaf right = {child + 1, parent->depth + 1, .total = parent->total};
    right.total.slope -= left.total.slope;
    right.total.curvature -= left.total.curvature;
    right.total.rows -= left.total.rows;
    CI_TRY(divide_span(&self->passes, at, parent->used, &left.used, &right.used));
    if (parent->idle.count)
        CI_TRY(divide_span(&self->passes, at, parent->idle, &left.idle, &right.idle));
    leaf *small = left.used.count < right.used.count ? &left : &right;
    leaf *large = small == &left ? &right : &left;
    if (self->open + self->closed + 2 < self->rules.max_leaves)
        CI_TRY(find_child_cuts(self, parent, small, large));
    give_up_histogram(self, parent);
    add_leaf(self, large);
    add_leaf(self, small);
    return CI_OK;
}

/* ---- Finishing ---- */

static void add_to_margins(float *margins, row_span span, float value) {
    for (size_t i = 0; i < span.count; i++)
        margins[span.rows[i]] += value;
}

static void finish_leaf(leafwise *self, leaf *one) {
    give_up_histogram(self, one);
    double step = self->rules.learning_rate * newton_step(self, one->total);
    float value = (float)fmax(-MAX_LEAF_VALUE, fmin(step, MAX_LEAF_VALUE));
    self->result.nodes[one->node] = value_leaf(value);
    add_to_margins(self->task->margins, one->used, value);
    add_to_margins(self->task->margins, one->idle, value);
}

static ci_status plant_root(leafwise *self) {
    leaf root = {.used = self->task->used, .idle = self->task->idle};
    CI_TRY(make_histogram(self, &root));
    for (size_t b = 0; b < self->passes.table->first_bin[1]; b++) {
        root.total.slope += root.histogram[b].slope;
        root.total.curvature += root.histogram[b].curvature;
        root.total.rows += root.histogram[b].rows;
    }
    self->result.node_count = 1;
    self->open = self->closed = 0;
    if (may_split(self, &root))
        CI_TRY(find_cut(self, &root));
    add_leaf(self, &root);
    return CI_OK;
}

ci_status leafwise_grow(leafwise *self, const leafwise_task *task, rng *stream,
                        const tree **grown) {
    const leafwise_rules *rules = &self->rules;
    self->task = task;
    self->stream = stream;
    self->limits = (leaf_limits){(uint32_t)rules->min_leaf,
                                 (uint32_t)fmin(ceil(rules->min_curvature / task->unit), INT32_MAX),
                                 (float)fmin(rules->l2 / task->unit, 1e30)};
    CI_TRY(plant_root(self));
    while (self->open && self->open + self->closed < rules->max_leaves) {
        leaf parent = take_next(self);
        CI_TRY(split_leaf(self, &parent));
    }
    for (size_t i = 0; i < self->open; i++)
        finish_leaf(self, &self->leaves[i]);
    for (size_t i = 1; i <= self->closed; i++)
        finish_leaf(self, &self->leaves[rules->max_leaves - i]);
    *grown = &self->result;
    return CI_OK;
}
