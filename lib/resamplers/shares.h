/* Splitting a number of rows in proportion to weights, so that the parts add up exactly. */
#ifndef CIMBAL_RESAMPLERS_SHARES_H
#define CIMBAL_RESAMPLERS_SHARES_H

#include <cimbal/plugin.h>

/* Systematic sampling: each part is within one row of its exact share, which is also its mean. */
typedef struct shares {
    size_t rows, given;
    double total, so_far, offset;
} shares;

/* `total` is the positive sum of the weights, added in the order that they will be passed in. */
static inline shares shares_of(ci_call *call, size_t rows, double total) {
    return (shares){.rows = rows, .total = total, .offset = ci_random_unit(call)};
}

static inline size_t next_share(shares *split, double weight) {
    split->so_far += weight;
    size_t before = split->given;
    size_t due = (size_t)(split->so_far / split->total * (double)split->rows + split->offset);
    split->given = due < split->rows ? due : split->rows;
    return split->given - before;
}

#endif
