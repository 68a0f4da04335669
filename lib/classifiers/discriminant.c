/* Regularised discriminant analysis (Friedman, JASA 1989), with Student's t in place of the normal
 * so that outliers do not decide. Class k, with n_k rows of D columns, has the scatter
 *
 *     S_k = (n_k C_k + pooling D C) / (n_k + pooling D) + ridge I,
 *
 * where C_k is its own covariance and C the pooled one: a rare class borrows the shape that it has
 * too few rows to learn. Its margin at x, with q = (x - m_k)' S_k^-1 (x - m_k), is
 *
 *     log prior_k - log |S_k| / 2 - (tail + D) / 2 log(1 + q / tail).
 */
#include "classifiers/class_weight.h"
#include "classifiers/margins.h"
#include "numeric/dense.h"

#include <math.h>

/* Past this many values in all the covariances, only their diagonals are kept. */
enum { MAX_FULL_VALUES = 1 << 18 };

typedef struct discriminant {
    double tail;
    double *constants; /* per class; -infinity where it had no rows */
    double *means;     /* classes x columns */
    double *factors;   /* per class, the Cholesky factor of each block of the scatter */
} discriminant;

/* The scatter is one block of all columns, or a block for each. */
static size_t block_size(const ci_call *call) {
    return call->classes * call->columns * call->columns > MAX_FULL_VALUES ? 1 : call->columns;
}

static void centre(const float *x, const double *mean, size_t columns, double *centred) {
    for (size_t j = 0; j < columns; j++)
        centred[j] = x[j] - mean[j];
}

/* Sets a class's mean, and the lower triangle of its covariance. */
static ci_status measure_class(ci_call *call, const ci_rows *rows, size_t k, double *room,
                               discriminant *model) {
    size_t columns = rows->columns, block = block_size(call), count = rows->class_count[k];
    double *mean = model->means + k * columns, *covariance = model->factors + k * columns * block;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        size_t row = rows->members[k][i];
        double weight = rows->weights ? rows->weights[row] : 1;
        centre(rows->x + row * columns, mean, columns, room);
        dense_add(mean, weight / (total += weight), room, columns);
    }
    for (size_t i = 0; i < count; i++) {
        size_t row = rows->members[k][i];
        double share = (rows->weights ? rows->weights[row] : 1) / total;
        centre(rows->x + row * columns, mean, columns, room);
        for (size_t j = 0; j < columns; j++) {
            size_t first = block > 1 ? 0 : j;
            dense_add(covariance + j * block, share * room[j], room + first, j - first + 1);
        }
        if (i % 64 == 0)
            CI_TRY(ci_work(call, 8 * columns * (block + 24)));
    }
    return CI_OK;
}

/* Turns a class's covariance into its scatter's factor, and returns log |S| / 2. */
static double factor_scatter(ci_call *call, size_t count, const double *pooled, double *own) {
    size_t columns = call->columns, block = block_size(call);
    double borrowed = ci_real(call, "pooling") * (double)columns, ridge = ci_real(call, "ridge");
    double share = borrowed / (borrowed + (double)count), half_log = 0;
    for (size_t at = 0; at < columns * block; at++)
        own[at] += share * (pooled[at] - own[at]);
    for (double *square = own; square < own + columns * block; square += block * block) {
        for (size_t j = 0; j < block; j++)
            square[j * block + j] += ridge;
        dense_cholesky(square, block, 1e-12);
        for (size_t j = 0; j < block; j++)
            half_log += log(square[j * block + j]);
    }
    return half_log;
}

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    discriminant *model = state;
    size_t size = rows->columns * block_size(call);
    *model = (discriminant){ci_real(call, "tail"), ci_keep(call, rows->classes, sizeof(double)),
                            ci_keep(call, rows->classes, rows->columns * sizeof(double)),
                            ci_keep(call, rows->classes, size * sizeof(double))};
    double *pooled = ci_scratch(call, size + rows->columns, sizeof *pooled);
    const float *weights = class_weighted(call, rows);
    if (!model->constants || !model->means || !model->factors || !pooled || !weights)
        return CI_ERROR_MEMORY;
    if (block_size(call) < rows->columns)
        ci_note(call, "the table is wide, so its columns are taken to be independent");
    for (size_t i = 0; i < rows->count; i++)
        model->constants[rows->y[i]] += weights[i];
    for (size_t k = 0; k < rows->classes; k++) {
        CI_TRY(measure_class(call, rows, k, pooled + size, model));
        dense_add(pooled, (double)rows->class_count[k] / (double)rows->count,
                  model->factors + k * size, size);
    }
    for (size_t k = 0; k < rows->classes; k++) {
        model->constants[k] = log(model->constants[k]);
        if (rows->class_count[k])
            model->constants[k] -=
                factor_scatter(call, rows->class_count[k], pooled, model->factors + k * size);
        CI_TRY(ci_work(call, size * (block_size(call) + 60) / 24));
    }
    return CI_OK;
}

static ci_status predict(ci_call *call, const void *state, const float *x, size_t count,
                         double *scores) {
    const discriminant *model = state;
    size_t columns = call->columns, classes = call->classes, block = block_size(call);
    double *off = ci_scratch_unset(call, columns, sizeof *off),
           power = (model->tail + (double)columns) / 2;
    if (!off)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < classes; k++) {
            centre(x + i * columns, model->means + k * columns, columns, off);
            for (size_t j = 0; j < columns; j += block)
                dense_forward(model->factors + (k * columns + j) * block, block, off + j);
            scores[i * classes + k] =
                model->constants[k] - power * log1p(dense_dot(off, off, columns) / model->tail);
        }
        if (i % 64 == 0)
            CI_TRY(ci_work(call, 8 * classes * columns * (block + 50)));
    }
    margins_to_scores(scores, count, classes);
    return CI_OK;
}

static ci_status store(ci_call *call, void *state) {
    discriminant *model = state;
    size_t means = call->classes * call->columns;
    CI_TRY(ci_store_values(call, &model->tail, 1, sizeof(double)));
    CI_TRY(ci_store_array(call, &model->constants, call->classes, sizeof(double)));
    CI_TRY(ci_store_array(call, &model->means, means, sizeof(double)));
    return ci_store_array(call, &model->factors, means * block_size(call), sizeof(double));
}

static const ci_param params[] = {
    {"pooling", CI_PARAM_REAL, "1", "0..1e9", "0.1..100:log", NULL,
     "rows per column that each class borrows from the pooled covariance; 0 is quadratic analysis, "
     "and many is linear"},
    {"ridge", CI_PARAM_REAL, "0.001", "1e-9..1e9", "0.0001..1:log", NULL, "added to each variance"},
    {"tail", CI_PARAM_REAL, "8", "0.1..1e9", NULL, NULL,
     "Student's degrees of freedom; many is normal"},
    {"class_weight", CI_PARAM_CHOICE, "none", "none/balanced/sqrt", NULL, NULL,
     "`balanced` gives the classes equal priors; `sqrt` goes half way"},
    {0},
};

const ci_component discriminant_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "discriminant",
    .summary = "Regularised discriminant analysis, between linear and quadratic, with heavy tails",
    .source = "Friedman, Regularized Discriminant Analysis, JASA 84, 1989",
    .traits = CI_DETERMINISTIC | CI_ONE_HOT | CI_USES_WEIGHTS | CI_SMOOTH_SCORES,
    .params = params,
    .state_size = sizeof(discriminant),
    .fit = fit,
    .predict = predict,
    .store = store,
};
