/* A new centre can only come closer to a block's points if it is within reach of their box. */
#include "numeric/kmeans_seeds.h"
#include "numeric/nearest_measure.h"

static unsigned blocks_in_reach(const seeding *state, size_t group, const float *centre) {
    if (state->points.top == 0)
        return (1U << smaller(BLOCK,
                              divide_up(state->points.levels->count, BLOCK) - group * BLOCK)) -
               1;
    const index_level *boxes = &state->points.levels[1];
    size_t columns = state->points.columns, start = group * BLOCK * columns;
    block_ranks near = measure_sums(METRIC_EUCLIDEAN, true, boxes->low + start, boxes->high + start,
                                    columns, centre, NULL);
    unsigned blocks = 0;
    for (size_t part = 0; part < PARTS; part++) {
        floats reach = load_floats(state->reach + group * BLOCK + part * LANES);
        blocks |= lanes_up_to((floats)near.parts[part] < reach, -1) << part * LANES;
    }
    return blocks;
}

/* Adds pairwise, in an order that no vector width changes. */
INLINE float sum_block(block_ranks terms) {
    for (size_t half = BLOCK / 2; half > 0; half /= 2)
        for (size_t i = 0; i < half; i++)
            terms.values[i] += terms.values[i + half];
    return terms.values[0];
}

static seeding_gain try_centre(const seeding *state, size_t group, const float *centre) {
    block_ranks gains = {0};
    unsigned changed = 0, measured = 1;
    for (unsigned left = blocks_in_reach(state, group, centre); left; left &= left - 1) {
        unsigned lane = (unsigned)__builtin_ctz(left), closer = 0;
        size_t block = group * BLOCK + lane;
        block_ranks near =
            measure_squares(state->points.levels->low, block, state->points.columns, centre);
        for (size_t part = 0; part < PARTS; part++) {
            floats closest = load_floats(state->closest + block * BLOCK + part * LANES);
            floats gain = higher_floats(closest - (floats)near.parts[part], (floats){0});
            gains.parts[part] = (ints)((floats)gains.parts[part] + gain);
            closer |= lanes_up_to(gain > 0, -1);
        }
        changed |= (unsigned)(closer != 0) << lane;
        measured++;
    }
    return (seeding_gain){sum_block(gains), (uint16_t)changed, (uint16_t)measured};
}

static void add_centre(const seeding *state, size_t group, unsigned blocks, const float *centre) {
    for (; blocks; blocks &= blocks - 1) {
        size_t block = group * BLOCK + (size_t)__builtin_ctz(blocks);
        float *closest = state->closest + block * BLOCK;
        block_ranks near =
            measure_squares(state->points.levels->low, block, state->points.columns, centre);
        for (size_t part = 0; part < PARTS; part++)
            near.parts[part] =
                (ints)lower_floats((floats)near.parts[part], load_floats(closest + part * LANES));
        memcpy(closest, &near, sizeof near);
        int32_t reach = 0;
        for (size_t i = 0; i < BLOCK; i++)
            reach = near.lanes[i] > reach ? near.lanes[i] : reach;
        state->reach[block] = rank_value(reach);
        state->totals[block] = sum_block(near);
    }
}

const seeding_kernels SIMD_NAME(seeding_simd) = {try_centre, add_centre};
