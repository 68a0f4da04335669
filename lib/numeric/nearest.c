/* There are three routes to the same answer.
 *   walk   down the tree, leaving out boxes that are too far. Best on many rows of few dimensions.
 *   scan   over all the points.
 *   sweep  a scan over the grid for a shortlist, which is then measured exactly. Where the
 * shortlist cannot be proved complete, a scan follows. Best on many rows of many dimensions.
 */
#include "numeric/nearest.h"

#include "numeric/nearest_kernels.h"
#include "numeric/point_grid.h"

#include <math.h>

enum {
    BATCH = 128,        /* queries that share one pass over the points */
    WORK_STEP = 500000, /* work between checks for a stop */
    TOGETHER = 4        /* rows of a shortlist that are measured at once */
};

/* ---- What a query costs by each route, in rough nanoseconds ---- */

static size_t shortlist_length(size_t k) { return round_up(k + k / 4 + 2, TOGETHER); }

/* The arithmetic of one distance, as so many Euclidean columns. */
static size_t effort_of(distance_metric metric, size_t columns) {
    return metric.kind == METRIC_MINKOWSKI ? 8 * columns : columns;
}

static uint64_t walk_cost(const walk *done) {
    size_t columns = done->index->columns;
    return done->blocks * (12 + columns / 2 + effort_of(done->metric, columns) / 4) + 15 * done->k;
}

static uint64_t scan_cost(size_t count, size_t effort, size_t k) {
    return count * (effort + 4) / 56 + 40 + k * (count > SCAN_CHUNK ? 35 : 15);
}

static uint64_t sweep_cost(size_t count, size_t columns, size_t k) {
    size_t length = shortlist_length(k);
    return scan_cost(count, columns / 3, length) + 60 + columns + length * (8 + columns / 2);
}

/* ---- Answering queries ---- */

typedef struct searcher {
    const point_index *index;
    const nearest_job *job;
    uint32_t *order; /* in which to walk, or NULL */
} searcher;

static const float *query_point(const searcher *from, size_t query) {
    return from->job->x + listed_row(from->job->queries, query) * from->index->columns;
}

