/* The inner loop of smo.c: steps on pairs of multipliers, within one working set. */
#ifndef CIMBAL_NUMERIC_SMO_STEPS_H
#define CIMBAL_NUMERIC_SMO_STEPS_H

#include "numeric/kernel.h"

enum { MAX_WORKING_ROWS = 1024 }; /* a power of two */

/* Gradients must stay far below this, which is added to one to rule its row out. */
#define SMO_BARRIER 1e31F

typedef struct working_set {
    size_t count;
    double *multiplier, *lowest, *highest;

    /* Padded like panels. */
    float *gradient;
    float *half_diagonal;
    float *rise_barrier, *fall_barrier;

    /* Kernel values within the set. `fetch` fills in a row that is still NULL. */
    const float **rows;
    void (*fetch)(void *context, size_t row);
    void *context;
} working_set;

typedef struct smo_routines {
    /* Steps until no pair violates optimality by `tolerance`. Returns how many steps it took. */
    size_t (*run)(const working_set *set, float tolerance, size_t max_steps);
} smo_routines;

SIMD_DECLARE(smo_routines, smo_code);

#endif
