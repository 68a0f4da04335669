/* Dense algebra on row-major matrices, by OpenBLAS and LAPACKE. Any number of threads may call
 * these at once, on any variant of OpenBLAS, and its thread count changes no result. */
#ifndef CIMBAL_NUMERIC_ALGEBRA_H
#define CIMBAL_NUMERIC_ALGEBRA_H

#include <cimbal/plugin.h>

typedef struct matrix {
    size_t rows, columns;
    double *values;
} matrix;

/* In scratch memory, zeroed. Its values are NULL if memory ran out. */
static inline matrix matrix_new(ci_call *call, size_t rows, size_t columns) {
    return (matrix){rows, columns, ci_scratch(call, rows, columns * sizeof(double))};
}

static inline double *matrix_row(matrix of, size_t row) { return of.values + row * of.columns; }

/* product = a b, and product = a' b. */
ci_status matrix_multiply(ci_call *call, matrix a, matrix b, matrix product);
ci_status matrix_cross(ci_call *call, matrix a, matrix b, matrix product);

/* Replaces a positive definite S by the upper triangular W for which W' S W is the identity. */
ci_status matrix_whitener(ci_call *call, matrix square);

#endif
