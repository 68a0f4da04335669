/* Operations across the lanes of a vector, for *.simd.c files. All are exact, so their results do
 * not depend on the width. */
#ifndef CIMBAL_NUMERIC_TREES_LANES_H
#define CIMBAL_NUMERIC_TREES_LANES_H

#include "numeric/vector_math.h"

#include <math.h>
#include <stddef.h>

/* Words wrap around when added, but compare and convert as signed numbers. */
typedef uint32_t words VECTOR(4 * LANES, 4);

static inline words load_words(const uint32_t *from) { return *(const words *)from; }
static inline void store_words(uint32_t *to, words values) { *(words *)to = values; }
static inline words splat_word(uint32_t value) { return value + (words){0}; }

static inline floats to_floats(words values) {
    return __builtin_convertvector((ints)values, floats);
}

/* first, first + 1, and so on. */
static inline words counting_from(size_t first) {
    static const uint32_t steps[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_words(steps) + (uint32_t)first;
}

#if defined(SIMD_AVX512)

/* A choice of lanes. */
typedef __mmask16 lane_set;

static inline lane_set lanes_below(words a, words b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

static inline lane_set lanes_same(words a, words b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

static inline lane_set lanes_nonzero(words a) {
    return _mm512_test_epi32_mask((__m512i)a, (__m512i)a);
}

static inline lane_set lanes_equal(floats a, floats b) {
    return _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_EQ_OQ);
}

static inline lane_set lanes_above(floats a, floats b) {
    return _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_GT_OQ);
}

static inline size_t count_lanes(lane_set set) { return (size_t)__builtin_popcount(set); }

static inline words pick_words(lane_set set, words yes, words no) {
    return (words)_mm512_mask_mov_epi32((__m512i)no, set, (__m512i)yes);
}

static inline words add_where(lane_set set, words sum, words more) {
    return (words)_mm512_mask_add_epi32((__m512i)sum, set, (__m512i)sum, (__m512i)more);
}

/* Stores the chosen lanes side by side, in order, and anything in the rest of a vector's room. */
static inline void store_chosen(uint32_t *to, lane_set set, words values) {
    store_words(to, (words)_mm512_mask_compress_epi32((__m512i)values, set, (__m512i)values));
}

static inline words running_sum(words values) {
    __m512i sum = (__m512i)values, zero = _mm512_setzero_si512();
    sum = _mm512_add_epi32(sum, _mm512_alignr_epi32(sum, zero, 15));
    sum = _mm512_add_epi32(sum, _mm512_alignr_epi32(sum, zero, 14));
    sum = _mm512_add_epi32(sum, _mm512_alignr_epi32(sum, zero, 12));
    return (words)_mm512_add_epi32(sum, _mm512_alignr_epi32(sum, zero, 8));
}

static inline words lesser_words(words a, words b) {
    return (words)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

static inline words greater_words(words a, words b) {
    return (words)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

static inline uint32_t least_lane(words a) { return (uint32_t)_mm512_reduce_min_epi32((__m512i)a); }

static inline uint32_t greatest_lane(words a) {
    return (uint32_t)_mm512_reduce_max_epi32((__m512i)a);
}

#else

typedef ints lane_set;

static inline lane_set lanes_below(words a, words b) { return (ints)a < (ints)b; }
static inline lane_set lanes_same(words a, words b) { return a == b; }
static inline lane_set lanes_nonzero(words a) { return a != 0; }
static inline lane_set lanes_equal(floats a, floats b) { return a == b; }
static inline lane_set lanes_above(floats a, floats b) { return a > b; }

static inline words pick_words(lane_set set, words yes, words no) {
    return ((words)set & yes) | (~(words)set & no);
}

static inline words add_where(lane_set set, words sum, words more) {
    return sum + ((words)set & more);
}

#if defined(SIMD_AVX2)

static inline size_t count_lanes(lane_set set) {
    return (size_t)__builtin_popcount((unsigned)_mm256_movemask_ps((__m256)set));
}

static inline void store_chosen(uint32_t *to, lane_set set, words values) {
    /* Each lane has four bits of the byte mask, and so selects its own hexadecimal digit. */
    uint32_t digits = _pext_u32(0x76543210, (uint32_t)_mm256_movemask_epi8((__m256i)set));
    words order = splat_word(digits) >> 4 * counting_from(0);
    store_words(to, (words)_mm256_permutevar8x32_epi32((__m256i)values, (__m256i)order));
}

static inline words running_sum(words values) {
    __m256i sum = (__m256i)values;
    sum = _mm256_add_epi32(sum, _mm256_slli_si256(sum, 4));
    sum = _mm256_add_epi32(sum, _mm256_slli_si256(sum, 8));
    __m256i ends = _mm256_shuffle_epi32(sum, 0xff);
    return (words)_mm256_add_epi32(sum, _mm256_permute2x128_si256(ends, ends, 0x08));
}

#else

static inline size_t count_lanes(lane_set set) {
    return (size_t)(-(set[0] + set[1] + set[2] + set[3]));
}

static inline void store_chosen(uint32_t *to, lane_set set, words values) {
    for (int lane = 0; lane < LANES; lane++) {
        *to = values[lane];
        to -= set[lane];
    }
}

static inline words running_sum(words values) {
    values += (words){0, values[0], values[1], values[2]};
    return values + (words){0, 0, values[0], values[1]};
}

#endif

static inline words lesser_words(words a, words b) { return pick_words(lanes_below(a, b), a, b); }
static inline words greater_words(words a, words b) { return pick_words(lanes_below(a, b), b, a); }

static inline uint32_t least_lane(words a) {
    int32_t least = (int32_t)a[0];
    for (int lane = 1; lane < LANES; lane++)
        least = (int32_t)a[lane] < least ? (int32_t)a[lane] : least;
    return (uint32_t)least;
}

static inline uint32_t greatest_lane(words a) { return ~least_lane(~a); }

#endif

static inline uint32_t sum_lanes(words a) { return running_sum(a)[LANES - 1]; }

/* The running sum of one vector after another. `carry` starts at zero. */
static inline words carry_on(words values, words *carry) {
    words sums = running_sum(values), carried = sums + *carry;
    *carry += splat_word(sums[LANES - 1]);
    return carried;
}

/* Of the lanes of `a` and then `b`, every second one, starting from lane 0 or 1. */
static inline words alternate(words a, words b, uint32_t first) {
#ifdef __clang__
    words picked;
    for (uint32_t lane = 0; lane < LANES; lane++)
        picked[lane] = (2 * lane < LANES ? a : b)[(2 * lane + first) % LANES];
    return picked;
#else
    return __builtin_shuffle(a, b, 2 * counting_from(0) + first);
#endif
}

/* Loads LANES records of four words, and gives their first three fields. */
static inline void load_fields(const uint32_t *records, words fields[3]) {
    const words *from = (const words *)records;
    words even = alternate(from[0], from[1], 0), next_even = alternate(from[2], from[3], 0);
    fields[0] = alternate(even, next_even, 0);
    fields[1] = alternate(alternate(from[0], from[1], 1), alternate(from[2], from[3], 1), 0);
    fields[2] = alternate(even, next_even, 1);
}

static inline floats only_where(lane_set allowed, floats gains) {
    return (floats)pick_words(allowed, (words)gains, (words)splat_float(-INFINITY));
}

/* The lowest of the ranks whose gain is this one. */
static inline uint32_t lowest_with(float gain, const float *gains, const uint32_t *ranks,
                                   size_t count) {
    words lowest = splat_word(INT32_MAX);
    for (size_t at = 0; at < count; at += LANES) {
        lane_set found = lanes_equal(load_floats(gains + at), splat_float(gain));
        lowest = lesser_words(lowest, pick_words(found, load_words(ranks + at), lowest));
    }
    return least_lane(lowest);
}

/* The lanes of the vector at `first` that lie before `end`. */
static inline lane_set lanes_before(size_t first, size_t end) {
    return lanes_below(counting_from(first), splat_word((uint32_t)end));
}

#endif
