#include "numeric/kernel.h"

#include "numeric/vector_math.h"

#define INLINE static inline __attribute__((always_inline))

/* The kernel's parameters as `finish` uses them, with exponents in base 2. */
typedef struct shape {
    size_t degree;
    float gamma, coef0;
} shape;

static shape shape_of(const kernel *function) {
    double scale = function->kind == KERNEL_RBF       ? LOG2_E
                   : function->kind == KERNEL_SIGMOID ? 2 * LOG2_E
                                                      : 1;
    return (shape){function->degree, (float)(scale * function->gamma),
                   (float)(scale * function->coef0)};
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
        return exp2_floats(lower_floats(splat_float(0), by.gamma * (dot + dot - lengths)));
    case KERNEL_SIGMOID:
        return 1 - 2 / (exp2_floats(lower_floats(by.gamma * dot + by.coef0, splat_float(70))) + 1);
    default:
        return dot;
    }
}

/* A lone query needs more rows at a time, to have enough sums in flight. */
INLINE void dot_two_panels(const float *column, size_t columns, const float *query, float *out) {
    const float *next = column + (columns + 1) * PANEL_ROWS;
    for (size_t i = 0; i < PANEL_ROWS; i += (size_t)2 * LANES) {
        floats sums[4] = {{0}};
        for (size_t j = 0, at = i; j < columns; j++, at += PANEL_ROWS) {
            sums[0] += query[j] * load_floats(column + at);
            sums[1] += query[j] * load_floats(column + at + LANES);
            sums[2] += query[j] * load_floats(next + at);
            sums[3] += query[j] * load_floats(next + at + LANES);
        }
        for (size_t v = 0; v < 4; v++)
            store_floats(out + i + v / 2 * PANEL_ROWS + v % 2 * LANES, sums[v]);
    }
}

/* `count` is a constant wherever this is inlined, so the sums stay in registers. */
INLINE void dot_rows(const panels *rows, const float *const *queries, size_t count,
                     float *const *out) {
    size_t columns = rows->columns, padded = panels_padded(rows->count);
    size_t i = 0;
    for (; count == 1 && i + (size_t)2 * PANEL_ROWS <= padded; i += (size_t)2 * PANEL_ROWS)
        dot_two_panels(panel_at(rows, i), columns, queries[0], out[0] + i);
    for (; i < padded; i += (size_t)2 * LANES) {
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

static inline float squared_length(const float *row, size_t columns) {
    float length = 0; /* summed as panels_fill does, so that the kernel is exactly symmetric */
    for (size_t j = 0; j < columns; j++)
        length += row[j] * row[j];
    return length;
}

/* The queries go through `finish` side by side, since each alone would wait on its own results. */
INLINE void finish_rows(size_t kind, shape by, panels rows, const float *const *queries,
                        size_t count, float *const *out) {
    float own[KERNEL_BATCH], *values[KERNEL_BATCH];
    for (size_t q = 0; q < count; q++) {
        own[q] = kind == KERNEL_RBF ? squared_length(queries[q], rows.columns) : 0;
        values[q] = out[q];
    }
    for (size_t first = 0; first < rows.count; first += PANEL_ROWS) {
        const float *lengths = panel_at(&rows, first) + rows.columns * PANEL_ROWS;
        for (size_t i = 0; i < PANEL_ROWS; i += LANES) {
            floats length = load_floats(lengths + i), finished[KERNEL_BATCH];
            for (size_t q = 0; q < count; q++)
                finished[q] = finish(kind, by, load_floats(values[q] + first + i), length + own[q]);
            for (size_t q = 0; q < count; q++)
                store_floats(values[q] + first + i, finished[q]);
        }
    }
}

INLINE void some_rows(const kernel *function, const panels *rows, const float *const *queries,
                      size_t count, float *const *out) {
    dot_rows(rows, queries, count, out);
    if (function->kind == KERNEL_POLY)
        finish_rows(KERNEL_POLY, shape_of(function), *rows, queries, count, out);
    else if (function->kind == KERNEL_RBF)
        finish_rows(KERNEL_RBF, shape_of(function), *rows, queries, count, out);
    else if (function->kind == KERNEL_SIGMOID)
        finish_rows(KERNEL_SIGMOID, shape_of(function), *rows, queries, count, out);
}

static void kernel_rows(const kernel *function, const panels *rows, const float *const *queries,
                        size_t count, float *const *out) {
    if (count == KERNEL_BATCH)
        some_rows(function, rows, queries, KERNEL_BATCH, out);
    for (size_t q = 0; count != KERNEL_BATCH && q < count; q++)
        some_rows(function, rows, queries + q, 1, out + q);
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
