/* Chooses how each query is answered: by walking the tree, or by sweeping the grid for a shortlist
 * that is then measured exactly. A shortlist that cannot be proved complete is dropped for a walk.
 */
#include "numeric/nearest.h"

#include "numeric/nearest_kernels.h"
#include "numeric/point_grid.h"

#include <math.h>

enum {
    BATCH = 128,        /* queries that share one pass over the grid */
    WORK_STEP = 500000, /* work between checks for a stop */
    NOBODY = -1
};

distance_metric metric_of_power(unsigned power) {
    static const metric_kind low[] = {METRIC_CHEBYSHEV, METRIC_MANHATTAN, METRIC_EUCLIDEAN};
    return (distance_metric){power < COUNT_OF(low) ? low[power] : METRIC_MINKOWSKI, power, NULL};
}

double metric_distance(distance_metric metric, float reported) {
    if (metric.kind == METRIC_MANHATTAN || metric.kind == METRIC_CHEBYSHEV)
        return reported;
    if (metric.kind != METRIC_MINKOWSKI)
        return sqrt((double)reported);
    uint64_t bits = (uint64_t)rank_of(reported) << 32;
    double sum;
    memcpy(&sum, &bits, sizeof sum);
    return (float)pow(sum, 1.0 / metric.power);
}

static uint64_t walk_cost(const walk *done) {
    size_t per_column = done->metric.kind == METRIC_MINKOWSKI ? 4 : 1;
    return done->blocks * (8 + done->index->columns * per_column / 2) + 10 * done->k;
}

static size_t shortlist_room(size_t k) { return round_up(k + k / 4 + 2, LIST_UNIT); }

static uint64_t sweep_cost(size_t slots, size_t columns) { return slots * (columns + 8) / 200; }

typedef struct searcher {
    const point_index *index;
    const nearest_job *job;
} searcher;

static walk walk_start(const searcher *from, size_t query, double *best) {
    const nearest_job *job = from->job;
    uint32_t row = listed_row(job->queries, query);
    list_clear(best, round_up(job->k, LIST_UNIT));
    return (walk){.index = from->index,
                  .metric = job->metric,
                  .query = job->x + row * from->index->columns,
                  .self = job->skip_self ? row : (uint32_t)NOBODY,
                  .k = job->k,
                  .best = best};
}

static void write_answer(const nearest_job *job, size_t query, const double *best) {
    uint32_t *rows = job->rows + query * job->k;
    float *distances = job->distances + query * job->k;
    bool reversed = job->metric.kind == METRIC_FARTHEST;
    for (size_t i = 0, k = job->k; i < k; i++) {
        int32_t rank = entry_rank(best[i]);
        rows[i] = entry_row(best[i]);
        distances[i] = rank_value(reversed ? INFINITE_RANK - rank : rank);
    }
}

static ci_status walk_queries(ci_call *call, const searcher *from, size_t begin, size_t end) {
    _Alignas(64) double small[8 * LIST_UNIT];
    size_t room = round_up(from->job->k, LIST_UNIT);
    double *best = room <= COUNT_OF(small) ? small : ci_scratch_unset(call, room, sizeof *best);
    if (!best)
        return CI_ERROR_MEMORY;
    const nearest_kernels *kernels = SIMD_PICK(nearest_simd);
    uint64_t work = 0;
    for (size_t query = begin; query < end; query++) {
        walk search = walk_start(from, query, best);
        kernels->walk(&search);
        write_answer(from->job, query, best);
        work += walk_cost(&search);
        if (work > WORK_STEP || query + 1 == end) {
            CI_TRY(ci_work(call, work));
            work = 0;
        }
    }
    return CI_OK;
}

/* Measures a shortlist exactly, a block at a time, and says whether that settles the search. */
static bool settle(walk *search, const double *shortlist, size_t room, float *block) {
    const point_index *whole = search->index;
    const index_level *points = whole->levels;
    uint32_t rows[BLOCK];
    point_index part = {.columns = whole->columns, .levels = {{0, block, block, rows}}};
    walk exact = *search;
    exact.index = &part;
    for (size_t done = 0; done < room; done += BLOCK) {
        part.levels->count = smaller(BLOCK, room - done);
        for (size_t i = 0; i < part.levels->count; i++) {
            size_t slot = entry_row(shortlist[done + i]);
            const float *point = points->low + slot_offset(slot, part.columns);
            for (size_t at = 0; at < part.columns * BLOCK; at += BLOCK)
                block[at + i] = point[at];
            rows[i] = points->first[slot];
        }
        SIMD_PICK(nearest_simd)->walk(&exact);
    }
    float worst = rank_value(entry_rank(search->best[search->k - 1]));
    return worst < point_grid_bound(whole, entry_rank(shortlist[room - 1]));
}

