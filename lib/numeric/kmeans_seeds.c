/* Greedy k-means++: draws 2 + ln k candidates, each with a chance in proportion to its squared
 * distance from the centres so far, and keeps the one that lowers the sum of those the most. */
#include "numeric/kmeans_seeds.h"

#include <string.h>

enum { MAX_TRIALS = 24 };

typedef struct seeder {
    seeding state;
    size_t blocks, groups, trials;
    double *cumulative; /* per block */
    float *candidates;  /* trials x columns */
    uint16_t *changed;  /* groups x trials */
} seeder;

/* The slot at which the running sum of `closest` passes `target`. */
static size_t slot_at(const seeder *seeds, double target) {
    size_t block = 0;
    for (size_t span = seeds->blocks; span > 1; span -= span / 2)
        block += seeds->cumulative[block + span / 2 - 1] <= target ? span / 2 : 0;
    size_t slot = block * BLOCK,
           last = smaller(slot + BLOCK, seeds->state.points.levels->count) - 1;
    double sum = block ? seeds->cumulative[block - 1] : 0;
    while (slot < last && (sum += seeds->state.closest[slot]) <= target)
        slot++;
    return slot;
}

static void draw_candidates(const seeder *seeds, rng *stream) {
    const point_index *points = &seeds->state.points;
    double total = 0;
    for (size_t block = 0; block < seeds->blocks; block++)
        seeds->cumulative[block] = total += seeds->state.totals[block];
    for (size_t t = 0; t < seeds->trials; t++) {
        size_t slot = total > 0 ? slot_at(seeds, rng_unit(stream) * total)
                                : rng_below(stream, points->levels->count);
        slot_read(points->levels->low, slot, points->columns,
                  seeds->candidates + t * points->columns);
    }
}

static ci_status add_best_candidate(ci_call *call, const seeder *seeds, float *centre) {
    const seeding_kernels *kernels = SIMD_PICK(seeding_simd);
    size_t columns = seeds->state.points.columns, measured = 0, best = 0;
    double gains[MAX_TRIALS] = {0};
    for (size_t group = 0; group < seeds->groups; group++) {
        for (size_t t = 0; t < seeds->trials; t++) {
            seeding_gain tried =
                kernels->try_centre(&seeds->state, group, seeds->candidates + t * columns);
            gains[t] += tried.gain;
            seeds->changed[group * seeds->trials + t] = tried.changed;
            measured += tried.measured;
        }
    }
    for (size_t t = 1; t < seeds->trials; t++)
        best = gains[t] > gains[best] ? t : best;
    memcpy(centre, seeds->candidates + best * columns, columns * sizeof *centre);
    for (size_t group = 0; group < seeds->groups; group++)
        kernels->add_centre(&seeds->state, group, seeds->changed[group * seeds->trials + best],
                            centre);
    return ci_work(call, measured * (4 + columns / 2) + seeds->blocks);
}

static void add_first_centre(const seeder *seeds, rng *stream, float *centre) {
    const point_index *points = &seeds->state.points;
    slot_read(points->levels->low, rng_below(stream, points->levels->count), points->columns,
              centre);
    for (size_t slot = 0; slot < points->levels->count; slot++)
        seeds->state.closest[slot] = INFINITY;
    for (size_t block = 0; block < seeds->blocks; block++)
        SIMD_PICK(seeding_simd)
            ->add_centre(&seeds->state, block / BLOCK, 1U << block % BLOCK, centre);
}

ci_status kmeans_seed(ci_call *call, const clustering *job, row_list among, rng *stream) {
    enum { WORTH_ORDERING = 32 }; /* centres */
    seeder seeds = {.blocks = divide_up(among.count, BLOCK),
                    .trials = 2 + (size_t)log((double)job->k)};
    seeds.groups = divide_up(seeds.blocks, BLOCK);
    seeding *state = &seeds.state;
    state->closest = ci_scratch(call, seeds.blocks, BLOCK * sizeof(float));
    state->reach = ci_scratch(call, seeds.groups, BLOCK * sizeof(float));
    state->totals = ci_scratch(call, seeds.blocks, sizeof(float));
    seeds.cumulative = ci_scratch(call, seeds.blocks, sizeof(double));
    seeds.candidates = ci_scratch(call, seeds.trials, job->columns * sizeof(float));
    seeds.changed = ci_scratch(call, seeds.groups, seeds.trials * sizeof(uint16_t));
    if (!state->closest || !state->reach || !state->totals || !seeds.cumulative ||
        !seeds.candidates || !seeds.changed)
        return CI_ERROR_MEMORY;
    CI_TRY(point_index_build(call, job->x, job->columns, among, job->k >= WORTH_ORDERING,
                             CI_SCRATCH, &state->points));
    add_first_centre(&seeds, stream, job->centres);
    for (size_t c = 1; c < job->k; c++) {
        draw_candidates(&seeds, stream);
        CI_TRY(add_best_candidate(call, &seeds, job->centres + c * job->columns));
    }
    point_index_release(call, &state->points);
    return CI_OK;
}
