#include "numeric/trees/newton.h"

#include "base/sizes.h"
#include "numeric/trees/lanes.h"

#include <math.h>
#include <string.h>

enum {
    GROUP = 8,        /* columns whose histograms fit the first-level cache together */
    BLOCK_ROWS = 1024 /* rows that stay in the cache from one group to the next */
};

typedef int32_t quad VECTOR(sizeof(bin_sums), 4);

/* Returns each row's weight times the probability that it gives to wrong classes. */
static inline floats softmax_some(const log_loss *loss, size_t at) {
    const float *margins = loss->margins + at;
    float *probabilities = loss->probabilities + at;
    size_t end = loss->classes * loss->stride;
    floats top = load_floats(margins), sum = {0}, right = {0};
    for (size_t c = loss->stride; c < end; c += loss->stride)
        top = higher_floats(top, load_floats(margins + c));
    for (size_t c = 0; c < end; c += loss->stride) {
        floats odds = exp_floats(load_floats(margins + c) - top);
        store_floats(probabilities + c, odds);
        sum += odds;
    }
    floats per_sum = 1 / sum;
    for (uint32_t c = 0; c < loss->classes; c++, probabilities += loss->stride) {
        floats probability = load_floats(probabilities) * per_sum;
        store_floats(probabilities, probability);
        right = pick_floats(load_words(loss->labels + at) == c, probability, right);
    }
    const float rounding = 1e-6F;
    return load_floats(loss->weights + at) * (1 + rounding - right);
}

static double softmax(const log_loss *loss, size_t first, size_t end) {
    double parts[SLACK] = {0}, total = 0;
    for (size_t i = first; i < end; i += SLACK) {
        float wrong[SLACK];
        for (size_t k = 0; k < SLACK; k += LANES)
            store_floats(wrong + k, softmax_some(loss, i + k));
        for (size_t k = 0; k < SLACK; k++)
            parts[k] += wrong[k];
    }
    for (size_t k = 0; k < SLACK; k++)
        total += parts[k];
    return total;
}

static void differentiate(const log_loss *loss, size_t class, float per_unit, size_t first,
                          size_t end, derivatives *restrict out) {
    const float *probabilities = loss->probabilities + class * loss->stride;
    const float *weights = loss->weights;
    const uint32_t *labels = loss->labels;
    for (size_t i = first; i < end; i++) {
        float p = probabilities[i], scale = weights[i] * per_unit;
        float slope = ((float)(labels[i] == (uint32_t) class) - p) * scale;
        out[i].slope = (int32_t)(slope + copysignf(0.5F, slope));
        out[i].curvature = (int32_t)(p * (1 - p) * scale + 0.5F);
    }
}

static inline __attribute__((always_inline)) void
fill_group(const binned_table *table, const quad *terms, const uint32_t *rows, size_t count,
           size_t first, size_t width, bin_sums *histogram) {
    const uint8_t *by_row = table->by_row + first;
    size_t columns = table->columns;
    quad *sums[GROUP];
    for (size_t j = 0; j < GROUP; j++)
        sums[j] = (quad *)(histogram + table->first_bin[first + smaller(j, width - 1)]);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *bins = by_row + rows[i] * columns;
        quad term = terms[i];
#pragma GCC unroll 8
        for (size_t j = 0; j < GROUP; j++)
            if (j < width)
                sums[j][bins[j]] += term;
    }
}

static void fill(const binned_table *table, const derivatives *of_row, const uint32_t *rows,
                 size_t count, int32_t sign, size_t first, size_t end, bin_sums *histogram) {
    quad terms[BLOCK_ROWS];
    for (size_t done = 0; done < count; done += BLOCK_ROWS) {
        size_t block = smaller(BLOCK_ROWS, count - done), j = first;
        for (size_t i = 0; i < block; i++) {
            size_t row = rows[done + i];
            terms[i] = (quad){sign * of_row[row].slope, sign * of_row[row].curvature, sign, 0};
            __builtin_prefetch(table->by_row + row * table->columns + first);
        }
        for (; j + GROUP <= end; j += GROUP)
            fill_group(table, terms, rows + done, block, j, GROUP, histogram);
        if (j < end)
            fill_group(table, terms, rows + done, block, j, end - j, histogram);
    }
}

static void combine(bin_sums *to, const bin_sums *from, size_t bins, int32_t sign) {
    for (size_t b = 0; b < bins; b += LANES / 4)
        *(ints *)(to + b) += sign * *(const ints *)(from + b);
}

