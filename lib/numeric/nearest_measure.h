/* Measuring blocks of points or boxes, and keeping the best, for *.simd.c files.
 *
 * A distance is summed over the columns in order, in one lane, so every width gives the same bits.
 * Each step of that sum is monotone, so a box's distance never exceeds that of a point within. */
#ifndef CIMBAL_NUMERIC_NEAREST_MEASURE_H
#define CIMBAL_NUMERIC_NEAREST_MEASURE_H

#include "numeric/nearest_kernels.h"
#include "numeric/nearest_lanes.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    PARTS = BLOCK / LANES,               /* vectors in a block */
    POWER_COLUMNS = LANES == 16 ? 4 : 3, /* columns whose powers fill the registers */
    TOGETHER = 4 / PARTS                 /* blocks whose sums fill the adder's pipeline */
};

typedef union block_ranks {
    ints parts[PARTS];
    int32_t lanes[BLOCK];
    float values[BLOCK];
} block_ranks;

/* How far the query is from each point, or from the nearest or farthest face of each box. */
INLINE floats gap_to(metric_kind kind, bool boxes, const float *low, const float *high,
                     float query) {
    floats below = load_floats(low) - query;
    if (!boxes)
        return kind == METRIC_MANHATTAN || kind == METRIC_CHEBYSHEV
                   ? (floats)((ints)below & INT32_MAX)
                   : below;
    floats above = query - load_floats(high);
    return kind == METRIC_FARTHEST ? lower_floats(below, above)
                                   : higher_floats(higher_floats(below, above), (floats){0});
}

INLINE floats add_gap(metric_kind kind, floats sum, floats gap, const float *caps, size_t column) {
    switch (kind) {
    case METRIC_MANHATTAN:
        return sum + gap;
    case METRIC_CHEBYSHEV:
        return higher_floats(sum, gap);
    case METRIC_CAPPED:
        return sum + lower_floats(gap * gap, splat_float(caps[column]));
    default:
        return sum + gap * gap;
    }
}

INLINE ints rank_sums(metric_kind kind, floats sums) {
    if (kind == METRIC_FARTHEST)
        return INFINITE_RANK - (ints)sums;
    return (ints)sums;
}

/* Adds the powers of the gaps in `count` columns to a pair of sums, by squaring and multiplying. */
INLINE void add_powers(unsigned power, bool boxes, const float *low, const float *high,
                       const float *query, size_t column, size_t count, doubles *sums) {
    doubles gaps[2 * POWER_COLUMNS], terms[2 * POWER_COLUMNS];
#pragma GCC unroll 8
    for (size_t i = 0; i < 2 * count; i++) {
        size_t j = column + i / 2;
        floats gap = gap_to(METRIC_MANHATTAN, boxes, low + j * BLOCK, high + j * BLOCK, query[j]);
        terms[i] = gaps[i] = widen(gap, i % 2);
    }
    for (unsigned bit = 0x40000000U >> __builtin_clz(power); bit; bit >>= 1) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 2 * count; i++)
            terms[i] *= terms[i];
        if (!(power & bit))
            continue;
#pragma GCC unroll 8
        for (size_t i = 0; i < 2 * count; i++)
            terms[i] *= gaps[i];
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < 2 * count; i++)
        sums[i % 2] += terms[i];
}

/* High powers leave the range of a float. So the sum is a double, and its top half is the rank. */
INLINE block_ranks measure_powers(unsigned power, bool boxes, const float *low, const float *high,
                                  size_t columns, const float *query) {
    block_ranks ranks;
    for (size_t lane = 0; lane < BLOCK; lane += LANES) {
        doubles sums[2] = {{0}, {0}};
        size_t j = 0;
        for (; j + POWER_COLUMNS <= columns; j += POWER_COLUMNS)
            add_powers(power, boxes, low + lane, high + lane, query, j, POWER_COLUMNS, sums);
        for (; j < columns; j++)
            add_powers(power, boxes, low + lane, high + lane, query, j, 1, sums);
        uint64_t bits[LANES];
        for (size_t half = 0; half < 2; half++)
            sums[half] = lower_doubles(sums[half], splat_double(0x1p1017));
        memcpy(bits, sums, sizeof bits);
        for (size_t i = 0; i < LANES; i++)
            ranks.lanes[lane + i] = (int32_t)(bits[i] >> 32);
    }
    return ranks;
}

/* Measures `count` blocks, up to TOGETHER, in one pass over the columns. */
INLINE void sum_blocks(metric_kind kind, bool boxes, size_t count, const float *const *low,
                       const float *const *high, size_t columns, const float *query,
                       const float *caps, block_ranks *ranks) {
    floats sums[TOGETHER * PARTS] = {{0}};
    for (size_t j = 0; j < columns; j++) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count * PARTS; i++) {
            size_t at = j * BLOCK + i % PARTS * LANES;
            floats gap = gap_to(kind, boxes, low[i / PARTS] + at, high[i / PARTS] + at, query[j]);
            sums[i] = add_gap(kind, sums[i], gap, caps, j);
        }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count * PARTS; i++)
        ranks[i / PARTS].parts[i % PARTS] = rank_sums(kind, sums[i]);
}

INLINE block_ranks measure_sums(metric_kind kind, bool boxes, const float *low, const float *high,
                                size_t columns, const float *query, const float *caps) {
    block_ranks ranks;
    sum_blocks(kind, boxes, 1, &low, &high, columns, query, caps, &ranks);
    return ranks;
}

INLINE block_ranks measure_squares(const float *blocks, size_t block, size_t columns,
                                   const float *query) {
    const float *points = blocks + block * BLOCK * columns;
    return measure_sums(METRIC_EUCLIDEAN, false, points, points, columns, query, NULL);
}

INLINE unsigned ranks_up_to(const block_ranks *ranks, int32_t limit) {
    unsigned slots = 0;
    for (size_t part = 0; part < PARTS; part++)
        slots |= lanes_up_to(ranks->parts[part], limit) << part * LANES;
    return slots;
}

/* A bit for each slot whose rank and row make an entry of at most `limit`. */
INLINE unsigned entries_up_to(const block_ranks *ranks, const uint32_t *rows, double limit) {
    block_ranks earliest;
    memcpy(&earliest, rows, sizeof earliest);
    return ranks_up_to(ranks, entry_rank(limit) - 1) |
           (ranks_up_to(ranks, entry_rank(limit)) &
            ranks_up_to(&earliest, (int32_t)entry_row(limit)));
}

/* Each place takes the middle one of its own entry, the one before it, and the new one. */
INLINE void list_insert(double *list, size_t length, double entry) {
    doubles before = {0}, added = splat_double(entry);
    for (size_t i = 0; i < length; i += DOUBLE_LANES) {
        doubles old = load_doubles(list + i);
        store_doubles(list + i, higher_doubles(shift_in(before, old), lower_doubles(old, added)));
        before = old;
    }
}

#endif
