#include "numeric/trees/row_cuts.h"

#include "numeric/trees/lanes.h"

#define INLINE static inline __attribute__((always_inline))

enum { TOGETHER = 2 }; /* vectors of columns in one pass over the rows */

/* Reads no more than `count` values. Other lanes hold zeros. */
INLINE floats load_up_to(const float *from, size_t count) {
#if defined(SIMD_AVX512)
    return _mm512_maskz_loadu_ps(lanes_before(0, count), from);
#elif defined(SIMD_AVX2)
    return _mm256_maskload_ps(from, (__m256i)lanes_before(0, count));
#else
    if (count >= LANES)
        return load_floats(from);
    return (floats){from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0};
#endif
}

INLINE void find_some_spans(const cutter *node, const float *x, size_t columns, size_t first,
                            size_t vectors, float *low, float *high) {
    floats least[TOGETHER], most[TOGETHER];
    for (size_t v = 0; v < vectors; v++)
        most[v] = -(least[v] = splat_float(INFINITY));
    for (size_t i = 0; i < node->count; i++) {
        const float *row = x + node->rows[i] * columns;
        for (size_t v = 0, j = first; v < vectors; v++, j += LANES) {
            floats values = load_up_to(row + j, columns - j);
            least[v] = lower_floats(least[v], values);
            most[v] = higher_floats(most[v], values);
        }
    }
    for (size_t v = 0; v < vectors; v++) {
        store_floats(low + first + v * LANES, least[v]);
        store_floats(high + first + v * LANES, most[v]);
    }
}

static void find_spans(const cutter *node, const float *x, size_t columns, float *low,
                       float *high) {
    size_t j = 0;
    for (; j + LANES < columns; j += (size_t)TOGETHER * LANES)
        find_some_spans(node, x, columns, j, TOGETHER, low, high);
    if (j < columns)
        find_some_spans(node, x, columns, j, 1, low, high);
}

INLINE void sum_some(const cutter *node, const plane *part, const float *x, size_t columns,
                     size_t first, size_t vectors, const float *thresholds, uint32_t *left) {
    words right[TOGETHER] = {{0}};
    for (size_t i = part->first; i < part->end; i++) {
        const float *row = x + node->rows[i] * columns;
        for (size_t v = 0, j = first; v < vectors; v++, j += LANES) {
            lane_set above =
                lanes_above(load_up_to(row + j, columns - j), load_floats(thresholds + j));
            right[v] = add_where(above, right[v], splat_word(part->tallies[i]));
        }
    }
    for (size_t v = 0; v < vectors; v++)
        store_words(left + first + v * LANES, part->total - right[v]);
}

static void sum_left(const cutter *node, const float *x, size_t columns, const float *thresholds) {
    for (size_t p = 0; p < node->plane_count; p++) {
        uint32_t *left = node->left + p * node->stride;
        size_t j = 0;
        for (; j + LANES < columns; j += (size_t)TOGETHER * LANES)
            sum_some(node, &node->planes[p], x, columns, j, TOGETHER, thresholds, left);
        if (j < columns)
            sum_some(node, &node->planes[p], x, columns, j, 1, thresholds, left);
    }
}

const row_cut_kernels SIMD_NAME(row_cuts) = {find_spans, sum_left};
