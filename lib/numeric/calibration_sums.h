/* The inner loops of calibration.c where there are two classes. */
#ifndef CIMBAL_NUMERIC_CALIBRATION_SUMS_H
#define CIMBAL_NUMERIC_CALIBRATION_SUMS_H

#include "base/cpu.h"
#include "numeric/calibration.h"

/* The loss at one point, with its gradient and the lower triangle of its Hessian. */
typedef struct expansion {
    double softened, loss;
    double *gradient, *hessian, *p;
} expansion;

typedef struct calibration_routines {
    void (*expand)(const targets *aim, const float *logits, const double *fit, expansion *at);

    /* The log loss of the logits share * (sum + extra). */
    double (*loss_of_mean)(const targets *aim, const float *sum, const float *extra, double share);
} calibration_routines;

SIMD_DECLARE(calibration_routines, calibration_code);

#endif
