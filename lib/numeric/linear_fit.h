/* Fitting margins z = W x + b to minimise
 *
 *     sum_i weight_i loss(z_i, y_i) + l2 / 2 |W|^2 + l1 |W|_1. */
#ifndef CIMBAL_NUMERIC_LINEAR_FIT_H
#define CIMBAL_NUMERIC_LINEAR_FIT_H

#include "numeric/panels.h"

#include <cimbal/plugin.h>

typedef enum linear_loss {
    LOSS_LOGISTIC,      /* ln(1 + exp(-y z)), for y = +-1 */
    LOSS_SQUARED_HINGE, /* max(0, 1 - y z)^2 */
    LOSS_ROUNDED_HINGE, /* max(0, 1 - y z), with a parabola over the first `rounding` of its rise */
    LOSS_SOFTMAX        /* ln(sum_k exp(z_k)) - z_y, for y the index of an output */
} linear_loss;

typedef struct linear_problem {
    panels rows;
    const float *targets, *weights; /* padded like the panels, with weights of 0 */
    linear_loss loss;
    double rounding;
    size_t outputs; /* 1, except under softmax */
    double l1, l2;
    bool penalise_intercept;
    double tolerance; /* on the gradient's largest entry, relative to that at the start */
    size_t max_steps;
} linear_problem;

/* Starts from `coefficients`, which holds for each output one per column and then the intercept. */
ci_status linear_fit(ci_call *call, const linear_problem *problem, double *coefficients,
                     bool *capped);

#endif
