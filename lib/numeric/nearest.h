/* Exact nearest neighbours. Every route and instruction set finds the same rows and distances. */
#ifndef CIMBAL_NUMERIC_NEAREST_H
#define CIMBAL_NUMERIC_NEAREST_H

#include "numeric/metric.h"
#include "numeric/point_index.h"

/* A search for the k nearest points to each query. Of equal distances the earlier row is first. */
typedef struct nearest_job {
    distance_metric metric;
    const float *x;
    row_list queries;
    bool skip_self; /* the points are rows of `x`, and a query is not its own neighbour */
    size_t k;       /* there must be as many points to find */
    uint32_t *rows; /* out: queries.count x k, nearest first */
    float *distances;
} nearest_job;

ci_status nearest_in_index(ci_call *call, const point_index *points, const nearest_job *job);

/* Searches the rows `among` of `x`, through an index that is made for the job. */
ci_status nearest_among(ci_call *call, const float *x, size_t columns, row_list among,
                        const nearest_job *job);

/* For each row in `queries`, writes its k nearest other rows in `among`, nearest first, and their
 * squared Euclidean distances. `among` must hold k rows besides the query. */
ci_status nearest_rows(ci_call *call, const float *x, size_t columns, row_list queries,
                       row_list among, size_t k, uint32_t *index, float *distance);

/* Chooses the fastest route for searches like this, by trying a few if the index has a tree. */
ci_status nearest_tune(ci_call *call, point_index *points, distance_metric metric, size_t k,
                       ci_memory memory);

#endif
