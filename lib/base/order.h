/* Ordering numbers. */
#ifndef CIMBAL_BASE_ORDER_H
#define CIMBAL_BASE_ORDER_H

#include "base/arena.h"

/* The indexes of `keys` from the lowest key up, equal keys in their own order. No key is NaN.
 * NULL if memory ran out. */
uint32_t *order_of(arena *memory, const double *keys, size_t count);

/* The value that would be at `rank` if `values` were sorted. Reorders them. */
double select_rank(double *values, size_t count, size_t rank);

#endif
