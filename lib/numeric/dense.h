/* Arithmetic on plain vectors of doubles, in an order that no CPU changes. */
#ifndef CIMBAL_NUMERIC_DENSE_H
#define CIMBAL_NUMERIC_DENSE_H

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

#endif
