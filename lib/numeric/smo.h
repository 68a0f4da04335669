/* The dual problem of a two-class support vector machine, in signed multipliers b_i = y_i alpha_i:
 *
 *     maximise  sum_i y_i b_i - 1/2 sum_ij b_i b_j K(x_i, x_j)
 *     where     sum_i b_i = 0, and each b_i lies between 0 and y_i C_i.
 *
 * The margin of a row x is then sum_i b_i K(x_i, x) + bias. */
#ifndef CIMBAL_NUMERIC_SMO_H
#define CIMBAL_NUMERIC_SMO_H

#include "numeric/kernel.h"

#include <cimbal/plugin.h>

typedef struct dual_problem {
    kernel function;
    const float *x;
    size_t columns;
    const uint32_t *rows; /* those of x that take part */
    size_t count;
    const double *bounds; /* y_i C_i, of both signs and never 0 */
    double tolerance;     /* on the largest violation of the optimality conditions by a pair */
    size_t max_steps;
    size_t cache_bytes;
} dual_problem;

static inline const float *dual_row(const dual_problem *problem, size_t row) {
    return problem->x + problem->rows[row] * problem->columns;
}

typedef struct dual_solution {
    double *multipliers; /* the caller provides `count` zeros */
    double bias;
    bool capped; /* max_steps ran out first */
} dual_solution;

/* Refuses a problem whose sums might not be finite. The solvers take only those that pass. */
ci_status dual_check_range(ci_call *call, const dual_problem *problem);

ci_status smo_solve(ci_call *call, const dual_problem *problem, dual_solution *solution);

/* The same by libsvm, which ignores max_steps and takes only one C for each sign. */
ci_status libsvm_solve(ci_call *call, const dual_problem *problem, dual_solution *solution);

#endif
