/* Elementary functions for *.simd.c files. They use only operations that IEEE 754 defines exactly,
 * so every instruction set gives the same bits. */
#ifndef CIMBAL_NUMERIC_VECTOR_MATH_H
#define CIMBAL_NUMERIC_VECTOR_MATH_H

#include "base/simd.h"

#include <stddef.h>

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

#define LOG2_E 1.44269504F

/* 2^x = 2^n 2^r with |r| <= 1/2, to a relative error of 3e-7. x is at most 70. It is held above
 * -70, which keeps subnormal numbers out of later products; NaN counts as -70. */
static inline floats exp2_floats(floats x) {
    typedef uint32_t words VECTOR(4 * LANES, 4);
    const float rounder = 0x1.8p23F; /* adding it leaves the nearest integer in the low bits */
    x = higher_floats(x, splat_float(-70));
    floats shifted = x + rounder, r = x - (shifted - rounder), r2 = r * r;
    floats series = (1 + r * 0.693146978F) + r2 * ((0.240222421F + r * 0.0555073375F) +
                                                   r2 * (0.00967151286F + r * 0.00132647271F));
    return (floats)((words)series + ((words)shifted << 23));
}

/* e^x, with x held within +-48. */
static inline floats exp_floats(floats x) {
    return exp2_floats(lower_floats(splat_float(70), x * LOG2_E));
}

/* sum_k factors[k] x^k, for a constant count up to 16. Estrin's scheme pairs the terms, so that few
 * operations wait for each other. */
static inline __attribute__((always_inline)) doubles polynomial(doubles x, const double *factors,
                                                                size_t count) {
    doubles terms[16];
#pragma GCC unroll 16
    for (size_t k = 0; k < count; k++)
        terms[k] = splat_double(factors[k]);
#pragma GCC unroll 4
    for (size_t apart = 1; apart < count; apart *= 2, x *= x)
#pragma GCC unroll 8
        for (size_t k = 0; k + apart < count; k += 2 * apart)
            terms[k] += terms[k + apart] * x;
    return terms[0];
}

/* e^x = 2^n e^r, by Taylor's series for e^r. x is held within +-200. */
static inline __attribute__((always_inline)) doubles exp_doubles(doubles x) {
    enum { TERMS = 13 };
    static const double inverse_factorial[TERMS] = {
        1,         1,          1. / 2,      1. / 6,       1. / 24,       1. / 120,      1. / 720,
        1. / 5040, 1. / 40320, 1. / 362880, 1. / 3628800, 1. / 39916800, 1. / 479001600};
    const double rounder = 0x1.8p52;
    x = lower_doubles(higher_doubles(x, splat_double(-200)), splat_double(200));
    doubles shifted = x * 1.4426950408889634 + rounder, n = shifted - rounder;
    doubles r = (x - n * 0.693145751953125) - n * 1.4286068203094173e-6;
    doubles series = polynomial(r, inverse_factorial, TERMS);
    return series * (doubles)(((longs)shifted - (longs)splat_double(rounder) + 1023) << 52);
}

/* For finite x >= 1: ln(2^n m) = n ln(2) + 2 artanh((m - 1) / (m + 1)), with m near 1. */
static inline __attribute__((always_inline)) doubles log_doubles(doubles x) {
    enum { TERMS = 9 };
    static const double factors[TERMS] = {2,       2. / 3,  2. / 5,  2. / 7, 2. / 9,
                                          2. / 11, 2. / 13, 2. / 15, 2. / 17};
    const double rounder = 0x1.8p52;
    longs n = ((longs)x - (longs)splat_double(0.7071067811865476)) >> 52;
    doubles m = (doubles)((longs)x - (n << 52)), t = (m - 1) / (m + 1);
    doubles series = polynomial(t * t, factors, TERMS);
    return ((doubles)(n + (longs)splat_double(rounder)) - rounder) * 0.6931471805599453 +
           t * series;
}

#endif
