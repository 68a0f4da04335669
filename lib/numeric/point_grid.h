/* A copy of an index's points, rounded to 16-bit integers, for wide data that no tree can prune.
 *
 * Integer products are exact and several times as fast as differences of floats. Pulling outliers
 * in to a sphere never lengthens a distance, and rounding changes it by at most sqrt(columns). So
 * a distance on the grid bounds the true one from below, which proves a shortlist complete.
 */
#ifndef CIMBAL_NUMERIC_POINT_GRID_H
#define CIMBAL_NUMERIC_POINT_GRID_H

#include "numeric/point_index.h"

typedef struct point_grid {
    size_t words;   /* per point: its columns in pairs, then its squared length */
    int32_t *cells; /* in blocks, with the slots of the index */
    float *centre;
    float scale; /* grid units per unit */
} point_grid;

/* Sets index->grid, unless the points have no extent, or one beyond the range of a float. */
ci_status point_grid_add(ci_call *call, point_index *index, ci_memory memory);

/* Writes a query's words. Its pairs are times -2, ready for |q|^2 + |x|^2 - 2 q.x. */
void point_grid_query(const point_index *index, const float *query, void *words);

/* A squared distance below that of any pair whose squared distance on the grid is this or more. */
double point_grid_bound(const point_index *index, int32_t on_grid);

#endif
