/* Small arithmetic on counts. */
#ifndef CIMBAL_BASE_SIZES_H
#define CIMBAL_BASE_SIZES_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t larger(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t divide_up(size_t count, size_t unit) { return (count + unit - 1) / unit; }
static inline size_t round_up(size_t count, size_t unit) { return divide_up(count, unit) * unit; }

#endif
