/* Measuring every point against a tile of queries, so that each load serves several sums. */
#include "numeric/nearest_measure.h"
#include "numeric/point_grid.h"

enum {
    TILE =
        LANES == 16 ? 8 : 4, /* queries, whose sums for two vectors of slots fill the registers */
    CHUNK_BLOCKS = SCAN_CHUNK / BLOCK,
    MAX_GROUP_BLOCKS = 8
};

typedef union chunk_ranks {
    block_ranks blocks[CHUNK_BLOCKS];
    int32_t slots[SCAN_CHUNK];
} chunk_ranks;

INLINE void rank_floats(const scan *search, metric_kind kind, size_t query, size_t tile,
                        size_t slot, chunk_ranks *ranks) {
    size_t columns = search->index->columns;
    const float *queries = (const float *)search->queries + query * columns;
    const float *left = search->index->levels->low + slot_offset(slot, columns);
    const float *right = search->index->levels->low + slot_offset(slot + LANES, columns);
    floats sums[TILE][2] = {{{0}}};
    for (size_t j = 0, at = 0; j < columns; j++, at += BLOCK) {
#pragma GCC unroll 8
        for (size_t q = 0; q < tile; q++) {
            float value = queries[q * columns + j];
            sums[q][0] = add_gap(kind, sums[q][0], gap_to(kind, false, left + at, left + at, value),
                                 search->metric.caps, j);
            sums[q][1] =
                add_gap(kind, sums[q][1], gap_to(kind, false, right + at, right + at, value),
                        search->metric.caps, j);
        }
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < 2 * tile; i++)
        ((ints *)&ranks[i / 2].slots[slot % SCAN_CHUNK])[i % 2] =
            rank_sums(kind, sums[i / 2][i % 2]);
}

INLINE void rank_cells(const scan *search, size_t query, size_t tile, size_t slot,
                       chunk_ranks *ranks) {
    const point_grid *grid = search->index->grid;
    size_t words = grid->words, pairs = words - 1;
    const int32_t *queries = (const int32_t *)search->queries + query * words;
    const int32_t *left = grid->cells + slot_offset(slot, words);
    const int32_t *right = grid->cells + slot_offset(slot + LANES, words);
    ints sums[TILE][2];
#pragma GCC unroll 8
    for (size_t q = 0; q < tile; q++) {
        sums[q][0] = *(const ints *)(left + pairs * BLOCK) + queries[q * words + pairs];
        sums[q][1] = *(const ints *)(right + pairs * BLOCK) + queries[q * words + pairs];
    }
    for (size_t j = 0; j < pairs; j++) {
        ints a = *(const ints *)(left + j * BLOCK), b = *(const ints *)(right + j * BLOCK);
#pragma GCC unroll 8
        for (size_t q = 0; q < tile; q++) {
            ints pair = queries[q * words + j] + (ints){0};
            sums[q][0] += pair_products(a, pair);
            sums[q][1] += pair_products(b, pair);
        }
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < 2 * tile; i++)
        ((ints *)&ranks[i / 2].slots[slot % SCAN_CHUNK])[i % 2] = sums[i / 2][i % 2];
}

/* A rank that at least `wanted` slots reach, and few more. Slots fall into somewhat more groups
 * than that, and the bound is the wanted-th lowest of the groups' minima. */
static int32_t bound_ranks(const chunk_ranks *ranks, size_t blocks, size_t wanted) {
    size_t kept = smaller(divide_up(wanted + wanted / 2, BLOCK), smaller(blocks, MAX_GROUP_BLOCKS));
    if (wanted > kept * BLOCK)
        return INFINITE_RANK;
    union {
        ints parts[MAX_GROUP_BLOCKS * PARTS];
        int32_t slots[MAX_GROUP_BLOCKS * BLOCK];
    } minima;
    for (size_t part = 0; part < kept * PARTS; part++) {
        ints lowest = INFINITE_RANK + (ints){0};
        for (size_t block = part / PARTS; block < blocks; block += kept)
            lowest = lower_ints(lowest, ranks->blocks[block].parts[part % PARTS]);
        minima.parts[part] = lowest;
    }
    ints bounds = INFINITE_RANK + (ints){0};
    if (wanted == 1) {
        for (size_t part = 0; part < PARTS; part++)
            bounds = lower_ints(bounds, minima.parts[part]);
        return lowest_lane(bounds);
    }
    for (size_t part = 0; part < kept * PARTS; part++) {
        ints own = minima.parts[part], reached = {0};
        for (size_t first = 0; first < kept * BLOCK; first += BLOCK)
            for (size_t i = first; i < first + BLOCK; i++)
                reached += (ints)((own - minima.slots[i]) >> 31) + 1;
        bounds = lower_ints(
            bounds, (ints)pick_floats(reached >= (int32_t)wanted, (floats)own, (floats)bounds));
    }
    return lowest_lane(bounds);
}

/* Marks the entries up to `limit` in each block, and returns a bit for each block that has any.
 * Without `rows`, all that tie with it in rank are marked. */
