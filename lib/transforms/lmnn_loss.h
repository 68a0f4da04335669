/* LMNN's loss as a function of the map A, with d(a, b) = |(a - b) A|^2:
 *
 *     sum_i s_i sum_j [(1 - mu) d(i, j) + mu sum_l max(0, 1 + d(i, j) - d(i, l))]
 *       + stiffness |A - I|^2
 *
 * j runs over row i's targets, which are of its class, and l over its impostors, which are not. */
#ifndef CIMBAL_TRANSFORMS_LMNN_LOSS_H
#define CIMBAL_TRANSFORMS_LMNN_LOSS_H

#include "numeric/algebra.h"

enum { MAX_TARGETS = 100 };

/* Up to `stride` other rows for each row. */
typedef struct row_links {
    size_t stride;
    uint32_t *rows;
    uint32_t *counts;
} row_links;

typedef struct lmnn_loss {
    matrix x;
    const double *weights;
    row_links targets, impostors;
    double mu, stiffness;
    bool diagonal; /* A is only its diagonal */

    matrix mapped, pulls; /* room, of the shape of x */
} lmnn_loss;

/* How many numbers A has. */
static inline size_t lmnn_map_size(size_t columns, bool diagonal) {
    return diagonal ? columns : columns * columns;
}

/* mapped = x A */
ci_status lmnn_apply(ci_call *call, const lmnn_loss *loss, const double *map);

/* An objective's `evaluate`, with an lmnn_loss as its context. */
ci_status lmnn_evaluate(ci_call *call, void *context, const double *map, double *value,
                        double *gradient);

#endif
