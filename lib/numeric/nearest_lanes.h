/* The operations of the neighbour kernels that vector extensions cannot spell. */
#ifndef CIMBAL_NUMERIC_NEAREST_LANES_H
#define CIMBAL_NUMERIC_NEAREST_LANES_H

#include "numeric/vector_math.h"

#ifdef INTRINSIC
typedef long long whole_vector __attribute__((vector_size(4 * LANES)));
#endif

/* Each lane holds two 16-bit numbers: their dot product with those of the other's lane. */
static inline ints pair_products(ints a, ints b) {
#ifdef INTRINSIC
    return (ints)INTRINSIC(madd_epi16)((whole_vector)a, (whole_vector)b);
#else
    ints low_a = ((a & 0xffff) ^ 0x8000) - 0x8000, low_b = ((b & 0xffff) ^ 0x8000) - 0x8000;
    return low_a * low_b + (a >> 16) * (b >> 16);
#endif
}

static inline ints lower_ints(ints a, ints b) {
#if defined(SIMD_AVX512) || defined(SIMD_AVX2)
    return (ints)INTRINSIC(min_epi32)((whole_vector)a, (whole_vector)b);
#else
    return (ints)pick_floats(a < b, (floats)a, (floats)b);
#endif
}

static inline int32_t lowest_lane(ints values) {
#if defined(SIMD_AVX512)
    return _mm512_reduce_min_epi32((whole_vector)values);
#else
    int32_t lowest = values[0];
    for (int lane = 1; lane < LANES; lane++)
        lowest = values[lane] < lowest ? values[lane] : lowest;
    return lowest;
#endif
}

/* A bit for each lane that is at most `limit`. */
static inline unsigned lanes_up_to(ints values, int32_t limit) {
#if defined(SIMD_AVX512)
    return _mm512_cmple_epi32_mask((whole_vector)values, _mm512_set1_epi32(limit));
#elif defined(INTRINSIC)
    return (unsigned)INTRINSIC(movemask_ps)((floats)(values <= limit));
#else
    ints bits = (values <= limit) & (ints){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/* The last lane of `before`, then all but the last of `values`. */
static inline doubles shift_in(doubles before, doubles values) {
#if defined(SIMD_AVX512)
    return (doubles)_mm512_alignr_epi64((whole_vector)values, (whole_vector)before, 7);
#elif defined(SIMD_AVX2)
    return _mm256_shuffle_pd(_mm256_permute2f128_pd(before, values, 0x21), values, 5);
#else
    return (doubles){before[1], values[0]};
#endif
}

/* The lower or the upper half of the lanes, as doubles. */
static inline doubles widen(floats values, bool upper) {
#if defined(SIMD_AVX512)
    return _mm512_cvtps_pd(upper ? _mm512_extractf32x8_ps(values, 1)
                                 : _mm512_castps512_ps256(values));
#elif defined(SIMD_AVX2)
    return _mm256_cvtps_pd(upper ? _mm256_extractf128_ps(values, 1)
                                 : _mm256_castps256_ps128(values));
#else
    return upper ? (doubles){values[2], values[3]} : (doubles){values[0], values[1]};
#endif
}

#endif
