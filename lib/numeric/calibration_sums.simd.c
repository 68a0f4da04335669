#include "numeric/calibration_sums.h"

#include "numeric/vector_math.h"

#include <string.h>

typedef int32_t half_ints VECTOR(2 * LANES, 4);

typedef struct some_rows {
    doubles weights, logits;
    longs second; /* whether each is of class 1 */
} some_rows;

/* Past the last row, lanes hold zeros and so have no weight. */
static inline some_rows load_rows(const targets *aim, const float *logits, size_t at) {
    size_t left = aim->rows - at;
    half_ints y = {0};
    if (left >= DOUBLE_LANES)
        y = *(const half_ints *)(aim->y + at);
    else
        memcpy(&y, aim->y + at, left * sizeof *aim->y);
    return (some_rows){load_some(aim->weights + at, left), widen_some(logits + at, left),
                       -__builtin_convertvector(y, longs)};
}

/* log(1 + e^score), given e^-|score|. */
static inline doubles softplus(doubles score, doubles odds) {
    return higher_doubles(score, splat_double(0)) + log_doubles(1 + odds);
}

static void expand(const targets *aim, const float *logits, const double *fit, expansion *at) {
    const doubles zero = splat_double(0), first_target = splat_double(aim->doubts[0]),
                  second_target = splat_double(1 - aim->doubts[1]);
    partial_sums softened = {0}, loss = {0}, gradient[2] = {0}, hessian[3] = {0};
    for (size_t i = 0; i < aim->rows; i += DOUBLE_LANES) {
        size_t v = i / DOUBLE_LANES % SUM_VECTORS;
        some_rows some = load_rows(aim, logits, i);
        doubles z = some.logits, score = fit[0] * z + fit[1];
        doubles odds = exp_doubles(lower_doubles(score, -score)),
                normaliser = softplus(score, odds);
        doubles p = pick_doubles(score > zero, splat_double(1), odds) / (1 + odds);
        doubles target = pick_doubles(some.second, second_target, first_target);
        doubles error = some.weights * (p - target), curve = some.weights * p * (1 - p);
        softened.vectors[v] += some.weights * (normaliser - target * score);
        loss.vectors[v] += some.weights * (normaliser - pick_doubles(some.second, score, zero));
        gradient[0].vectors[v] += error * z;
        gradient[1].vectors[v] += error;
        hessian[0].vectors[v] += curve * z * z;
        hessian[1].vectors[v] += curve * z;
        hessian[2].vectors[v] += curve;
    }
    at->softened = total_of(softened);
    at->loss = total_of(loss);
    at->gradient[0] = total_of(gradient[0]);
    at->gradient[1] = total_of(gradient[1]);
    at->hessian[0] = total_of(hessian[0]);
    at->hessian[2] = total_of(hessian[1]);
    at->hessian[3] = total_of(hessian[2]);
}

static double loss_of_mean_of_two(const targets *aim, const float *sum, const float *extra,
                                  double share) {
    partial_sums loss = {0};
    for (size_t i = 0; i < aim->rows; i += DOUBLE_LANES) {
        some_rows some = load_rows(aim, sum, i);
        doubles score = share * (some.logits + widen_some(extra + i, aim->rows - i));
        doubles against = pick_doubles(some.second, -score, score);
        loss.vectors[i / DOUBLE_LANES % SUM_VECTORS] +=
            some.weights * softplus(against, exp_doubles(lower_doubles(score, -score)));
    }
    return total_of(loss);
}

const calibration_routines SIMD_NAME(calibration_code) = {expand, loss_of_mean_of_two};
