#include "numeric/trees/bins.h"

#include "base/sizes.h"
#include "numeric/trees/ranks.h"

#include <string.h>

enum { TILE_ROWS = 256, WORK_PER_VALUE = 2 };

typedef struct request {
    const ci_rows *rows;
    size_t max_bins;
} request;

/* Returns how many bins the column takes. */
static size_t bin_column(const ranked_column *column, size_t rows, size_t max_bins,
                         uint8_t *restrict bins, float *thresholds) {
    const uint16_t *rank = column->rank;
    float mass[MAX_RANKS];
    uint16_t bin_of[MAX_RANKS];
    memset(mass, 0, column->levels * sizeof *mass);
    for (size_t i = 0; i < rows; i++)
        mass[rank[i]] += 1;
    size_t count = group_by_mass(mass, column->levels, max_bins, bin_of);
    for (size_t i = 0; i < rows; i++)
        bins[i] = (uint8_t)bin_of[rank[i]];
    for (size_t r = 0; r + 1 < column->levels; r++)
        thresholds[bin_of[r]] = threshold_between(column, r, r + 1);
    return count;
}

static void transpose(const binned_table *table) {
    size_t rows = table->rows, columns = table->columns;
    const uint8_t *from = table->by_column;
    uint8_t *to = table->by_row;
    for (size_t first = 0; first < rows; first += TILE_ROWS)
        for (size_t j = 0, end = smaller(first + TILE_ROWS, rows); j < columns; j++)
            for (size_t i = first; i < end; i++)
                to[i * columns + j] = from[j * rows + i];
}

static ci_status compute_bins(ci_call *call, const void *context, const void **result) {
    const request *asked = context;
    size_t rows = asked->rows->count, columns = asked->rows->columns;
    const ranked_column *ranked;
    CI_TRY(rank_columns(call, asked->rows, &ranked));
    binned_table *table = ci_keep(call, 1, sizeof *table);
    if (!table)
        return CI_ERROR_MEMORY;
    *table = (binned_table){rows,
                            columns,
                            .by_row = ci_keep(call, rows, columns),
                            .by_column = ci_keep(call, columns, rows),
                            .first_bin = ci_keep(call, columns + 1, sizeof(size_t)),
                            .thresholds = ci_keep(call, columns, asked->max_bins * sizeof(float))};
    if (!table->by_row || !table->by_column || !table->first_bin || !table->thresholds)
        return CI_ERROR_MEMORY;
    for (size_t j = 0, bins = 0; j < columns; j++) {
        bins += bin_column(&ranked[j], rows, asked->max_bins, table->by_column + j * rows,
                           table->thresholds + bins);
        table->first_bin[j + 1] = bins;
        CI_TRY(ci_work(call, WORK_PER_VALUE * rows));
    }
    transpose(table);
    *result = table;
    return CI_OK;
}

ci_status bin_columns(ci_call *call, const ci_rows *rows, size_t max_bins,
                      const binned_table **table) {
    request asked = {rows, smaller(max_bins, rows->count)};
    const char *key = ci_format(call, "%zu bins", asked.max_bins);
    if (!key)
        return CI_ERROR_MEMORY;
    const void *result = NULL;
    ci_status status = ci_cached(call, rows, key, 0, compute_bins, &asked, &result);
    *table = result;
    return status;
}
