/* Arithmetic on plain vectors of doubles, in an order that no CPU changes. */
#ifndef CIMBAL_NUMERIC_DENSE_H
#define CIMBAL_NUMERIC_DENSE_H

#include <math.h>
#include <stddef.h>

static inline double dense_dot(const double *a, const double *b, size_t count) {
    double part[4] = {0};
    size_t whole = count - count % 4;
    for (size_t i = 0; i < whole; i += 4)
        for (size_t k = 0; k < 4; k++)
            part[k] += a[i + k] * b[i + k];
    for (size_t i = whole; i < count; i++)
        part[0] += a[i] * b[i];
    return (part[0] + part[2]) + (part[1] + part[3]);
}

/* to += factor * from */
static inline void dense_add(double *restrict to, double factor, const double *restrict from,
                             size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] += factor * from[i];
}

/* Solves L x = b in place, where the lower triangle of `square` holds L. */
static inline void dense_forward(const double *square, size_t size, double *x) {
    for (size_t i = 0; i < size; i++)
        x[i] = (x[i] - dense_dot(square + i * size, x, i)) / square[i * size + i];
}

/* Leaves L of L L' in the lower triangle. No pivot falls below this share of its diagonal entry. */
static inline void dense_cholesky(double *square, size_t size, double least) {
    for (size_t i = 0; i < size; i++) {
        double *row = square + i * size;
        for (size_t j = 0; j < i; j++)
            row[j] = (row[j] - dense_dot(row, square + j * size, j)) / square[j * size + j];
        row[i] = sqrt(fmax(row[i] - dense_dot(row, row, i), least * row[i]));
    }
}

/* Newton's step: solves H x = -g, factoring the lower triangle of H in place. */
static inline void dense_newton_step(double *hessian, const double *gradient, size_t size,
                                     double least, double *x) {
    dense_cholesky(hessian, size, least);
    for (size_t i = 0; i < size; i++)
        x[i] = -gradient[i];
    dense_forward(hessian, size, x);
    for (size_t i = size; i-- > 0;) {
        x[i] /= hessian[i * size + i];
        dense_add(x, -x[i], hessian + i * size, i);
    }
}

#endif
