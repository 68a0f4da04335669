#include "classifiers/margins.h"

#include "numeric/vector_math.h"

#include <float.h>

static void linear(const double *coefficients, const float *x, size_t count, size_t columns,
                   double *margins, size_t stride) {
    for (size_t i = 0; i < count; i++, x += columns) {
        partial_sums sums = {0};
        size_t j = 0;
        while (j + SUM_PARTS <= columns)
            for (size_t v = 0; v < SUM_VECTORS; v++, j += DOUBLE_LANES)
                sums.vectors[v] += load_doubles(coefficients + j) * load_widened(x + j);
        double rest = coefficients[columns];
        for (; j < columns; j++)
            rest += coefficients[j] * x[j];
        margins[i * stride] = total_of(sums) + rest;
    }
}

static inline doubles odds_of(doubles behind) {
    return pick_doubles(behind > splat_double(-1e300), exp_doubles(behind), splat_double(0));
}

static inline __attribute__((always_inline)) void softmax(double *margins, size_t count,
                                                          size_t classes) {
    size_t cells = count * classes, at = 0;
    for (size_t i = 0; i < cells; i++) {
        double margin = margins[i] > -DBL_MAX / 2 ? margins[i] : -DBL_MAX / 2;
        margins[i] = margin < DBL_MAX / 2 ? margin : DBL_MAX / 2;
    }
    for (double *row = margins; row < margins + cells; row += classes) {
        double top = row[0];
        for (size_t c = 1; c < classes; c++)
            top = row[c] > top ? row[c] : top;
        for (size_t c = 0; c < classes; c++)
            row[c] -= top;
    }
    for (; at + DOUBLE_LANES <= cells; at += DOUBLE_LANES)
        store_doubles(margins + at, odds_of(load_doubles(margins + at)));
    for (; at < cells; at++)
        margins[at] = odds_of(splat_double(margins[at]))[0];
    for (double *row = margins; row < margins + cells; row += classes) {
        double sum = 0;
        for (size_t c = 0; c < classes; c++)
            sum += row[c];
        for (size_t c = 0; c < classes; c++)
            row[c] /= sum;
    }
}

static void to_scores(double *margins, size_t count, size_t classes) {
    if (classes == 2)
        softmax(margins, count, 2); /* with a constant, the loops over rows become vector code */
    else
        softmax(margins, count, classes);
}

const margin_routines SIMD_NAME(margin_code) = {linear, to_scores};
