/* Kernel functions between single rows and panels of rows. */
#ifndef CIMBAL_NUMERIC_KERNEL_H
#define CIMBAL_NUMERIC_KERNEL_H

#include "base/cpu.h"
#include "numeric/panels.h"

typedef enum kernel_kind {
    KERNEL_LINEAR,  /* <a, b> */
    KERNEL_POLY,    /* (gamma <a, b> + coef0)^degree */
    KERNEL_RBF,     /* exp(-gamma |a - b|^2) */
    KERNEL_SIGMOID, /* tanh(gamma <a, b> + coef0) */
    KERNEL_KINDS
} kernel_kind;

typedef struct kernel {
    size_t kind;
    size_t degree;
    double gamma, coef0;
} kernel;

/* This many queries at once cost far less than each alone. */
enum { KERNEL_BATCH = 4 };

/* Each array below has an element for every row of the panels, padding included. */
typedef struct kernel_routines {
    /* out[q][i] = K(queries[q], row i), for up to KERNEL_BATCH queries. */
    void (*rows)(const kernel *function, const panels *rows, const float *const *queries,
                 size_t count, float *const *out);

    /* out[i] = K(row i, row i). */
    void (*diagonal)(const kernel *function, const panels *rows, float *out);

    /* sums[i] -= factors[q] * values[q][i], for each of up to KERNEL_BATCH q in turn. */
    void (*subtract)(double *sums, size_t length, float *const *values, const double *factors,
                     size_t count);

    /* The sum of factors[i] * values[i]. */
    double (*combine)(const float *values, const double *factors, size_t length);
} kernel_routines;

SIMD_DECLARE(kernel_routines, kernel_code);

/* Roughly the nanoseconds that so many kernel values take. */
static inline uint64_t kernel_cost(size_t values, size_t columns) {
    return (uint64_t)values * (columns + 24) / 80;
}

#endif