static ci_status sweep_queries(ci_call *call, const searcher *from, size_t begin, size_t end) {
    const point_index *index = from->index;
    size_t count = round_up(end - begin, SWEEP_TILE), words = index->grid->words;
    size_t room = shortlist_room(from->job->k), slots = round_up(index->levels->count, GRID_SPAN);
    int32_t *queries = ci_scratch(call, count, (words + 1) * sizeof *queries);
    double *lists = ci_scratch_unset(call, count + 1, room * sizeof *lists);
    float *block = ci_scratch(call, BLOCK, index->columns * sizeof *block);
    if (!queries || !lists || !block)
        return CI_ERROR_MEMORY;
    sweep all = {index->grid, queries, count, room, lists, queries + count * words};
    double *best = lists + count * room;
    list_clear(lists, count * room);
    for (size_t i = 0; i < end - begin; i++) {
        point_grid_query(index, walk_start(from, begin + i, best).query, queries + i * words);
        all.limits[i] = INT32_MAX;
    }
    size_t step = round_up(WORK_STEP / (count * words) * 64 + 1, GRID_SPAN);
    for (size_t slot = 0; slot < slots; slot += step) {
        size_t stop = smaller(slot + step, slots);
        SIMD_PICK(nearest_simd)->sweep(&all, slot, stop);
        CI_TRY(ci_work(call, sweep_cost(count * (stop - slot), index->columns)));
    }
    for (size_t i = 0; i < end - begin; i++) {
        walk search = walk_start(from, begin + i, best);
        if (settle(&search, lists + i * room, room, block))
            write_answer(from->job, begin + i, best);
        else
            CI_TRY(walk_queries(call, from, begin + i, begin + i + 1));
    }
    return ci_work(call, count * room * (index->columns + 50));
}

static ci_status search_batch(ci_call *call, void *context, size_t batch) {
    const searcher *from = context;
    const nearest_job *job = from->job;
    size_t begin = batch * BATCH, end = smaller(begin + BATCH, job->queries.count);
    bool sweeps = from->index->grid && job->metric.kind == METRIC_EUCLIDEAN &&
                  shortlist_room(job->k) <= from->index->levels->count;
    return (sweeps ? sweep_queries : walk_queries)(call, from, begin, end);
}

ci_status nearest_in_index(ci_call *call, const point_index *points, const nearest_job *job) {
    enum { WORTH_THREADS = 1 << 22 };
    searcher from = {points, job};
    size_t queries = job->queries.count;
    if (queries == 0 || job->k == 0)
        return CI_OK;
    if (queries <= BATCH)
        return search_batch(call, &from, 0);
    if (!points->grid &&
        queries * points->levels->count < WORTH_THREADS / larger(points->columns, 1))
        return walk_queries(call, &from, 0, queries);
    return ci_parallel(call, divide_up(queries, BATCH), search_batch, &from);
}

ci_status nearest_tune(ci_call *call, point_index *points, size_t k, ci_memory memory) {
    enum { PROBES = 8, FEW_POINTS = 512, FEW_COLUMNS = 8 };
    size_t count = points->levels->count, columns = points->columns, room = shortlist_room(k);
    if (count < FEW_POINTS || columns < FEW_COLUMNS || 2 * room > count)
        return CI_OK;
    double *best = ci_scratch_unset(call, room, sizeof *best);
    float *query = ci_scratch_unset(call, columns, sizeof *query);
    if (!best || !query)
        return CI_ERROR_MEMORY;
    uint64_t walking = 0;
    for (size_t i = 0; i < PROBES; i++) {
        size_t slot = (2 * i + 1) * count / PROBES / 2;
        walk probe = {points, metric_of_power(2), query, points->levels->first[slot], k, best, 0};
        slot_read(points->levels->low, slot, columns, query);
        list_clear(best, room);
        SIMD_PICK(nearest_simd)->walk(&probe);
        walking += walk_cost(&probe);
    }
    bool prunes = walking / PROBES < sweep_cost(count, columns) + room * (columns + 50);
    return prunes ? CI_OK : point_grid_add(call, points, memory);
}

ci_status nearest_among(ci_call *call, const float *x, size_t columns, row_list among,
                        const nearest_job *job) {
    enum { FEW_QUERIES = 64 };
    if (job->queries.count == 0 || job->k == 0)
        return CI_OK;
    bool many = job->queries.count > FEW_QUERIES;
    point_index points;
    CI_TRY(point_index_build(call, x, columns, among, many, CI_SCRATCH, &points));
    if (many && job->metric.kind == METRIC_EUCLIDEAN)
        CI_TRY(nearest_tune(call, &points, job->k, CI_SCRATCH));
    CI_TRY(nearest_in_index(call, &points, job));
    point_index_release(call, &points);
    return CI_OK;
}

ci_status nearest_rows(ci_call *call, const float *x, size_t columns, row_list queries,
                       row_list among, size_t k, uint32_t *index, float *distance) {
    nearest_job job = {metric_of_power(2), x, queries, true, k, index, distance};
    return nearest_among(call, x, columns, among, &job);
}
