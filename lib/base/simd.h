/* Vectors as wide as the instruction set that a *.simd.c file is being compiled for.
 *
 * Every width must give the same bits. So let each lane work on a row of its own, and where lanes
 * are summed, keep a number of partial sums that does not depend on LANES.
 */
#ifndef CIMBAL_BASE_SIMD_H
#define CIMBAL_BASE_SIMD_H

#include "base/cpu.h"

#include <stdint.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#if defined(SIMD_AVX512)
#define SIMD_NAME(name) name##_avx512
#define LANES 16
#elif defined(SIMD_AVX2)
#define SIMD_NAME(name) name##_avx2
#define LANES 8
#else
#define SIMD_NAME(name) name##_baseline
#define LANES 4
#endif

#define DOUBLE_LANES (LANES / 2)

/* These may alias their element type, and need only its alignment. */
#define VECTOR(bytes, alignment) __attribute__((vector_size(bytes), aligned(alignment), may_alias))
typedef float floats VECTOR(4 * LANES, 4);
typedef int32_t ints VECTOR(4 * LANES, 4);
typedef double doubles VECTOR(4 * LANES, 8);
typedef int64_t longs VECTOR(4 * LANES, 8);
typedef float half_floats VECTOR(2 * LANES, 4); /* converts to and from `doubles` */

static inline floats load_floats(const float *from) { return *(const floats *)from; }
static inline void store_floats(float *to, floats values) { *(floats *)to = values; }
static inline doubles load_doubles(const double *from) { return *(const doubles *)from; }
static inline void store_doubles(double *to, doubles values) { *(doubles *)to = values; }
static inline floats splat_float(float value) { return value - (floats){0}; }
static inline doubles splat_double(double value) { return value - (doubles){0}; }

/* `mask` comes from a comparison. */
static inline floats pick_floats(ints mask, floats yes, floats no) {
    return (floats)((mask & (ints)yes) | (~mask & (ints)no));
}

static inline doubles pick_doubles(longs mask, doubles yes, doubles no) {
    return (doubles)((mask & (longs)yes) | (~mask & (longs)no));
}

#endif
