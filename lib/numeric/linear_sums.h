/* The inner loops of linear_fit.c: sums over one chunk of rows. */
#ifndef CIMBAL_NUMERIC_LINEAR_SUMS_H
#define CIMBAL_NUMERIC_LINEAR_SUMS_H

#include "base/cpu.h"
#include "numeric/linear_fit.h"

enum { CHUNK_ROWS = 8 * PANEL_ROWS };

/* A chunk starts at row `first`. `curvatures` has an element for each padded row of the problem. */
typedef struct linear_routines {
    /* Returns the chunk's loss and adds its gradient. With one output, it also writes each row's
     * second derivative. `margins` is room for outputs x CHUNK_ROWS numbers. */
    double (*add_gradient)(const linear_problem *problem, size_t first, const double *coefficients,
                           double *margins, float *curvatures, double *gradient);

    /* Adds the lower triangle of the chunk's Hessian. */
    void (*add_hessian)(const linear_problem *problem, size_t first, const float *curvatures,
                        double *hessian);
} linear_routines;

SIMD_DECLARE(linear_routines, linear_code);

#endif
