#include "numeric/kernel.h"

#include "numeric/vector_math.h"

#define INLINE static inline __attribute__((always_inline))

/* The kernel's parameters in the precision that they are used in. */
typedef struct shape {
    size_t degree;
    float gamma, coef0;
} shape;

static shape shape_of(const kernel *function) {
    return (shape){function->degree, (float)function->gamma, (float)function->coef0};
}

INLINE floats power(floats base, size_t exponent) {
    floats result = exponent & 1 ? base : splat_float(1);
    while (exponent >>= 1) {
        base *= base;
        if (exponent & 1)
            result *= base;
    }
    return result;
}

/* K(a, b), given <a, b> and |a|^2 + |b|^2. */
INLINE floats finish(size_t kind, shape by, floats dot, floats lengths) {
    switch (kind) {
    case KERNEL_POLY:
        return power(by.gamma * dot + by.coef0, by.degree);
    case KERNEL_RBF:
        return exp_floats(lower_floats(splat_float(0), by.gamma * (dot + dot - lengths)));
    case KERNEL_SIGMOID:
        return 1 - 2 / (exp_floats(2 * by.gamma * dot + 2 * by.coef0) + 1);
    default:
        return dot;
    }
}

/* `count` is a constant wherever this is inlined, so the sums stay in registers. */
INLINE void dot_rows(const panels *rows, const float *const *queries, size_t count,
                     float *const *out) {
    size_t columns = rows->columns, padded = panels_padded(rows->count);
    for (size_t i = 0; i < padded; i += (size_t)2 * LANES) {
        const float *column = panel_at(rows, i - i % PANEL_ROWS) + i % PANEL_ROWS;
        floats left[KERNEL_BATCH] = {{0}}, right[KERNEL_BATCH] = {{0}};
        for (size_t j = 0; j < columns; j++, column += PANEL_ROWS) {
            for (size_t q = 0; q < count; q++) {
                left[q] += queries[q][j] * load_floats(column);
                right[q] += queries[q][j] * load_floats(column + LANES);
            }
        }
        for (size_t q = 0; q < count; q++) {
            store_floats(out[q] + i, left[q]);
            store_floats(out[q] + i + LANES, right[q]);
        }
    }
}

INLINE void finish_row(size_t kind, shape by, panels rows, const float *query, float *values) {
    float length = 0;
    for (size_t j = 0; kind == KERNEL_RBF && j < rows.columns; j++)
        length += query[j] * query[j];
    for (size_t first = 0; first < rows.count; first += PANEL_ROWS, values += PANEL_ROWS) {
        const float *lengths = panel_at(&rows, first) + rows.columns * PANEL_ROWS;
        for (size_t i = 0; i < PANEL_ROWS; i += LANES)
            store_floats(values + i, finish(kind, by, load_floats(values + i),
                                            load_floats(lengths + i) + length));
    }
}

static void kernel_rows(const kernel *function, const panels *rows, const float *const *queries,
                        size_t count, float *const *out) {
    if (count == KERNEL_BATCH)
        dot_rows(rows, queries, KERNEL_BATCH, out);
    shape by = shape_of(function);
    for (size_t q = 0; q < count; q++) {
        if (count != KERNEL_BATCH)
            dot_rows(rows, queries + q, 1, out + q);
        if (function->kind == KERNEL_POLY)
            finish_row(KERNEL_POLY, by, *rows, queries[q], out[q]);
        else if (function->kind == KERNEL_RBF)
            finish_row(KERNEL_RBF, by, *rows, queries[q], out[q]);
        else if (function->kind == KERNEL_SIGMOID)
            finish_row(KERNEL_SIGMOID, by, *rows, queries[q], out[q]);
    }
}

static void diagonal(const kernel *function, const panels *rows, float *out) {
    shape by = shape_of(function);
    for (size_t i = 0; i < panels_padded(rows->count); i += LANES) {
        const float *panel = panel_at(rows, i - i % PANEL_ROWS);
        floats length = load_floats(panel + rows->columns * PANEL_ROWS + i % PANEL_ROWS);
        store_floats(out + i, finish(function->kind, by, length, length + length));
    }
}

INLINE void subtract_some(double *sums, size_t length, float *const *values, const double *factors,
                          size_t count) {
    const float *from[KERNEL_BATCH];
    double factor[KERNEL_BATCH];
    for (size_t q = 0; q < count; q++) {
        from[q] = values[q];
        factor[q] = factors[q];
    }
    for (size_t i = 0; i < length; i += DOUBLE_LANES) {
        doubles sum = load_doubles(sums + i);
        for (size_t q = 0; q < count; q++)
            sum -= factor[q] * load_widened(from[q] + i);
        store_doubles(sums + i, sum);
    }
}

static void subtract(double *sums, size_t length, float *const *values, const double *factors,
                     size_t count) {
    if (count == KERNEL_BATCH)
        subtract_some(sums, length, values, factors, KERNEL_BATCH);
    for (size_t q = 0; count != KERNEL_BATCH && q < count; q++)
        subtract_some(sums, length, values + q, factors + q, 1);
}

static double combine(const float *values, const double *factors, size_t length) {
    partial_sums even = {0}, odd = {0};
    for (size_t i = 0; i < length; i += (size_t)2 * SUM_PARTS) {
        for (size_t v = 0, at = i; v < SUM_VECTORS; v++, at += DOUBLE_LANES) {
            even.vectors[v] += load_doubles(factors + at) * load_widened(values + at);
            odd.vectors[v] +=
                load_doubles(factors + at + SUM_PARTS) * load_widened(values + at + SUM_PARTS);
        }
    }
    return total_of(even) + total_of(odd);
}

const kernel_routines SIMD_NAME(kernel_code) = {kernel_rows, diagonal, subtract, combine};
