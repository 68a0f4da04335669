/* The inner loops of gradient boosting.
 *
 * Derivatives are rounded to whole numbers of one unit, so their sums are exact: in any order, on
 * any number of threads, and after one histogram is subtracted from another. */
#ifndef CIMBAL_NUMERIC_TREES_NEWTON_H
#define CIMBAL_NUMERIC_TREES_NEWTON_H

#include "base/cpu.h"
#include "numeric/trees/bins.h"
#include "numeric/trees/slack.h"

/* Of one row's log loss: minus its first derivative, and its second. */
typedef struct derivatives {
    int32_t slope, curvature;
} derivatives;

typedef struct bin_sums {
    int32_t slope, curvature, rows, unused;
} bin_sums;

/* The loss of softmax(margins) against the labels. Each class has `stride` values, a multiple of
 * SLACK, and rows past the last have weight 0. */
typedef struct log_loss {
    size_t classes, stride;
    float *margins, *probabilities;
    uint32_t *labels;
    float *weights;
} log_loss;

/* In the units of the derivatives. */
typedef struct leaf_limits {
    uint32_t min_rows, min_curvature;
    float l2;
} leaf_limits;

/* Bins up to `bin` go left. `score` sums slope^2 / (curvature + l2) over the two sides. */
typedef struct bin_cut {
    float score;
    uint32_t column, bin;
    bin_sums left;
} bin_cut;

enum { FEW_ROWS = SLACK };

typedef struct few_rows {
    size_t count;
    const uint32_t *rows;
    derivatives terms[FEW_ROWS];
} few_rows;

typedef struct newton_kernels {
    /* Sets the probabilities of rows [first, end), both multiples of SLACK. Returns a bound on the
     * sum of their absolute derivatives, first or second, for any class. */
    double (*softmax)(const log_loss *loss, size_t first, size_t end);
    void (*differentiate)(const log_loss *loss, size_t class, float per_unit, size_t first,
                          size_t end, derivatives *out);

    /* Adds `sign` times the listed rows to the histogram of columns [first, end). */
    void (*fill)(const binned_table *table, const derivatives *of_row, const uint32_t *rows,
                 size_t count, int32_t sign, size_t first, size_t end, bin_sums *histogram);

    /* Adds `sign` times one histogram to another. */
    void (*combine)(bin_sums *to, const bin_sums *from, size_t bins, int32_t sign);

    /* Replaces `best` if a cut of this column scores higher. */
    void (*scan)(const bin_sums *bins, size_t count, uint32_t column, bin_sums total,
                 const leaf_limits *limits, bin_cut *best);

    /* The same with no histogram, for up to FEW_ROWS rows, by comparing each with every other. */
    void (*scan_rows)(const uint8_t *bins, const few_rows *leaf, uint32_t column, bin_sums total,
                      const leaf_limits *limits, bin_cut *best);

    /* Deals the rows out in order, writing up to SLACK past each side. Returns how many go left. */
    size_t (*divide)(const uint8_t *column, uint32_t bin, const uint32_t *rows, size_t count,
                     uint32_t *left, uint32_t *right);
} newton_kernels;

SIMD_DECLARE(newton_kernels, newton_steps);

#endif