INLINE uint32_t mark_slots(const chunk_ranks *ranks, const uint32_t *rows, size_t blocks,
                           double limit, uint32_t *marks) {
    uint32_t hits = 0;
    for (size_t block = blocks; block-- > 0;) {
        marks[block] = rows ? entries_up_to(&ranks->blocks[block], rows + block * BLOCK, limit)
                            : ranks_up_to(&ranks->blocks[block], entry_rank(limit));
        hits = 2 * hits + (marks[block] != 0);
    }
    return hits;
}

INLINE bool any_up_to(const chunk_ranks *ranks, size_t blocks, int32_t limit) {
    ints lowest[2] = {INT32_MAX + (ints){0}, INT32_MAX + (ints){0}};
    for (size_t slot = 0; slot < blocks * BLOCK; slot += (size_t)2 * LANES)
        for (size_t i = 0; i < 2; i++)
            lowest[i] = lower_ints(lowest[i], ((const ints *)&ranks->slots[slot])[i]);
    return lanes_up_to(lower_ints(lowest[0], lowest[1]), limit);
}

static void take_best(const scan *search, size_t query, size_t begin, chunk_ranks *ranks) {
    const index_level *points = search->index->levels;
    size_t k = search->k, used = smaller(SCAN_CHUNK, points->count - begin);
    size_t blocks = round_up(used, SPAN) / BLOCK;
    for (size_t slot = used; slot < blocks * BLOCK; slot++)
        ranks->slots[slot] = INT32_MAX;
    double *list = search->lists + query * list_room(k);
    int32_t limit = entry_rank(list[k - 1]);
    if (begin > 0 && !any_up_to(ranks, blocks, limit))
        return;
    uint32_t self = search->selves[query], marks[CHUNK_BLOCKS];
    uint32_t hits = begin > 0 ? mark_slots(ranks, NULL, blocks, list[k - 1], marks) : ~0U;
    if ((size_t)__builtin_popcount(hits) > smaller(k + 4, CHUNK_BLOCKS - 4)) {
        int32_t bound = bound_ranks(ranks, blocks, k + (self != NO_SELF));
        hits = bound < limit ? mark_slots(ranks, NULL, blocks, entry_of(bound, 0), marks)
                             : mark_slots(ranks, points->first + begin, blocks, list[k - 1], marks);
    }
    /* One loop over every marked slot, since an inner one would mispredict for each block. */
    while (hits) {
        unsigned block = (unsigned)__builtin_ctz(hits), left = marks[block];
        unsigned slot = block * BLOCK + (unsigned)__builtin_ctz(left);
        marks[block] = left &= left - 1;
        hits &= hits - (left == 0);
        if (points->first[begin + slot] != self)
            list_insert(list, k, entry_of(ranks->slots[slot], points->first[begin + slot]));
    }
}

INLINE void scan_tile(const scan *search, metric_kind kind, bool on_grid, size_t query, size_t tile,
                      size_t begin, chunk_ranks *ranks) {
    size_t end = smaller(begin + SCAN_CHUNK, search->index->levels->count);
    for (size_t slot = begin; slot < end; slot += (size_t)2 * LANES) {
        if (on_grid)
            rank_cells(search, query, tile, slot, ranks);
        else
            rank_floats(search, kind, query, tile, slot, ranks);
    }
    for (size_t q = 0; q < tile; q++)
        take_best(search, query + q, begin, &ranks[q]);
}

INLINE void scan_with(const scan *search, metric_kind kind, bool on_grid, size_t begin) {
    _Alignas(64) chunk_ranks ranks[TILE];
    size_t query = 0;
    for (; query + TILE <= search->count; query += TILE)
        scan_tile(search, kind, on_grid, query, TILE, begin, ranks);
    for (; query < search->count; query++)
        scan_tile(search, kind, on_grid, query, 1, begin, ranks);
}

/* Powers keep the multipliers busy with one query at a time. */
static void scan_powers(const scan *search, size_t begin) {
    const index_level *points = search->index->levels;
    size_t columns = search->index->columns, end = smaller(begin + SCAN_CHUNK, points->count);
    _Alignas(64) chunk_ranks ranks;
    for (size_t query = 0; query < search->count; query++) {
        for (size_t slot = begin; slot < end; slot += BLOCK) {
            const float *block = points->low + slot * columns;
            ranks.blocks[(slot - begin) / BLOCK] =
                measure_powers(search->metric.power, false, block, block, columns,
                               (const float *)search->queries + query * columns);
        }
        take_best(search, query, begin, &ranks);
    }
}

static void scan_chunk(const scan *search, size_t begin) {
    if (search->on_grid)
        scan_with(search, METRIC_EUCLIDEAN, true, begin);
    else if (search->metric.kind == METRIC_EUCLIDEAN)
        scan_with(search, METRIC_EUCLIDEAN, false, begin);
    else if (search->metric.kind == METRIC_FARTHEST)
        scan_with(search, METRIC_FARTHEST, false, begin);
    else if (search->metric.kind == METRIC_CAPPED)
        scan_with(search, METRIC_CAPPED, false, begin);
    else if (search->metric.kind == METRIC_MANHATTAN)
        scan_with(search, METRIC_MANHATTAN, false, begin);
    else if (search->metric.kind == METRIC_CHEBYSHEV)
        scan_with(search, METRIC_CHEBYSHEV, false, begin);
    else
        scan_powers(search, begin);
}

const scan_kernel SIMD_NAME(scan_simd) = scan_chunk;
