/* A cut leaves weight l_c of class c on its left and r_c on its right, L and R in all. Up to terms
 * that are the same for every cut of a node, it gains
 *
 *     Gini       sum_c (l_c R - r_c L)^2 / (L R)
 *     entropy    sum_c l_c log(l_c / L) + r_c log(r_c / R)
 *
 * Each rank that the node holds is a candidate. Its l_c come from a histogram over the ranks, or,
 * in a small node, from comparing every row with every other. */
#include "numeric/trees/cut.h"
#include "numeric/trees/lanes.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))

enum {
    SAMPLE_ROWS = 32, /* that show whether a rank is common */
    MAX_PEELS = 4
};

INLINE words fetch_ranks(const uint16_t *column, const uint32_t *rows) {
    words ranks;
    for (int lane = 0; lane < LANES; lane++)
        ranks[lane] = column[rows[lane]];
    return ranks;
}

INLINE words fetch_keys(const float *column, size_t stride, const uint32_t *rows) {
    floats values;
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = column[rows[lane] * stride];
    ints bits = (ints)(values + 0.0F);
    return (words)bits ^ (words)(bits >> 31) >> 1; /* as key_of does */
}

static rank_range gather(const cutter *node, const uint16_t *column) {
    const uint32_t *rows = node->rows;
    uint32_t *ranks = node->ranks;
    size_t count = node->count;
    words low = splat_word(INT32_MAX), high = ~low;
    for (size_t i = 0; i < count; i += LANES) {
        words some = fetch_ranks(column, rows + i);
        lane_set real = lanes_before(i, count);
        store_words(ranks + i, some);
        low = pick_words(real, lesser_words(low, some), low);
        high = pick_words(real, greater_words(high, some), high);
    }
    return (rank_range){least_lane(low), greatest_lane(high)};
}

static void gather_values(const cutter *node, const float *column, size_t stride) {
    const uint32_t *rows = node->rows;
    uint32_t *keys = node->ranks;
    for (size_t i = 0, count = node->count; i < count; i += LANES)
        store_words(keys + i, fetch_keys(column, stride, rows + i));
}

/* ---- Sums on the left of each candidate ---- */

/* Makes each row a candidate, in the node's order. */
static void sum_by_pairs(const cutter *node, const plane *part, uint32_t *left) {
    const uint32_t *ranks = node->ranks, *tallies = part->tallies;
    for (size_t i = 0; i < node->count; i += 2 * (size_t)LANES) {
        words bound = load_words(ranks + i) + 1, next_bound = load_words(ranks + i + LANES) + 1;
        words sum = {0}, next_sum = {0};
        for (size_t j = part->first; j < part->end; j++) {
            words rank = splat_word(ranks[j]), tally = splat_word(tallies[j]);
            sum = add_where(lanes_below(rank, bound), sum, tally);
            next_sum = add_where(lanes_below(rank, next_bound), next_sum, tally);
        }
        store_words(left + i, sum);
        store_words(left + i + LANES, next_sum);
    }
}

/* Whether the first row's rank looks common among the rest. */
static bool first_is_common(const uint32_t *ranks, size_t count) {
    if (count < SAMPLE_ROWS)
        return false;
    size_t others = 0;
    for (size_t i = 0; i < SAMPLE_ROWS; i += LANES)
        others += count_lanes(lanes_nonzero(load_words(ranks + i) ^ ranks[0]));
    return others < SAMPLE_ROWS * 3 / 4;
}

/* Sums the rows that share the first one's rank, and moves the others to the spare arrays. Returns
 * how many those are. */
static size_t peel_first_rank(const cutter *node, const uint32_t *ranks, const uint32_t *tallies,
                              size_t count, uint32_t *histogram) {
    uint32_t *other_ranks = node->spare_rows, *other_tallies = node->spare_tallies;
    uint32_t common = ranks[0];
    size_t others = 0;
    words sum = {0};
    for (size_t i = 0; i < count; i += LANES) {
        words some_ranks = load_words(ranks + i), some_tallies = load_words(tallies + i);
        lane_set real = lanes_before(i, count), other = real & lanes_nonzero(some_ranks ^ common);
        sum = add_where(real ^ other, sum, some_tallies);
        store_chosen(other_ranks + others, other, some_ranks);
        store_chosen(other_tallies + others, other, some_tallies);
        others += count_lanes(other);
    }
    histogram[common] += sum_lanes(sum);
    return others;
}

