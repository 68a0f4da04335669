#include "data/prepare_kernels.h"

#include "base/simd.h"
#include "base/sizes.h"

#include <float.h>
#include <math.h>

static inline void store_some(float *to, doubles values, size_t count) {
    half_floats narrow = __builtin_convertvector(values, half_floats);
#if defined(SIMD_AVX512)
    _mm256_mask_storeu_ps(to, (__mmask8)(count < DOUBLE_LANES ? (1U << count) - 1 : 0xff), narrow);
#else
    if (count >= DOUBLE_LANES)
        *(half_floats *)to = narrow;
    for (size_t lane = 0; count < DOUBLE_LANES && lane < count; lane++)
        to[lane] = narrow[lane];
#endif
}

static inline doubles magnitude(doubles values) { return (doubles)((longs)values & INT64_MAX); }

static inline bool none_set(longs flags) {
    int64_t any = 0;
    for (size_t lane = 0; lane < DOUBLE_LANES; lane++)
        any |= flags[lane];
    return any == 0;
}

static inline doubles clamp(doubles values, double limit) {
#if defined(SIMD_AVX512)
    return _mm512_max_pd(splat_double(-limit), _mm512_min_pd(splat_double(limit), values));
#else
    values = pick_doubles(values > limit, splat_double(limit), values);
    return pick_doubles(values < -limit, splat_double(-limit), values);
#endif
}

/* Rows that stay in cache while each vector of columns takes its turn. */
enum { BLOCK = 32 };

static void add_moments(const double *values, size_t columns, const uint32_t *rows, size_t count,
                        const moments *into) {
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t end = count - first < BLOCK ? count : first + BLOCK;
        for (size_t j = 0; j < columns; j += DOUBLE_LANES) {
            size_t left = columns - j;
            doubles shift = load_some(into->shifts + j, left),
                    unit = load_some(into->units + j, left);
            doubles known = {0}, sum = {0}, square = {0};
            for (size_t i = first; i < end; i++) {
                __builtin_prefetch(values + rows[smaller(i + BLOCK, count - 1)] * columns + j);
                doubles off = load_some(values + rows[i] * columns + j, left) * unit - shift * unit;
                longs present = off <= INFINITY;
                off = (doubles)(present & (longs)clamp(off, 1e140));
                known += (doubles)(present & (longs)splat_double(1));
                sum += off;
                square += off * off;
            }
            for (size_t lane = 0; lane < DOUBLE_LANES && lane < left; lane++) {
                into->known[j + lane] += known[lane];
                into->sums[j + lane] += sum[lane];
                into->squares[j + lane] += square[lane];
            }
        }
    }
}

__attribute__((always_inline)) static inline bool
standardise_either(const preparation *by, const void *values, bool narrow, const uint32_t *rows,
                   size_t count, float *out) {
    /* So many deviations out, squares and products of floats still stay finite. */
    const double far = 1e6;
    size_t inputs = by->inputs, outputs = by->outputs;
    longs infinite = {0};
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t end = count - first < BLOCK ? count : first + BLOCK;
        for (size_t j = 0; j < inputs; j += DOUBLE_LANES) {
            size_t left = inputs - j;
            doubles centre = load_some(by->centres + j, left),
                    scale = load_some(by->scales + j, left);
            doubles fill = load_some(by->fills + j, left);
            for (size_t i = first; i < end; i++) {
                size_t at = (rows ? rows[i] : i) * inputs + j;
                size_t ahead = smaller(i + BLOCK, count - 1);
                ahead = (rows ? rows[ahead] : ahead) * inputs + j;
                __builtin_prefetch((const char *)values +
                                   ahead * (narrow ? sizeof(float) : sizeof(double)));
                doubles given = narrow ? widen_some((const float *)values + at, left)
                                       : load_some((const double *)values + at, left);
                doubles scaled = (given - centre) * scale;
                infinite |= magnitude(given) == INFINITY;
                store_some(out + i * outputs + j,
                           clamp(pick_doubles(scaled <= INFINITY, scaled, fill), far), left);
            }
        }
    }
    return none_set(infinite);
}

static bool standardise(const preparation *by, const double *values, const uint32_t *rows,
                        size_t count, float *out) {
    return standardise_either(by, values, false, rows, count, out);
}

static bool standardise_floats(const preparation *by, const float *values, size_t count,
                               float *out) {
    return standardise_either(by, values, true, NULL, count, out);
}

static bool restore(const double *given, const float *prepared, const float *made,
                    const double *deviations, size_t columns, double *out) {
    longs unsound = {0};
    for (size_t j = 0; j < columns; j += DOUBLE_LANES) {
        size_t left = columns - j;
        doubles now = widen_some(made + j, left), was = widen_some(prepared + j, left);
        doubles deviation = load_some(deviations + j, left);
        doubles restored = load_some(given + j, left) + (now - was) * deviation;
        /* A whole number that was taken from another row comes back whole. */
        doubles whole = restored + 0x1.8p52 - 0x1.8p52;
        doubles rounding = FLT_EPSILON * (magnitude(now) + magnitude(was)) * deviation;
        restored =
            pick_doubles((magnitude(restored - whole) < rounding) & (now != was), whole, restored);
        unsound |= ~(magnitude(restored) < INFINITY);
        store_some_doubles(out + j, restored, left);
    }
    return none_set(unsound);
}

const prepare_kernels SIMD_NAME(preparing) = {add_moments, standardise, standardise_floats,
                                              restore};
