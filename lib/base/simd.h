/* Vectors as wide as the instruction set that a *.simd.c file is being compiled for.
 *
 * Every width must give the same bits. So let each lane work on a row of its own, and where lanes
 * are summed, keep a number of partial sums that does not depend on LANES.
 */
#ifndef CIMBAL_BASE_SIMD_H
#define CIMBAL_BASE_SIMD_H

#include "base/cpu.h"

#include <stddef.h>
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

/* An array's last vector may be partial. Its spare lanes hold zeros. */
static inline doubles load_some(const double *from, size_t count) {
    if (count >= DOUBLE_LANES)
        return load_doubles(from);
#if defined(SIMD_AVX512)
    return _mm512_maskz_loadu_pd((__mmask8)((1U << count) - 1), from);
#else
    doubles some = {0};
    for (size_t lane = 0; lane < DOUBLE_LANES - 1; lane++)
        some[lane] = lane < count ? from[lane] : 0;
    return some;
#endif
}

static inline doubles widen_some(const float *from, size_t count) {
#if defined(SIMD_AVX512)
    return _mm512_cvtps_pd(
        _mm256_maskz_loadu_ps((__mmask8)(count < DOUBLE_LANES ? (1U << count) - 1 : 0xff), from));
#else
    if (count >= DOUBLE_LANES)
        return __builtin_convertvector(*(const half_floats *)from, doubles);
    doubles some = {0};
    for (size_t lane = 0; lane < DOUBLE_LANES - 1; lane++)
        some[lane] = lane < count ? from[lane] : 0;
    return some;
#endif
}

static inline void store_some_doubles(double *to, doubles values, size_t count) {
    if (count >= DOUBLE_LANES) {
        store_doubles(to, values);
        return;
    }
#if defined(SIMD_AVX512)
    _mm512_mask_storeu_pd(to, (__mmask8)((1U << count) - 1), values);
#else
    for (size_t lane = 0; lane < count; lane++)
        to[lane] = values[lane];
#endif
}

/* Exchanges lanes 0 and 1, 2 and 3, and so on. */
static inline doubles swap_pairs(doubles values) {
#if defined(SIMD_AVX512)
    return _mm512_permute_pd(values, 0x55);
#elif defined(SIMD_AVX2)
    return _mm256_permute_pd(values, 5);
#else
    return (doubles){values[1], values[0]};
#endif
}

/* `mask` comes from a comparison. */
static inline floats pick_floats(ints mask, floats yes, floats no) {
    return (floats)((mask & (ints)yes) | (~mask & (ints)no));
}

static inline doubles pick_doubles(longs mask, doubles yes, doubles no) {
    return (doubles)((mask & (longs)yes) | (~mask & (longs)no));
}

#endif
