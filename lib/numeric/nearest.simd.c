/* Walking the tree of a point index, and measuring its blocks for one query. */
#include "numeric/nearest_measure.h"

INLINE block_ranks measure(walk *search, metric_kind kind, bool boxes, const index_level *level,
                           size_t block) {
    size_t columns = search->index->columns, start = block * BLOCK * columns;
    const float *low = level->low + start, *high = level->high + start;
    search->blocks++;
    return kind == METRIC_MINKOWSKI
               ? measure_powers(search->metric.power, boxes, low, high, columns, search->query)
               : measure_sums(kind, boxes, low, high, columns, search->query, search->metric.caps);
}

INLINE void measure_together(const walk *search, metric_kind kind, const float *const *starts,
                             block_ranks *ranks) {
    if (kind != METRIC_MINKOWSKI)
        sum_blocks(kind, false, TOGETHER, starts, starts, search->index->columns, search->query,
                   search->metric.caps, ranks);
    else
        for (size_t i = 0; i < TOGETHER; i++)
            ranks[i] = i && starts[i] == starts[0]
                           ? ranks[0]
                           : measure_powers(search->metric.power, false, starts[i], starts[i],
                                            search->index->columns, search->query);
}

/* A bit for each slot of the block that is in use and has a rank of at most `limit`. */
INLINE unsigned slots_up_to(const block_ranks *ranks, int32_t limit, const index_level *level,
                            size_t block) {
    return ranks_up_to(ranks, limit) & ((1U << smaller(BLOCK, level->count - block * BLOCK)) - 1);
}

INLINE void take_points(walk *search, const block_ranks *ranks, size_t block) {
    const index_level *points = search->index->levels;
    double *best = search->best;
    size_t k = search->k;
    uint32_t self = search->self;
    const uint32_t *rows = points->first + block * BLOCK;
    unsigned slots = slots_up_to(ranks, entry_rank(best[k - 1]), points, block);
    for (; slots; slots &= slots - 1) {
        int lane = __builtin_ctz(slots);
        if (rows[lane] != self)
            list_insert(best, k, entry_of(ranks->lanes[lane], rows[lane]));
    }
}

INLINE void visit_points(walk *search, metric_kind kind, size_t block) {
    block_ranks ranks = measure(search, kind, false, search->index->levels, block);
    take_points(search, &ranks, block);
}

/* Measures all of the marked blocks of a group before it looks at any, so that the sums overlap. */
INLINE void visit_group(walk *search, metric_kind kind, size_t group, unsigned blocks) {
    const index_level *points = search->index->levels;
    size_t columns = search->index->columns;
    int32_t limit = entry_rank(search->best[search->k - 1]);
    block_ranks ranks[BLOCK];
    unsigned hits = 0;
    search->blocks += (size_t)__builtin_popcount(blocks);
    while (blocks) {
        int lanes[TOGETHER], first = __builtin_ctz(blocks);
        const float *starts[TOGETHER];
        block_ranks found[TOGETHER];
        for (size_t i = 0; i < TOGETHER; i++, blocks &= blocks - 1) {
            lanes[i] = blocks ? __builtin_ctz(blocks) : first;
            starts[i] = points->low + (group * BLOCK + (size_t)lanes[i]) * BLOCK * columns;
        }
        measure_together(search, kind, starts, found);
        for (size_t i = 0; i < TOGETHER; i++) {
            ranks[lanes[i]] = found[i];
            hits |= (unsigned)(ranks_up_to(&found[i], limit) != 0) << lanes[i];
        }
    }
    for (; hits; hits &= hits - 1)
        take_points(search, &ranks[__builtin_ctz(hits)],
                    group * BLOCK + (size_t)__builtin_ctz(hits));
}