/* Scores cuts by the sums on their left; one that the limits forbid scores -infinity. */
static inline floats score_cuts(words slope, words curvature, words rows, bin_sums total,
                                leaf_limits limits) {
    words other_curvature = (uint32_t)total.curvature - curvature;
    floats left = to_floats(slope), right = to_floats((uint32_t)total.slope - slope);
    floats score = left * left / (to_floats(curvature) + limits.l2) +
                   right * right / (to_floats(other_curvature) + limits.l2);
    lane_set allowed =
        lanes_below(splat_word(limits.min_rows - 1),
                    lesser_words(rows, (uint32_t)total.rows - rows)) &
        lanes_below(splat_word(limits.min_curvature - 1), lesser_words(curvature, other_curvature));
    return only_where(allowed, score);
}

static void scan(const bin_sums *bins, size_t count, uint32_t column, bin_sums total,
                 const leaf_limits *limits, bin_cut *best) {
    words slope_carry = {0}, curvature_carry = {0}, row_carry = {0};
    floats top = splat_float(best->score);
    words top_bin = {0};
    for (size_t b = 0; b < count; b += LANES) {
        words fields[3];
        load_fields((const uint32_t *)(bins + b), fields);
        floats score =
            score_cuts(carry_on(fields[0], &slope_carry), carry_on(fields[1], &curvature_carry),
                       carry_on(fields[2], &row_carry), total, *limits);
        lane_set better = lanes_before(b, count) & lanes_above(score, top);
        top = (floats)pick_words(better, (words)score, (words)top);
        top_bin = pick_words(better, counting_from(b), top_bin);
    }
    float score = highest_lane(top);
    if (score <= best->score)
        return;
    lane_set found = lanes_equal(top, splat_float(score));
    *best =
        (bin_cut){score, column, least_lane(pick_words(found, top_bin, splat_word(MAX_BINS))), {0}};
    quad left = {0};
    for (size_t b = 0; b <= best->bin; b++)
        left += *(const quad *)(bins + b);
    memcpy(&best->left, &left, sizeof left);
}

static void scan_rows(const uint8_t *bins, const few_rows *leaf, uint32_t column, bin_sums total,
                      const leaf_limits *limits, bin_cut *best) {
    size_t count = leaf->count;
    uint32_t own[FEW_ROWS];
    float scores[FEW_ROWS];
    for (size_t i = 0; i < count; i += LANES) {
        words some;
        for (int lane = 0; lane < LANES; lane++)
            some[lane] = bins[leaf->rows[smaller(i + (size_t)lane, count - 1)]];
        store_words(own + i, some);
    }
    floats top = splat_float(-INFINITY);
    for (size_t i = 0; i < count; i += LANES) {
        words bound = load_words(own + i) + 1, slope = {0}, curvature = {0}, rows = {0};
        for (size_t j = 0; j < count; j++) {
            lane_set left = lanes_below(splat_word(own[j]), bound);
            slope = add_where(left, slope, splat_word((uint32_t)leaf->terms[j].slope));
            curvature = add_where(left, curvature, splat_word((uint32_t)leaf->terms[j].curvature));
            rows = add_where(left, rows, splat_word(1));
        }
        store_floats(scores + i, score_cuts(slope, curvature, rows, total, *limits));
        top = higher_floats(top, load_floats(scores + i));
    }
    float score = highest_lane(top);
    if (score <= best->score)
        return;
    *best = (bin_cut){score, column, lowest_with(score, scores, own, count), {0}};
    for (size_t i = 0; i < count; i++) {
        int32_t left = own[i] <= best->bin;
        best->left.slope += left * leaf->terms[i].slope;
        best->left.curvature += left * leaf->terms[i].curvature;
        best->left.rows += left;
    }
}

static size_t divide(const uint8_t *column, uint32_t bin, const uint32_t *rows, size_t count,
                     uint32_t *left, uint32_t *right) {
    size_t lefts = 0, i = 0;
    for (; i + LANES <= count; i += LANES) {
        words some = load_words(rows + i), bins;
        for (int lane = 0; lane < LANES; lane++)
            bins[lane] = column[rows[i + lane]];
        lane_set low = lanes_below(bins, splat_word(bin + 1));
        store_chosen(left + lefts, low, some);
        store_chosen(right + i - lefts, ~low, some);
        lefts += count_lanes(low);
    }
    for (; i < count; i++) {
        left[lefts] = right[i - lefts] = rows[i];
        lefts += column[rows[i]] <= bin;
    }
    return lefts;
}

const newton_kernels SIMD_NAME(newton_steps) = {softmax, differentiate, fill,  combine,
                                                scan,    scan_rows,     divide};
