/* The inner loops of a classification tree: finding where to cut a node's rows, and cutting them.
 *
 * Weights are whole numbers, so sums are exact in any order, and each instruction set may take the
 * route that suits it. */
#ifndef CIMBAL_NUMERIC_TREES_CUT_H
#define CIMBAL_NUMERIC_TREES_CUT_H

#include "base/cpu.h"
#include "numeric/trees/slack.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In a small node of two classes, one word holds three sums: of rows, of the first class's weight,
 * and of the second's. */
enum {
    ROW_BITS = 10,
    WEIGHT_BITS = 11,
    FIRST_SHIFT = ROW_BITS,
    SECOND_SHIFT = ROW_BITS + WEIGHT_BITS,
    ROW_MASK = (1 << ROW_BITS) - 1,
    WEIGHT_MASK = (1 << WEIGHT_BITS) - 1
};

/* A stretch of the node's rows whose tallies add up to one sum. */
typedef struct plane {
    size_t first, end;
    const uint32_t *tallies; /* indexed as the node's rows are */
    uint32_t total;
    float factor; /* from a class's whole-number weights to its real ones */
} plane;

/* A node, and the memory to work on it. A packed node has one plane, and its second class's factor
 * in planes[1]. Any other has a plane for each class that is present and, if `min_leaf` is above
 * 1, a last one that counts rows. */
typedef struct cutter {
    uint32_t *rows, *tallies;
    size_t count;
    bool packed, entropy;
    uint32_t min_leaf;
    size_t classes, plane_count;
    plane *planes;

    uint32_t *ranks; /* of the rows, in the column that was last gathered */
    uint32_t *spare_rows, *spare_tallies;
    size_t stride;       /* between the planes of the next two */
    uint32_t *histogram; /* per plane and rank; all zero between calls */
    uint32_t *left;      /* per plane and candidate cut: the sum on its left */
    uint32_t *cut_ranks; /* per candidate */
    float *gains;        /* per candidate */
} cutter;

typedef struct rank_range {
    uint32_t low, high;
} rank_range;

/* Ranks up to `rank` go left. Gains compare only within a node; -infinity means no cut. */
typedef struct cut {
    float gain;
    uint32_t rank;
} cut;

typedef struct division {
    uint32_t left_count;
    uint32_t left_tally; /* meaningful in a packed node */
    uint32_t right_rank; /* the least on the right */
} division;

typedef struct cut_kernels {
    /* Fetches the ranks of the node's rows in one column, for the kernels that take or find a rank.
     */
    rank_range (*gather)(const cutter *node, const uint16_t *column);

    /* Fetches key_of(value) in place of each rank, for `divide` alone. */
    void (*gather_values)(const cutter *node, const float *column, size_t stride);

    /* The best cut, and of equals the lowest. Its rank is found only if it gains over `rival`. */
    cut (*best_cut)(const cutter *node, rank_range range, float rival);
    float (*gain_at)(const cutter *node, uint32_t rank);

    /* Writes the gains of candidates whose left sums are set. */
    void (*score_all)(const cutter *node, size_t count);

    /* Moves the left rows before the right ones, keeping their order. It overwrites up to SLACK
     * rows past the node. */
    division (*divide)(const cutter *node, uint32_t rank);
} cut_kernels;

SIMD_DECLARE(cut_kernels, tree_cuts);

#endif