/* The one of `slots` with the lowest rank, give or take the last bits. */
INLINE int lowest_slot(const block_ranks *ranks, unsigned slots) {
    static const int32_t bit_of[BLOCK] = {1,   2,   4,    8,    16,   32,   64,    128,
                                          256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    int32_t lowest = INT32_MAX;
#pragma GCC unroll 1
    for (int lane = 0; lane < BLOCK; lane++) {
        int32_t absent = (int32_t)slots & bit_of[lane] ? 0 : INT32_MAX - (BLOCK - 1);
        int32_t tagged = (ranks->lanes[lane] & (INT32_MAX - (BLOCK - 1))) | absent | lane;
        lowest = tagged < lowest ? tagged : lowest;
    }
    return lowest % BLOCK;
}

typedef void visit_fn(walk *search, size_t depth, size_t block);

/* Visits the boxes of a block nearest first. Once the list is good, order no longer pays. */
INLINE void visit_boxes(walk *search, metric_kind kind, visit_fn *visit, size_t depth,
                        size_t block) {
    const index_level *boxes = &search->index->levels[depth];
    const double *worst = &search->best[search->k - 1];
    block_ranks ranks = measure(search, kind, true, boxes, block);
    unsigned slots = slots_up_to(&ranks, INT32_MAX, boxes, block);
    while ((slots &= entries_up_to(&ranks, boxes->first + block * BLOCK, *worst))) {
        if (depth == 1 && search->blocks > search->index->top + search->k / 8) {
            visit_group(search, kind, block, slots);
            return;
        }
        int lane = lowest_slot(&ranks, slots);
        slots &= ~(1U << lane);
        visit(search, depth - 1, block * BLOCK + (size_t)lane);
    }
}

#define VISITOR(name, kind)                                                                        \
    static void name(walk *search, size_t depth, size_t block) {                                   \
        if (depth == 0)                                                                            \
            visit_points(search, kind, block);                                                     \
        else                                                                                       \
            visit_boxes(search, kind, name, depth, block);                                         \
    }

VISITOR(visit_euclidean, METRIC_EUCLIDEAN)
VISITOR(visit_farthest, METRIC_FARTHEST)
VISITOR(visit_capped, METRIC_CAPPED)
VISITOR(visit_manhattan, METRIC_MANHATTAN)
VISITOR(visit_chebyshev, METRIC_CHEBYSHEV)
VISITOR(visit_minkowski, METRIC_MINKOWSKI)

static void walk_tree(walk *search) {
    static visit_fn *const visitors[] = {
        [METRIC_EUCLIDEAN] = visit_euclidean, [METRIC_FARTHEST] = visit_farthest,
        [METRIC_CAPPED] = visit_capped,       [METRIC_MANHATTAN] = visit_manhattan,
        [METRIC_CHEBYSHEV] = visit_chebyshev, [METRIC_MINKOWSKI] = visit_minkowski};
    visitors[search->metric.kind](search, search->index->top, 0);
}

static bool enough_within(const index_level *points, size_t begin, size_t columns,
                          const float *query, double limit, size_t enough) {
    size_t found = 0;
    unsigned wanted = ~0U << begin % BLOCK;
    for (size_t block = begin / BLOCK; block * BLOCK < points->count && found < enough; block++) {
        block_ranks ranks = measure_squares(points->low, block, columns, query);
        unsigned slots = slots_up_to(&ranks, entry_rank(limit), points, block) & wanted;
        wanted = ~0U;
        for (; slots; slots &= slots - 1) {
            int lane = __builtin_ctz(slots);
            found += entry_of(ranks.lanes[lane], points->first[block * BLOCK + lane]) < limit;
        }
    }
    return found >= enough;
}

static void block_distances(const float *blocks, size_t count, size_t columns, const float *query,
                            float *out) {
    for (size_t block = 0; block < count; block++) {
        block_ranks ranks = measure_squares(blocks, block, columns, query);
        memcpy(out + block * BLOCK, &ranks, sizeof ranks);
    }
}

const nearest_kernels SIMD_NAME(nearest_simd) = {walk_tree, enough_within, block_distances};
