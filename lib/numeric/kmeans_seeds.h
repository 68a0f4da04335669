/* The first centres of k-means. */
#ifndef CIMBAL_NUMERIC_KMEANS_SEEDS_H
#define CIMBAL_NUMERIC_KMEANS_SEEDS_H

#include "base/cpu.h"
#include "base/rng.h"
#include "numeric/kmeans.h"

/* Fills job->centres with some of the rows `among`. */
ci_status kmeans_seed(ci_call *call, const clustering *job, row_list among, rng *stream);

/* A group is the blocks of points whose boxes share one block. */
typedef struct seeding {
    point_index points;
    float *closest; /* per slot: the squared distance to the nearest centre; 0 if unused */
    float *reach;   /* per block: the largest of those */
    float *totals;  /* per block: their sum */
} seeding;

typedef struct seeding_gain {
    float gain;       /* how far the sum of `closest` would fall */
    uint16_t changed; /* a bit for each block in which it would */
    uint16_t measured;
} seeding_gain;

typedef struct seeding_kernels {
    seeding_gain (*try_centre)(const seeding *state, size_t group, const float *centre);
    void (*add_centre)(const seeding *state, size_t group, unsigned blocks, const float *centre);
} seeding_kernels;

SIMD_DECLARE(seeding_kernels, seeding_simd);

#endif