/* Additions to one bin wait for each other, so common ranks are taken out first. */
static void fill_histogram(const cutter *node, const plane *part, uint32_t *restrict histogram) {
    const uint32_t *ranks = node->ranks + part->first, *tallies = part->tallies + part->first;
    size_t count = part->end - part->first;
    for (size_t peeled = 0; peeled < MAX_PEELS && first_is_common(ranks, count); peeled++) {
        count = peel_first_rank(node, ranks, tallies, count, histogram);
        ranks = node->spare_rows;
        tallies = node->spare_tallies;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        histogram[ranks[i]] += tallies[i];
}

/* Moves the occupied ranks out of the histogram, and returns how many there were. */
INLINE size_t drain_histogram(const cutter *node, size_t planes, rank_range range) {
    uint32_t *histogram = node->histogram, *left = node->left, *cut_ranks = node->cut_ranks;
    size_t stride = node->stride, found = 0;
    for (size_t rank = range.low & -(size_t)LANES; rank <= range.high; rank += LANES) {
        words any = {0};
        for (size_t p = 0; p < planes; p++)
            any |= load_words(histogram + p * stride + rank);
        lane_set occupied = lanes_nonzero(any);
        for (size_t p = 0; p < planes; p++) {
            uint32_t *bins = histogram + p * stride + rank;
            store_chosen(left + p * stride + found, occupied, load_words(bins));
            store_words(bins, (words){0});
        }
        store_chosen(cut_ranks + found, occupied, counting_from(rank));
        found += count_lanes(occupied);
    }
    return found;
}

static void accumulate(uint32_t *values, size_t count) {
    words carry = {0};
    for (size_t i = 0; i < count; i += LANES)
        store_words(values + i, carry_on(load_words(values + i), &carry));
}

/* Makes each occupied rank a candidate, in rising order, and returns their count. */
static size_t sum_by_histogram(const cutter *node, rank_range range) {
    size_t planes = node->plane_count;
    for (size_t p = 0; p < planes; p++)
        fill_histogram(node, &node->planes[p], node->histogram + p * node->stride);
    size_t found = planes == 1   ? drain_histogram(node, 1, range)
                   : planes == 2 ? drain_histogram(node, 2, range)
                                 : drain_histogram(node, planes, range);
    for (size_t p = 0; p < planes; p++)
        accumulate(node->left + p * node->stride, found);
    return found;
}

/* ---- Gains ---- */

/* weight * log(weight / total) / 2, by the series of atanh. Finite at a weight of 0. */
INLINE floats information(floats weight, floats per_total) {
    const uint32_t root_half = 0x3f3504f3; /* the bits of sqrt(1/2) */
    words bits = (words)(weight * per_total) - root_half;
    floats exponent = __builtin_convertvector((ints)bits >> 23, floats);
    floats mantissa = (floats)((bits & 0x7fffff) + root_half);
    floats s = (mantissa - 1) / (mantissa + 1), s2 = s * s;
    floats series = s + s * s2 * (0.3333333F + s2 * (0.19994F + s2 * 0.148F));
    return weight * (series + exponent * 0.34657359F);
}

INLINE floats two_class_gain(floats l0, floats l1, floats r0, floats r1, bool entropy) {
    floats left = l0 + l1, right = r0 + r1;
    if (entropy) {
        floats per_left = 1 / left, per_right = 1 / right;
        return (information(l0, per_left) + information(l1, per_left)) +
               (information(r0, per_right) + information(r1, per_right));
    }
    floats difference = l0 * r1 - l1 * r0;
    return difference * difference / (left * right);
}

INLINE lane_set leaves_are_large(const cutter *node, words left_rows, words right_rows) {
    return lanes_below(splat_word(node->min_leaf - 1), lesser_words(left_rows, right_rows));
}

INLINE floats packed_gains(const cutter *node, size_t at, bool entropy) {
    words left = load_words(node->left + at), right = node->planes[0].total - left;
    float first = node->planes[0].factor, second = node->planes[1].factor;
    floats gains = two_class_gain(first * to_floats(left >> FIRST_SHIFT & WEIGHT_MASK),
                                  second * to_floats(left >> SECOND_SHIFT),
                                  first * to_floats(right >> FIRST_SHIFT & WEIGHT_MASK),
                                  second * to_floats(right >> SECOND_SHIFT), entropy);
    return only_where(leaves_are_large(node, left & ROW_MASK, right & ROW_MASK), gains);
}

typedef struct sides {
    floats left, right;
} sides;

INLINE sides class_sides(const cutter *node, size_t c, size_t at) {
    const plane *part = &node->planes[c];
    words left = load_words(node->left + c * node->stride + at);
    return (sides){part->factor * to_floats(left), part->factor * to_floats(part->total - left)};
}

INLINE floats many_class_gain(const cutter *node, size_t at, bool entropy) {
    floats left = {0}, right = {0}, sum = {0};
    for (size_t c = 0; c < node->classes; c++) {
        sides one = class_sides(node, c, at);
        left += one.left;
        right += one.right;
    }
    floats per_left = 1 / left, per_right = 1 / right;
    for (size_t c = 0; c < node->classes; c++) {
        sides one = class_sides(node, c, at);
        floats difference = one.left * right - one.right * left;
        sum += entropy ? information(one.left, per_left) + information(one.right, per_right)
                       : difference * difference;
    }
    if (!entropy)
        sum *= per_left * per_right;
    return sum;
}

INLINE floats plane_gains(const cutter *node, size_t at, bool entropy) {
    sides first = class_sides(node, 0, at), second = class_sides(node, 1, at);
    floats gains = node->classes == 2
                       ? two_class_gain(first.left, second.left, first.right, second.right, entropy)
                       : many_class_gain(node, at, entropy);
    if (node->plane_count == node->classes)
        return gains;
    words left_rows = load_words(node->left + node->classes * node->stride + at);
    return only_where(leaves_are_large(node, left_rows, (uint32_t)node->count - left_rows), gains);
}

/* Writes each candidate's gain, and returns the greatest. The top rank has nothing on its right. */
INLINE float score_as(const cutter *shared, const uint32_t *ranks, size_t count, uint32_t top,
                      bool packed, bool entropy) {
    const cutter node = *shared; /* stores cannot alias a copy */
    floats best = splat_float(-INFINITY);
    for (size_t at = 0; at < count; at += LANES) {
        floats gains = packed ? packed_gains(&node, at, entropy) : plane_gains(&node, at, entropy);
        lane_set real =
            lanes_before(at, count) & lanes_below(load_words(ranks + at), splat_word(top));
        gains = only_where(real, gains);
        store_floats(node.gains + at, gains);
        best = higher_floats(gains, best);
    }
    return highest_lane(best);
}

static float score(const cutter *node, const uint32_t *ranks, size_t count, uint32_t top) {
    if (node->packed)
        return node->entropy ? score_as(node, ranks, count, top, true, true)
                             : score_as(node, ranks, count, top, true, false);
    return node->entropy ? score_as(node, ranks, count, top, false, true)
                         : score_as(node, ranks, count, top, false, false);
}

/* ---- The kernels ---- */

/* Pairs cost the square of the rows, and a histogram a term for the rows and one for the ranks. */
static bool pairs_are_cheaper(size_t count, rank_range range) {
    return count * count <= count * 3 * LANES + 4 * (size_t)(range.high - range.low);
}

static cut best_cut(const cutter *node, rank_range range, float rival) {
    const uint32_t *ranks = node->ranks;
    size_t count = node->count;
    if (pairs_are_cheaper(count, range)) {
        for (size_t p = 0; p < node->plane_count; p++)
            sum_by_pairs(node, &node->planes[p], node->left + p * node->stride);
    } else {
        count = sum_by_histogram(node, range);
        ranks = node->cut_ranks;
    }
    float gain = score(node, ranks, count, range.high);
    return (cut){gain, gain > rival ? lowest_with(gain, node->gains, ranks, count) : 0};
}

static void score_all(const cutter *node, size_t count) {
    for (size_t at = 0; at < count; at += LANES)
        store_words(node->cut_ranks + at, (words){0});
    score(node, node->cut_ranks, count, 1);
}

static float gain_at(const cutter *node, uint32_t rank) {
    for (size_t p = 0; p < node->plane_count; p++) {
        const plane *part = &node->planes[p];
        words sum = {0};
        for (size_t i = part->first; i < part->end; i += LANES) {
            lane_set left = lanes_below(load_words(node->ranks + i), splat_word(rank + 1));
            sum = add_where(left & lanes_before(i, part->end), sum, load_words(part->tallies + i));
        }
        store_words(node->left + p * node->stride, splat_word(sum_lanes(sum)));
    }
    score_all(node, 1);
    return node->gains[0];
}

static division divide(const cutter *shared, uint32_t rank) {
    const cutter node = *shared;
    size_t lefts = 0, rights = 0;
    words left_tally = {0}, right_rank = splat_word(INT32_MAX);
    for (size_t i = 0; i < node.count; i += LANES) {
        words ranks = load_words(node.ranks + i);
        words rows = load_words(node.rows + i), tallies = load_words(node.tallies + i);
        lane_set real = lanes_before(i, node.count);
        lane_set right = real & lanes_below(splat_word(rank), ranks), left = real ^ right;
        store_chosen(node.rows + lefts, left, rows);
        store_chosen(node.tallies + lefts, left, tallies);
        store_chosen(node.spare_rows + rights, right, rows);
        store_chosen(node.spare_tallies + rights, right, tallies);
        lefts += count_lanes(left);
        rights += count_lanes(right);
        left_tally = add_where(left, left_tally, tallies);
        right_rank = lesser_words(right_rank, pick_words(right, ranks, right_rank));
    }
    for (size_t i = 0; i < rights; i += LANES) {
        store_words(node.rows + lefts + i, load_words(node.spare_rows + i));
        store_words(node.tallies + lefts + i, load_words(node.spare_tallies + i));
    }
    return (division){(uint32_t)lefts, sum_lanes(left_tally), least_lane(right_rank)};
}

const cut_kernels SIMD_NAME(tree_cuts) = {gather,  gather_values, best_cut,
                                          gain_at, score_all,     divide};
