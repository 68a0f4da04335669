/* Each step minimises f's quadratic model plus the l1 term: by Cholesky's factors where there is no
 * such term, else by coordinate descent (Yuan, Ho and Lin, JMLR 13, 2012). */
#include "numeric/descent.h"

#include "numeric/dense.h"

#include <math.h>
#include <string.h>

/* The share that each diagonal entry is raised by. It outweighs the Hessian's rounding errors, and
 * keeps steps finite along columns that repeat each other. */
#define DAMPING 1e-7

static void damp(double *hessian, size_t size) {
    double largest = 1e-30;
    for (size_t j = 0; j < size; j++)
        largest = fmax(largest, hessian[j * size + j]);
    for (size_t j = 0; j < size; j++)
        hessian[j * size + j] += DAMPING * (hessian[j * size + j] + DAMPING * largest);
}

static ci_status solve_smooth(ci_call *call, double *hessian, descent *at) {
    size_t size = at->goal.size;
    dense_newton_step(hessian, at->gradient, size, DAMPING, at->direction);
    return ci_work(call, size * size * (size + 60) / 24);
}

/* Returns the steepest slope that it met. `gradient` follows that of the quadratic model. */
static double sweep(const double *hessian, const double *l1, size_t size, double *point,
                    double *gradient) {
    double steepest = 0;
    for (size_t j = 0; j < size; j++) {
        double slope = fabs(shortest_slope(gradient[j], point[j], l1[j]));
        if (slope == 0)
            continue;
        steepest = slope > steepest ? slope : steepest;
        double reach = 1 / hessian[j * size + j], free = point[j] - gradient[j] * reach;
        double shrunk = fabs(free) - l1[j] * reach, next = shrunk > 0 ? copysign(shrunk, free) : 0;
        dense_add(gradient, next - point[j], hessian + j * size, size);
        point[j] = next;
    }
    return steepest;
}

static ci_status solve_sparse(ci_call *call, const double *hessian, descent *at) {
    enum { MAX_SWEEPS = 500, SWEEPS_PER_CHECK = 16 };
    size_t size = at->goal.size;
    double enough = fmax(0.02 * at->steepest, 0.5 * at->enough), steepest = INFINITY;
    memcpy(at->trial, at->point, size * sizeof(double));
    memcpy(at->trial_gradient, at->gradient, size * sizeof(double));
    for (size_t sweeps = 0; sweeps < MAX_SWEEPS && steepest > enough; sweeps++) {
        steepest = sweep(hessian, at->goal.l1, size, at->trial, at->trial_gradient);
        if (sweeps % SWEEPS_PER_CHECK == 0)
            CI_TRY(ci_work(call, SWEEPS_PER_CHECK * size * (size + 40) / 6));
    }
    for (size_t j = 0; j < size; j++)
        at->direction[j] = at->trial[j] - at->point[j];
    return CI_OK;
}

ci_status newton_descend(ci_call *call, descent *at, size_t max_steps) {
    if (!descent_goes_on(at, max_steps))
        return CI_OK;
    size_t size = at->goal.size;
    double *hessian = ci_scratch_unset(call, size * size, sizeof *hessian);
    if (!hessian)
        return CI_ERROR_MEMORY;
    while (descent_goes_on(at, max_steps)) {
        CI_TRY(at->goal.hessian(call, at->goal.context, hessian));
        damp(hessian, size);
        CI_TRY(at->goal.l1 ? solve_sparse(call, hessian, at) : solve_smooth(call, hessian, at));
        CI_TRY(descent_step(call, at, false));
    }
    ci_release(call, hessian);
    return CI_OK;
}
