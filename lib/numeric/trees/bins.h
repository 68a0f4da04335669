/* Ranks merged into at most 256 bins of about equal numbers of rows. */
#ifndef CIMBAL_NUMERIC_TREES_BINS_H
#define CIMBAL_NUMERIC_TREES_BINS_H

#include <cimbal/plugin.h>

enum { MAX_BINS = 256 };

typedef struct binned_table {
    size_t rows, columns;
    uint8_t *by_row, *by_column; /* each value's bin, in both orders */
    size_t *first_bin;           /* column j has bins first_bin[j] up to first_bin[j + 1] */
    float *thresholds;           /* per bin: the boundary with the next */
} binned_table;

/* Bins every column, or finds that an earlier fit on these rows did. */
ci_status bin_columns(ci_call *call, const ci_rows *rows, size_t max_bins,
                      const binned_table **table);

#endif
