/* Under the linear kernel the dual is flat in all but a few directions, and with a large C, SMO
 * needs millions of steps. The primal has only a coefficient per column. With the hinge's corner
 * rounded over a width h, Newton steps solve it (Chapelle, Neural Computation 19, 2007), and a row
 * that falls short of its margin by s has the multiplier y C min(1, s / h). */
#include "numeric/smo_start.h"

#include "numeric/linear_fit.h"

#include <math.h>

/* The Newton steps' factoring takes about as long as columns^3 / 4 steps of SMO, which seldom needs
 * fewer than 20 per row. */
size_t smo_steps_before_warm_start(const dual_problem *dual) {
    enum { MOST_COLUMNS = 256, ROWS_PER_COLUMN = 3 };
    size_t columns = dual->columns;
    if (dual->function.kind != KERNEL_LINEAR || columns > MOST_COLUMNS ||
        dual->count < ROWS_PER_COLUMN * columns)
        return SIZE_MAX;
    size_t steps = smaller(columns * columns * columns / 4, dual->max_steps / 2);
    return steps < 20 * dual->count ? 0 : steps;
}

/* Narrows the corner in stages, each starting where the last ended, and gives the final width.
 * No pair of rows violates optimality by much more than that. */
static ci_status solve_primal(ci_call *call, const dual_gradient *gradient, double *coefficients,
                              double *width) {
    const dual_problem *dual = gradient->problem;
    float *targets = ci_scratch(call, panels_padded(dual->count), sizeof *targets);
    float *weights = ci_scratch(call, panels_padded(dual->count), sizeof *weights);
    if (!targets || !weights)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < dual->count; i++) {
        targets[i] = dual->bounds[i] > 0 ? 1 : -1;
        weights[i] = (float)fabs(dual->bounds[i]);
    }
    linear_problem primal = {.rows = gradient->rows,
                             .targets = targets,
                             .weights = weights,
                             .loss = LOSS_ROUNDED_HINGE,
                             .rounding = 2,
                             .outputs = 1,
                             .l2 = 1,
                             .max_steps = 40};
    for (bool last = false, capped; !last; primal.rounding /= 4) {
        last = primal.rounding <= fmax(dual->tolerance, 1e-3);
        primal.tolerance = last ? 1e-9 : 0.01;
        CI_TRY(linear_fit(call, &primal, coefficients, &capped));
        *width = primal.rounding;
    }
    return CI_OK;
}

/* Takes what the multipliers' sum is off by from free rows if it can, and else from any. */
static void balance(const dual_problem *dual, double *multipliers) {
    double excess = 0;
    for (size_t i = 0; i < dual->count; i++)
        excess += multipliers[i];
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < dual->count && excess != 0; i++) {
            if (multipliers[i] * excess <= 0 || (pass == 0 && multipliers[i] == dual->bounds[i]))
                continue;
            double taken = fabs(excess) < fabs(multipliers[i]) ? excess : multipliers[i];
            multipliers[i] -= taken;
            excess -= taken;
        }
    }
}

ci_status smo_warm_start(ci_call *call, dual_gradient *gradient, double *multipliers) {
    const dual_problem *dual = gradient->problem;
    size_t columns = dual->columns, changed = 0;
    double *coefficients = ci_scratch(call, columns + 1, sizeof *coefficients), width = 1;
    double *fresh = ci_scratch_unset(call, dual->count, sizeof *fresh);
    dual_change *changes = ci_scratch_unset(call, dual->count, sizeof *changes);
    if (!coefficients || !fresh || !changes)
        return CI_ERROR_MEMORY;
    CI_TRY(solve_primal(call, gradient, coefficients, &width));
    for (size_t i = 0; i < dual->count; i++) {
        const float *row = dual_row(dual, i);
        double margin = coefficients[columns];
        for (size_t j = 0; j < columns; j++)
            margin += coefficients[j] * row[j];
        double share = (1 - (dual->bounds[i] > 0 ? margin : -margin)) / width;
        fresh[i] = share > 0 ? dual->bounds[i] * (share < 1 ? share : 1) : 0;
    }
    balance(dual, fresh);
    for (size_t i = 0; i < dual->count; i++) {
        changes[changed] = (dual_change){.row = (uint32_t)i, .amount = fresh[i] - multipliers[i]};
        changed += fresh[i] != multipliers[i];
        multipliers[i] = fresh[i];
    }
    return dual_gradient_apply(call, gradient, changes, changed);
}
