/* Newton's method on the log loss, with a tree for a step (Friedman, 2001). Margins start at the
 * logarithm of each class's share. Each round adds one tree, or of K > 2 classes one a class, whose
 * steps are then scaled by (K - 1) / K. */
#include "base/sizes.h"
#include "classifiers/additive.h"
#include "classifiers/class_weight.h"
#include "classifiers/tree_params.h"
#include "numeric/trees/leafwise.h"

static const ci_param params[] = {
    N_ESTIMATORS_PARAM("100", "50..400:log"),
    LEARNING_RATE_PARAM("0.1", "0.02..0.2:log"),
    MAX_DEPTH_PARAM("3", "2..10"),
    {"max_leaf_nodes", CI_PARAM_INTEGER, "none", "none/2..16384", "4..64:log", NULL,
     "the most leaves in a tree; the leaf that gains most is split first"},
    MIN_SAMPLES_LEAF_PARAM("2..50:log"),
    {"l2_regularization", CI_PARAM_REAL, "0", "0..", "0.1..30:log", NULL,
     "the penalty on the square of each leaf's value"},
    {"subsample", CI_PARAM_REAL, "1", "0<..1", "0.5..1", NULL,
     "the share of the rows that each round learns from"},
    MAX_FEATURES_PARAM("all", "0.2..1"),
    {"max_bins", CI_PARAM_INTEGER, "255", "2..256", NULL, NULL,
     "the most groups that a column's values are put into"},
    CLASS_WEIGHT_PARAM,
    {0},
};

enum { BLOCK_ROWS = 256 * SLACK, WORK_PER_ROW = 2 };

/* The least curvature in a leaf, for rows whose mean weight is 1. */
static const double MIN_CURVATURE = 1e-3;

typedef struct booster {
    ci_call *call;
    const ci_rows *rows;
    const newton_kernels *kernels;
    log_loss loss;
    size_t blocks;
    double *block_bounds; /* on the sum of each block's derivatives */
    derivatives *of_row;
    double unit;
    size_t class;
    double subsample;
    uint32_t *order; /* the rows of this round's sample, then the others */
    size_t used;
    leafwise *engine;
    rng stream;
} booster;

static ci_status allocate(booster *self) {
    ci_call *call = self->call;
    size_t classes = self->rows->classes, stride = round_up(self->rows->count, SLACK);
    log_loss *loss = &self->loss;
    *loss = (log_loss){classes,
                       stride,
                       .margins = ci_scratch_unset(call, classes, stride * sizeof(float)),
                       .probabilities = ci_scratch_unset(call, classes, stride * sizeof(float)),
                       .labels = ci_scratch(call, stride, sizeof(uint32_t)),
                       .weights = ci_scratch(call, stride, sizeof(float))};
    self->blocks = divide_up(stride, BLOCK_ROWS);
    self->block_bounds = ci_scratch(call, self->blocks, sizeof *self->block_bounds);
    self->of_row = ci_scratch_unset(call, stride, sizeof *self->of_row);
    self->order = ci_scratch_unset(call, stride, sizeof *self->order);
    return loss->margins && loss->probabilities && loss->labels && loss->weights &&
                   self->block_bounds && self->of_row && self->order
               ? CI_OK
               : CI_ERROR_MEMORY;
}

/* Sets the labels, the first margins, and weights divided by their mean. */
static ci_status start_from_shares(booster *self, additive *model, double *mean_weight) {
    const ci_rows *rows = self->rows;
    const float *weights = class_weighted(self->call, rows);
    double *class_total = ci_scratch(self->call, rows->classes, sizeof *class_total);
    if (!weights || !class_total)
        return CI_ERROR_MEMORY;
    double total = 0;
    for (size_t i = 0; i < rows->count; i++) {
        class_total[rows->y[i]] += weights[i];
        total += weights[i];
    }
    *mean_weight = total / (double)rows->count;
    for (size_t i = 0; i < rows->count; i++) {
        self->loss.labels[i] = (uint32_t)rows->y[i];
        self->loss.weights[i] = (float)(weights[i] / *mean_weight);
    }
    for (size_t c = 0; c < rows->classes; c++) {
        float margin = (float)log(class_total[c] / total);
        model->constants[c] = margin;
        for (size_t i = 0; i < self->loss.stride; i++)
            self->loss.margins[c * self->loss.stride + i] = margin;
    }
    return CI_OK;
}

