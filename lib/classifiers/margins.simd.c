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

static inline double bounded(double margin) {
    margin = margin > -DBL_MAX / 2 ? margin : -DBL_MAX / 2;
    return margin < DBL_MAX / 2 ? margin : DBL_MAX / 2;
}

static void exponentiate(double *behind, size_t count) {
    size_t at = 0;
    for (; at + DOUBLE_LANES <= count; at += DOUBLE_LANES)
        store_doubles(behind + at, odds_of(load_doubles(behind + at)));
    for (; at < count; at++)
        behind[at] = odds_of(splat_double(behind[at]))[0];
}

static void softmax(double *margins, size_t count, size_t classes) {
    size_t cells = count * classes;
    for (double *row = margins; row < margins + cells; row += classes) {
        double top = -DBL_MAX;
        for (size_t c = 0; c < classes; c++) {
            row[c] = bounded(row[c]);
            top = row[c] > top ? row[c] : top;
        }
        for (size_t c = 0; c < classes; c++)
            row[c] -= top;
    }
    exponentiate(margins, cells);
    for (double *row = margins; row < margins + cells; row += classes) {
        double sum = 0;
        for (size_t c = 0; c < classes; c++)
            sum += row[c];
        for (size_t c = 0; c < classes; c++)
            row[c] /= sum;
    }
}

/* The same for two classes, with one exponential a row and each row in a lane. `rows` is 1 or
 * DOUBLE_LANES. */
static inline __attribute__((always_inline)) void logistic(double *pairs, size_t rows) {
    double leads[DOUBLE_LANES];
    for (size_t i = 0; i < rows; i++)
        leads[i] = bounded(pairs[2 * i + 1]) - bounded(pairs[2 * i]);
    doubles lead = rows == 1 ? splat_double(*leads) : load_doubles(leads);
    doubles odds = odds_of(lower_doubles(lead, -lead));
    doubles likelier = 1 / (1 + odds), rarer = odds / (1 + odds);
    longs second_leads = lead > splat_double(0);
    double first[DOUBLE_LANES], second[DOUBLE_LANES];
    store_doubles(first, pick_doubles(second_leads, rarer, likelier));
    store_doubles(second, pick_doubles(second_leads, likelier, rarer));
    for (size_t i = 0; i < rows; i++) {
        pairs[2 * i] = first[i];
        pairs[2 * i + 1] = second[i];
    }
}

static void to_scores(double *margins, size_t count, size_t classes) {
    if (classes != 2) {
        softmax(margins, count, classes);
        return;
    }
    size_t row = 0;
    for (; row + DOUBLE_LANES <= count; row += DOUBLE_LANES)
        logistic(margins + 2 * row, DOUBLE_LANES);
    for (; row < count; row++)
        logistic(margins + 2 * row, 1);
}

const margin_routines SIMD_NAME(margin_code) = {linear, to_scores};
