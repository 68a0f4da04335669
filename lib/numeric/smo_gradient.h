/* The dual problem's gradient over all rows, g_i = y_i - sum_j b_j K(x_i, x_j), and the cache of
 * kernel rows that keeps it up to date. */
#ifndef CIMBAL_NUMERIC_SMO_GRADIENT_H
#define CIMBAL_NUMERIC_SMO_GRADIENT_H

#include "numeric/smo.h"

/* A multiplier that has moved. */
typedef struct dual_change {
    uint32_t row;
    bool free; /* it is likely to move again, so its kernel values are worth keeping */
    double amount;
    bool known; /* set by dual_gradient_apply: the cache has the row's kernel values */
} dual_change;

typedef struct dual_gradient {
    const dual_problem *problem;
    panels rows;
    double *values;

    float **cached; /* per row: its kernel values, or NULL */
    float **spare;  /* buffers that rows have given back */
    size_t spare_count;
    size_t buffers_left; /* that the cache may yet allocate */

    double *direction; /* for the linear kernel, which needs no cache */
    float *rounded_direction;
} dual_gradient;

/* Starts from multipliers of zero, in scratch memory. */
ci_status dual_gradient_init(ci_call *call, const dual_problem *problem, dual_gradient *gradient);

/* The result does not depend on what the cache holds, nor on the thread count. */
ci_status dual_gradient_apply(ci_call *call, dual_gradient *gradient, dual_change *changes,
                              size_t count);

#endif
