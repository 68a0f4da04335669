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

static inline __attribute__((always_inline)) doubles odds_of(doubles behind) {
    return pick_doubles(behind > splat_double(-1e300), exp_doubles(behind), splat_double(0));
}

/* NaN becomes the lower bound. */
static inline doubles bounded(doubles margins) {
    return lower_doubles(higher_doubles(margins, splat_double(-DBL_MAX / 2)),
                         splat_double(DBL_MAX / 2));
}

static void softmax(double *margins, size_t count, size_t classes) {
    size_t cells = count * classes;
    for (double *row = margins; row < margins + cells; row += classes) {
        double top = -DBL_MAX;
        for (size_t c = 0; c < classes; c++) {
            row[c] = bounded(splat_double(row[c]))[0];
            top = row[c] > top ? row[c] : top;
        }
        for (size_t c = 0; c < classes; c++)
            row[c] -= top;
    }
    for (size_t at = 0; at < cells; at += DOUBLE_LANES)
        store_some_doubles(margins + at, odds_of(load_some(margins + at, cells - at)), cells - at);
    for (double *row = margins; row < margins + cells; row += classes) {
        double sum = 0;
        for (size_t c = 0; c < classes; c++)
            sum += row[c];
        for (size_t c = 0; c < classes; c++)
            row[c] /= sum;
    }
}

/* The same for two classes, whose margins lie in neighbouring lanes. */
static void logistic(double *margins, size_t cells) {
    for (size_t at = 0; at < cells; at += DOUBLE_LANES) {
        doubles own = bounded(load_some(margins + at, cells - at)), lead = own - swap_pairs(own);
        doubles odds = odds_of(lower_doubles(lead, -lead));
        doubles scores = pick_doubles(lead > splat_double(0), splat_double(1), odds) / (1 + odds);
        store_some_doubles(margins + at, scores, cells - at);
    }
}

static void to_scores(double *margins, size_t count, size_t classes) {
    if (classes == 2)
        logistic(margins, 2 * count);
    else
        softmax(margins, count, classes);
}

const margin_routines SIMD_NAME(margin_code) = {linear, to_scores};
