#include "numeric/smo.h"
#include "numeric/smo_steps.h"

#include <math.h>

/* No gradient can pass the largest kernel value times the sum of the bounds. */
ci_status dual_check_range(ci_call *call, const dual_problem *problem) {
    const kernel *function = &problem->function;
    double longest = 0, total = 0, largest = 1;
    for (size_t i = 0; i < problem->count; i++)
        total += fabs(problem->bounds[i]);
    bool unbounded = function->kind == KERNEL_LINEAR || function->kind == KERNEL_POLY;
    for (size_t i = 0; unbounded && i < problem->count; i++) {
        const float *row = dual_row(problem, i);
        float length = 0;
        for (size_t j = 0; j < problem->columns; j++)
            length += row[j] * row[j];
        longest = length > longest ? length : longest;
    }
    if (function->kind == KERNEL_LINEAR)
        largest = longest;
    if (function->kind == KERNEL_POLY)
        largest = pow(function->gamma * longest + fabs(function->coef0), (double)function->degree);
    if (fmax(largest, 1) * fmax(total, 1) < SMO_BARRIER / 8)
        return CI_OK;
    return ci_fail(call, CI_ERROR_FIT,
                   "kernel values up to %.3g and costs that sum to %.3g would overflow: lower C, "
                   "gamma or degree",
                   largest, total);
}
