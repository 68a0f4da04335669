/* k-means clustering, with scikit-learn's settings. */
#ifndef CIMBAL_NUMERIC_KMEANS_H
#define CIMBAL_NUMERIC_KMEANS_H

#include "numeric/point_index.h"

typedef struct clustering {
    const float *x;
    size_t columns;
    row_list rows;
    size_t k;         /* from 1 to rows.count */
    float *centres;   /* out: k x columns */
    uint32_t *labels; /* out: each listed row's nearest centre. A centre may have no rows */
} clustering;

/* Lloyd's algorithm. */
ci_status kmeans(ci_call *call, const clustering *job);

/* Updates from random batches of rows. */
ci_status minibatch_kmeans(ci_call *call, const clustering *job);

#endif
