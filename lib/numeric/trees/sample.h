/* One tree's rows, with their weights as whole numbers, called tallies. */
#ifndef CIMBAL_NUMERIC_TREES_SAMPLE_H
#define CIMBAL_NUMERIC_TREES_SAMPLE_H

#include <cimbal/plugin.h>

/* What one tree learns from. A row's weight is the product of the three; any may be NULL for 1. */
typedef struct tree_sample {
    const uint32_t *copies;   /* per row, in the order of rows->members, class after class */
    const float *row_weights; /* per row */
    const double *class_weights;
    bool balance; /* gives each class the same total weight, whatever `class_weights` holds */
} tree_sample;

/* Lists the sampled rows class by class, and returns their count. Each one's weight is in
 * proportion to its tally times its class's factor. */
size_t tally_sample(const ci_rows *data, const tree_sample *sample, uint32_t *rows,
                    uint32_t *tallies, double *factors);

static inline uint32_t sum_tallies(const uint32_t *tallies, size_t count) {
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += tallies[i];
    return total;
}

#endif
