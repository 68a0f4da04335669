/* NearMiss ranks rows by their summed distance to k rows of the smallest class.
 *   1  keeps those that are closest to their k nearest.
 *   2  keeps those that are closest to their k farthest.
 *   3  takes the rows that are among the nearest few of some row of the smallest class, and keeps
 *      those that are farthest from their k nearest. There may be too few. */
#include "numeric/nearest.h"
#include "numeric/select.h"
#include "resamplers/neighbours.h"
#include "resamplers/undersample.h"

static ci_status measure_rows(ci_call *call, const ci_rows *rows, row_list queries,
                              metric_kind kind, ci_neighbours *found) {
    const ci_rows *encoded;
    CI_TRY(ci_one_hot(call, rows, &encoded));
    row_list minority = class_rows(rows, minority_of(rows));
    size_t k = smaller(ci_count(call, "n_neighbors"), minority.count);
    note_fewer_neighbours(call, "n_neighbors", k);
    nearest_job job = {.metric = {.kind = kind},
                       .x = encoded->x,
                       .queries = queries,
                       .k = k,
                       .rows = ci_scratch_unset(call, queries.count, k * sizeof(uint32_t)),
                       .distances = ci_scratch_unset(call, queries.count, k * sizeof(float))};
    if (!job.rows || !job.distances)
        return CI_ERROR_MEMORY;
    *found = (ci_neighbours){queries.count, k, k, job.rows, job.distances};
    return nearest_among(call, encoded->x, encoded->columns, minority, &job);
}

/* The candidates of version 3. `marks` starts and ends as zeros. */
static ci_status list_border(ci_call *call, const ci_rows *rows, int c, uint32_t *marks,
                             row_list *border) {
    ci_neighbours near;
    CI_TRY(nearest_by_param(call, rows, minority_of(rows), c, "n_neighbors_ver3", &near));
    uint32_t *listed = ci_scratch_unset(call, near.count, near.k * sizeof *listed);
    if (!listed)
        return CI_ERROR_MEMORY;
    *border = (row_list){listed, 0};
    for (size_t query = 0; query < near.count; query++) {
        for (size_t i = 0; i < near.k; i++) {
            uint32_t row = near.index[query * near.stride + i];
            if (marks[row]++ == 0)
                listed[border->count++] = row;
        }
    }
    for (size_t i = 0; i < border->count; i++)
        marks[listed[i]] = 0;
    return CI_OK;
}

static ci_status choose(ci_call *call, const ci_rows *rows, int c, size_t wanted, uint32_t *kept) {
    size_t version = ci_count(call, "version");
    row_list candidates = class_rows(rows, c);
    ci_neighbours near;
    if (version == 3)
        CI_TRY(list_border(call, rows, c, kept, &candidates));
    if (version == 1)
        CI_TRY(nearest_by_param(call, rows, c, minority_of(rows), "n_neighbors", &near));
    else
        CI_TRY(measure_rows(call, rows, candidates,
                            version == 2 ? METRIC_FARTHEST : METRIC_EUCLIDEAN, &near));
    uint64_t *keys = ci_scratch_unset(call, candidates.count, sizeof *keys);
    if (!keys)
        return CI_ERROR_MEMORY;
    for (size_t query = 0; query < candidates.count; query++) {
        double sum = 0;
        for (size_t i = 0; i < near.k; i++)
            sum += sqrtf(near.distance[query * near.stride + i]);
        keys[query] = order_key((float)(version == 3 ? -sum : sum), candidates.rows[query]);
    }
    if (candidates.count < wanted)
        ci_note(call, "version 3 found fewer rows than `ratio` asks for; raise n_neighbors_ver3");
    keep_lowest(keys, candidates.count, wanted, kept);
    return ci_work(call, candidates.count * (near.k + 4));
}

static ci_status resample(ci_call *call, const ci_rows *rows) {
    return undersample(call, rows, choose);
}

static const ci_param params[] = {
    {"version", CI_PARAM_INTEGER, "1", "1..3", "1..3", NULL,
     "1 keeps rows close to their nearest rare rows, 2 to their farthest, 3 a ring around each"},
    {"n_neighbors", CI_PARAM_INTEGER, "3", "1..", "1..15", NULL,
     "how many rows of the smallest class a row is measured against"},
    {"n_neighbors_ver3", CI_PARAM_INTEGER, "3", "1..", NULL, NULL,
     "in version 3, how many candidates each row of the smallest class puts forward"},
    UNDER_RATIO_PARAM,
    {0}};

const ci_component near_miss_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "near_miss",
    .summary = "Keeps rows by their distance to the smallest class",
    .source = "Mani and Zhang, 2003",
    .traits = CI_DETERMINISTIC | CI_ONLY_SELECTS,
    .params = params,
    .resample = resample,
};
