/* Exact nearest neighbours. */
#ifndef CIMBAL_NUMERIC_NEAREST_H
#define CIMBAL_NUMERIC_NEAREST_H

#include <cimbal/plugin.h>

/* Some rows of a row-major matrix. */
typedef struct row_list {
    const uint32_t *rows; /* rising; NULL means 0 to count - 1 */
    size_t count;
} row_list;

/* For each row in `queries`, writes its k nearest other rows in `among`, nearest first, and their
 * squared Euclidean distances. Of equal distances the earlier row is first. `among` must hold k
 * rows besides the query. */
ci_status nearest_rows(ci_call *call, const float *x, size_t columns, row_list queries,
                       row_list among, size_t k, uint32_t *index, float *distance);

#endif
