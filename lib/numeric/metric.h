/* The distances that neighbours can be found by. */
#ifndef CIMBAL_NUMERIC_METRIC_H
#define CIMBAL_NUMERIC_METRIC_H

typedef enum metric_kind {
    METRIC_EUCLIDEAN, /* reported squared */
    METRIC_FARTHEST,  /* the same, but the farthest rows are found, farthest first */
    METRIC_CAPPED,    /* the same, but column j adds at most caps[j] */
    METRIC_MANHATTAN,
    METRIC_CHEBYSHEV,
    METRIC_MINKOWSKI /* reported in a form that only metric_distance reads */
} metric_kind;

typedef struct distance_metric {
    metric_kind kind;
    unsigned power; /* Minkowski's p */
    const float *caps;
} distance_metric;

/* The Minkowski metric of that power, where 0 stands for infinity. */
distance_metric metric_of_power(unsigned power);

/* The true distance behind a reported one. */
double metric_distance(distance_metric metric, float reported);

#endif
