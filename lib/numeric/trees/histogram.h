/* Passes over the rows of one node of a boosted tree, on several threads where it is large. */
#ifndef CIMBAL_NUMERIC_TREES_HISTOGRAM_H
#define CIMBAL_NUMERIC_TREES_HISTOGRAM_H

#include "numeric/trees/newton.h"

enum { MAX_CHUNKS = 8 };

typedef struct row_span {
    uint32_t *rows;
    size_t count;
} row_span;

typedef struct row_passes {
    ci_call *call;
    const binned_table *table;
    const newton_kernels *kernels;
    size_t histogram_size; /* bins of all columns, and slack */
    bin_sums *partials;    /* a histogram for each chunk of rows but the first */
    uint32_t *left, *right;
} row_passes;

/* Sets up in scratch memory. */
ci_status row_passes_init(ci_call *call, const binned_table *table, row_passes *passes);

ci_status build_histogram(const row_passes *passes, const derivatives *of_row, row_span span,
                          bin_sums *histogram);
ci_status remove_from_histogram(const row_passes *passes, const derivatives *of_row, row_span span,
                                bin_sums *histogram);

/* Reorders the rows so that those left of the cut come first, and gives the two sides. */
ci_status divide_span(const row_passes *passes, const bin_cut *at, row_span span, row_span *left,
                      row_span *right);

#endif