static uint32_t query_self(const nearest_job *job, size_t query) {
    return job->skip_self ? listed_row(job->queries, query) : NO_SELF;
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

static ci_status walk_batch(ci_call *call, const searcher *from, size_t begin, size_t end) {
    const nearest_job *job = from->job;
    _Alignas(64) double small[8 * LIST_UNIT];
    size_t room = list_room(job->k);
    double *best = room <= COUNT_OF(small) ? small : ci_scratch_unset(call, room, sizeof *best);
    if (!best)
        return CI_ERROR_MEMORY;
    const nearest_kernels *kernels = SIMD_PICK(nearest_simd);
    uint64_t work = 0;
    for (size_t i = begin; i < end; i++) {
        size_t query = from->order ? from->order[i] : i;
        walk search = {from->index,
                       job->metric,
                       query_point(from, query),
                       query_self(job, query),
                       job->k,
                       best,
                       0};
        list_clear(best, room);
        kernels->walk(&search);
        write_answer(job, query, best);
        work += walk_cost(&search);
        if (work > WORK_STEP || i + 1 == end) {
            CI_TRY(ci_work(call, work));
            work = 0;
        }
    }
    return CI_OK;
}

/* Measures a shortlist exactly and sorts it. Says whether its first k are surely the nearest. */
static bool settle(const point_index *index, const float *query, double *list, size_t length,
                   size_t k) {
    double beyond = point_grid_bound(index, entry_rank(list[length - 1]));
    for (size_t first = 0; first < length; first += TOGETHER) {
        const float *points[TOGETHER];
        float sums[TOGETHER] = {0};
        for (size_t i = 0; i < TOGETHER; i++)
            points[i] = index->x + entry_row(list[first + i]) * index->columns;
        for (size_t j = 0; j < index->columns; j++)
            for (size_t i = 0; i < TOGETHER; i++)
                sums[i] += (points[i][j] - query[j]) * (points[i][j] - query[j]);
        for (size_t i = 0; i < TOGETHER; i++) {
            size_t place = first + i;
            double entry = entry_of(rank_of(sums[i]), entry_row(list[place]));
            for (; place > 0 && list[place - 1] > entry; place--)
                list[place] = list[place - 1];
            list[place] = entry;
        }
    }
    return rank_value(entry_rank(list[k - 1])) < beyond;
}

static ci_status scan_points(ci_call *call, const scan *all, uint64_t cost_of_query) {
    size_t count = all->index->levels->count;
    uint64_t cost = all->count * cost_of_query / divide_up(count, SCAN_CHUNK), work = 0;
    scan_kernel kernel = *SIMD_PICK(scan_simd);
    list_clear(all->lists, all->count * list_room(all->k));
    for (size_t slot = 0; slot < count; slot += SCAN_CHUNK) {
        kernel(all, slot);
        work += cost;
        if (work > WORK_STEP || slot + SCAN_CHUNK >= count) {
            CI_TRY(ci_work(call, work));
            work = 0;
        }
    }
    return CI_OK;
}

/* Answers the listed queries, and leaves in the list those that a sweep could not settle. */
static ci_status scan_listed(ci_call *call, const searcher *from, bool on_grid, size_t *listed,
                             size_t *count) {
    const point_index *index = from->index;
    const nearest_job *job = from->job;
    size_t k = on_grid ? shortlist_length(job->k) : job->k, room = list_room(k);
    size_t width = on_grid ? index->grid->words : index->columns;
    size_t asked = *count;
    uint32_t selves[BATCH];
    double *lists = ci_scratch_unset(call, asked, room * sizeof *lists + width * sizeof(float));
    if (!lists)
        return CI_ERROR_MEMORY;
    float *packed = (void *)(lists + asked * room);
    for (size_t i = 0; i < asked; i++) {
        selves[i] = query_self(job, listed[i]);
        if (on_grid)
            point_grid_query(index, query_point(from, listed[i]), packed + i * width);
        else
            memcpy(packed + i * width, query_point(from, listed[i]), width * sizeof *packed);
    }
    scan all = {index, job->metric, on_grid, asked, packed, selves, k, lists};
    CI_TRY(scan_points(call, &all,
                       (on_grid ? sweep_cost : scan_cost)(
                           index->levels->count, effort_of(job->metric, index->columns), job->k)));
    *count = 0;
    for (size_t i = 0; i < asked; i++) {
        if (!on_grid || settle(index, query_point(from, listed[i]), lists + i * room, k, job->k))
            write_answer(job, listed[i], lists + i * room);
        else
            listed[(*count)++] = listed[i];
    }
    ci_release(call, lists);
    return CI_OK;
}

static ci_status search_batch(ci_call *call, void *context, size_t batch) {
    const searcher *from = context;
    const point_index *index = from->index;
    const nearest_job *job = from->job;
    size_t begin = batch * BATCH, count = smaller(BATCH, job->queries.count - begin), listed[BATCH];
    if (index->walks)
        return walk_batch(call, from, begin, begin + count);
    for (size_t i = 0; i < count; i++)
        listed[i] = begin + i;
    if (index->grid && job->metric.kind == METRIC_EUCLIDEAN &&
        shortlist_length(job->k) < index->levels->count)
        CI_TRY(scan_listed(call, from, true, listed, &count));
    return count > 0 ? scan_listed(call, from, false, listed, &count) : CI_OK;
}

ci_status nearest_in_index(ci_call *call, const point_index *points, const nearest_job *job) {
    enum { WORTH_THREADS = 300000, CACHED_VALUES = 1 << 17, MANY_QUERIES = 4096 };
    searcher from = {points, job, NULL};
    /* Queries that are close together walk through the same memory. */
    if (points->walks && points->levels->count * points->columns > CACHED_VALUES &&
        job->queries.count > MANY_QUERIES) {
        if (!(from.order = ci_scratch_unset(call, job->queries.count, sizeof *from.order)))
            return CI_ERROR_MEMORY;
        CI_TRY(point_order(call, job->x, points->columns, job->queries, from.order));
    }
    size_t batches = job->k > 0 ? divide_up(job->queries.count, BATCH) : 0;
    uint64_t cost = job->queries.count * scan_cost(points->levels->count, points->columns, job->k);
    bool shared = batches > 1 && cost > WORTH_THREADS;
    if (shared)
        CI_TRY(ci_parallel(call, batches, search_batch, &from));
    for (size_t batch = 0; !shared && batch < batches; batch++)
        CI_TRY(search_batch(call, &from, batch));
    ci_release(call, from.order);
    return CI_OK;
}

/* ---- Choosing the route ---- */

/* The mean cost of walks from a few of the points themselves. */
static ci_status try_walks(ci_call *call, const point_index *points, distance_metric metric,
                           size_t k, uint64_t *cost) {
    enum { PROBES = 8 };
    double *best = ci_scratch_unset(call, list_room(k), sizeof *best);
    if (!best)
        return CI_ERROR_MEMORY;
    *cost = 0;
    for (size_t i = 0; i < PROBES; i++) {
        uint32_t row = points->levels->first[(2 * i + 1) * points->levels->count / PROBES / 2];
        walk probe = {points, metric, points->x + row * points->columns, row, k, best, 0};
        list_clear(best, list_room(k));
        SIMD_PICK(nearest_simd)->walk(&probe);
        *cost += walk_cost(&probe) / PROBES;
    }
    ci_release(call, best);
    return ci_work(call, *cost * PROBES);
}

static uint64_t cost_without_tree(size_t count, size_t columns, distance_metric metric, size_t k) {
    uint64_t scanning = scan_cost(count, effort_of(metric, columns), k),
             sweeping = sweep_cost(count, columns, k);
    return metric.kind == METRIC_EUCLIDEAN && sweeping < scanning ? sweeping : scanning;
}

ci_status nearest_tune(ci_call *call, point_index *points, distance_metric metric, size_t k,
                       ci_memory memory) {
    size_t count = points->levels->count, columns = points->columns;
    uint64_t otherwise = cost_without_tree(count, columns, metric, k), walking = otherwise;
    if (points->top > 0)
        CI_TRY(try_walks(call, points, metric, k, &walking));
    points->walks = walking < otherwise;
    bool sweeps = !points->walks && otherwise < scan_cost(count, effort_of(metric, columns), k);
    return sweeps ? point_grid_add(call, points, memory) : CI_OK;
}

ci_status nearest_among(ci_call *call, const float *x, size_t columns, row_list among,
                        const nearest_job *job) {
    enum { FEW_QUERIES = 48 }; /* they would not repay the making of a grid */
    size_t queries = job->queries.count;
    if (queries == 0 || job->k == 0)
        return CI_OK;
    /* A tree must be able to repay its making a few times over, since it may not prune. */
    uint64_t making = among.count * (80 + 3 * columns),
             short_walk = 200 + 10 * columns + 40 * job->k;
    bool tree = queries * cost_without_tree(among.count, columns, job->metric, job->k) >
                3 * making + queries * short_walk;
    point_index points;
    CI_TRY(point_index_build(call, x, columns, among, tree, CI_SCRATCH, &points));
    if (queries > FEW_QUERIES)
        CI_TRY(nearest_tune(call, &points, job->metric, job->k, CI_SCRATCH));
    CI_TRY(nearest_in_index(call, &points, job));
    point_index_release(call, &points);
    return CI_OK;
}

ci_status nearest_rows(ci_call *call, const float *x, size_t columns, row_list queries,
                       row_list among, size_t k, uint32_t *index, float *distance) {
    nearest_job job = {metric_of_power(2), x, queries, true, k, index, distance};
    return nearest_among(call, x, columns, among, &job);
}