static ci_status make_engine(booster *self, double mean_weight) {
    ci_call *call = self->call;
    double classes = (double)classes_with_rows(self->rows);
    double damping = self->rows->classes > 2 ? (classes - 1) / classes : 1;
    leafwise_rules rules = {.max_depth = ci_count(call, "max_depth"),
                            .max_leaves = ci_count(call, "max_leaf_nodes"),
                            .min_leaf = ci_count(call, "min_samples_leaf"),
                            .max_features = read_max_features(call),
                            .l2 = ci_real(call, "l2_regularization") / mean_weight,
                            .min_curvature = MIN_CURVATURE,
                            .learning_rate = ci_real(call, "learning_rate") * damping};
    const binned_table *table;
    CI_TRY(bin_columns(call, self->rows, ci_count(call, "max_bins"), &table));
    return leafwise_new(call, table, &rules, &self->engine);
}

static size_t block_end(const booster *self, size_t block) {
    return smaller((block + 1) * BLOCK_ROWS, self->loss.stride);
}

static ci_status predict_block(ci_call *call, void *context, size_t block) {
    booster *self = context;
    size_t first = block * BLOCK_ROWS, end = block_end(self, block);
    self->block_bounds[block] = self->kernels->softmax(&self->loss, first, end);
    return ci_work(call, (end - first) * self->loss.classes / 2);
}

static ci_status differentiate_block(ci_call *call, void *context, size_t block) {
    const booster *self = context;
    size_t first = block * BLOCK_ROWS, end = block_end(self, block);
    self->kernels->differentiate(&self->loss, self->class, (float)(1 / self->unit), first, end,
                                 self->of_row);
    return ci_work(call, WORK_PER_ROW * (end - first));
}

/* Takes each row with the chance `subsample`. The same seed gives the same rows, in rising order.
 */
static void list_rows(booster *self, uint64_t seed) {
    uint32_t count = (uint32_t)self->rows->count, *order = self->order;
    size_t used = 0;
    if (self->subsample == 1) {
        for (uint32_t i = 0; i < count; i++)
            order[i] = i;
        self->used = count;
        return;
    }
    rng stream = {seed};
    uint64_t limit = (uint64_t)ldexp(self->subsample, 64);
    for (uint32_t i = 0; i < count; i++) {
        order[used] = order[count - 1 - (i - used)] = i;
        used += rng_next(&stream) < limit;
    }
    self->used = used;
}

static ci_status add_round(booster *self, additive *model) {
    const ci_rows *rows = self->rows;
    CI_TRY(ci_parallel(self->call, self->blocks, predict_block, self));
    double bound = 0;
    for (size_t block = 0; block < self->blocks; block++)
        bound += self->block_bounds[block];
    self->unit = ldexp(bound, -30);
    uint64_t seed = rng_next(&self->stream);
    for (size_t c = 0; c < rows->classes; c++) {
        if (!additive_grows(rows, c))
            continue;
        self->class = c;
        CI_TRY(ci_parallel(self->call, self->blocks, differentiate_block, self));
        list_rows(self, seed);
        leafwise_task task = {self->of_row,
                              self->unit,
                              {self->order, self->used},
                              {self->order + self->used, rows->count - self->used},
                              self->loss.margins + c * self->loss.stride};
        const tree *grown;
        CI_TRY(leafwise_grow(self->engine, &task, &self->stream, &grown));
        tree_list *list = &model->lists[c];
        CI_TRY(keep_tree(self->call, grown, 1, &list->trees[list->count++]));
    }
    model->round_weights[model->rounds++] = 1;
    return CI_OK;
}

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    booster self = {call, rows, SIMD_PICK(newton_steps), .subsample = ci_real(call, "subsample"),
                    .stream = {ci_random(call)}};
    size_t rounds = ci_count(call, "n_estimators");
    double mean_weight;
    CI_TRY(additive_init(call, rows, rounds, state));
    CI_TRY(allocate(&self));
    CI_TRY(start_from_shares(&self, state, &mean_weight));
    CI_TRY(make_engine(&self, mean_weight));
    for (size_t round = 0; round < rounds; round++)
        CI_TRY(add_round(&self, state));
    return CI_OK;
}

const ci_component gradient_boosting_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "gradient_boosting",
    .summary = "Adds small trees that each take a Newton step on the log loss",
    .source = "Friedman, Greedy Function Approximation, Annals of Statistics 29(5), 2001",
    .traits = CI_USES_WEIGHTS | CI_SMOOTH_SCORES,
    .params = params,
    .fit = fit,
    ADDITIVE_FUNCTIONS,
};
