/* Elementary functions for *.simd.c files. They use only operations that IEEE 754 defines exactly,
 * so every instruction set gives the same bits. */
#ifndef CIMBAL_NUMERIC_VECTOR_MATH_H
#define CIMBAL_NUMERIC_VECTOR_MATH_H

#include "base/simd.h"

#if defined(SIMD_AVX512)
#define INTRINSIC(name) _mm512_##name
#elif defined(SIMD_AVX2)
#define INTRINSIC(name) _mm256_##name
#elif defined(__x86_64__)
#define INTRINSIC(name) _mm_##name
#endif

/* Where either is NaN, these give `b`. */
#ifdef INTRINSIC
static inline floats higher_floats(floats a, floats b) { return INTRINSIC(max_ps)(a, b); }
static inline floats lower_floats(floats a, floats b) { return INTRINSIC(min_ps)(a, b); }
static inline doubles higher_doubles(doubles a, doubles b) { return INTRINSIC(max_pd)(a, b); }
static inline doubles lower_doubles(doubles a, doubles b) { return INTRINSIC(min_pd)(a, b); }
#else
static inline floats higher_floats(floats a, floats b) { return pick_floats(a > b, a, b); }
static inline floats lower_floats(floats a, floats b) { return pick_floats(a < b, a, b); }
static inline doubles higher_doubles(doubles a, doubles b) { return pick_doubles(a > b, a, b); }
static inline doubles lower_doubles(doubles a, doubles b) { return pick_doubles(a < b, a, b); }
#endif

/* DOUBLE_LANES floats as doubles. */
static inline doubles load_widened(const float *from) {
#if defined(SIMD_AVX512) || defined(SIMD_AVX2)
    return INTRINSIC(cvtps_pd)(*(const half_floats *)from); /* gcc 12 would convert by halves */
#else
    return __builtin_convertvector(*(const half_floats *)from, doubles);
#endif
}

static inline float highest_lane(floats values) {
#if defined(SIMD_AVX512)
    return _mm512_reduce_max_ps(values);
#elif defined(SIMD_AVX2)
    __m128 four = _mm_max_ps(_mm256_castps256_ps128(values), _mm256_extractf128_ps(values, 1));
    __m128 two = _mm_max_ps(four, _mm_movehl_ps(four, four));
    return _mm_max_ss(two, _mm_movehdup_ps(two))[0];
#else
    values = higher_floats(values, (floats){values[2], values[3], values[0], values[1]});
    return values[0] > values[1] ? values[0] : values[1];
#endif
}

/* A sum kept in as many parts on every instruction set. Element i of a run goes to part i % 8. */
enum { SUM_PARTS = 8, SUM_VECTORS = SUM_PARTS / DOUBLE_LANES };
typedef struct partial_sums {
    doubles vectors[SUM_VECTORS];
} partial_sums;

static inline double total_of(partial_sums sums) {
    double part[SUM_PARTS];
    __builtin_memcpy(part, &sums, sizeof part);
    return ((part[0] + part[4]) + (part[2] + part[6])) +
           ((part[1] + part[5]) + (part[3] + part[7]));
}

/* e^x = 2^n e^r with |r| <= ln(2) / 2, to a relative error of 3e-7. x is held within +-50, which
 * keeps subnormal numbers out of later products; NaN counts as -50. */
static inline floats exp_floats(floats x) {
    const float rounder = 0x1.8p23F; /* adding it leaves the nearest integer in the low bits */
    x = lower_floats(higher_floats(x, splat_float(-50)), splat_float(50));
    floats shifted = x * 1.44269504F + rounder, n = shifted - rounder;
    floats r = (x - n * 0.693359375F) + n * 2.12194440e-4F, r2 = r * r;
    floats series =
        (1 + r) + r2 * ((0.49999232F + r * 0.16667114F) + r2 * (0.04189012F + r * 0.00831252F));
    return (floats)((ints)series + (((ints)shifted - (ints)splat_float(rounder)) * (1 << 23)));
}

#endif
