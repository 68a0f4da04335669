/* k-means SMOTE: clusters all rows, and runs SMOTE inside each cluster where the class has more
 * than k rows and a large enough share. A cluster with n such rows, at a mean distance d from each
 * other, gets new rows in proportion to d^e / n. */
#include "base/cpu.h"
#include "numeric/kmeans.h"
#include "numeric/nearest_kernels.h"
#include "resamplers/oversample.h"
#include "resamplers/shares.h"

#include <math.h>

typedef struct cluster {
    size_t size; /* over all classes */
    uint32_t *rows;
    size_t count;
    double weight;
} cluster;

static size_t cluster_count(ci_call *call, const ci_rows *rows) {
    return smaller(ci_count(call, "n_clusters"), rows->count);
}

static ci_status find_labels(ci_call *call, const void *context, const void **result) {
    const ci_rows *rows = context;
    size_t k = cluster_count(call, rows);
    clustering job = {rows->x,
                      rows->columns,
                      {NULL, rows->count},
                      k,
                      ci_scratch(call, k, rows->columns * sizeof(float)),
                      ci_keep(call, rows->count, sizeof(uint32_t))};
    *result = job.labels;
    return job.centres && job.labels ? minibatch_kmeans(call, &job) : CI_ERROR_MEMORY;
}

/* Lists the rows of class `c` by cluster. */
static ci_status find_clusters(ci_call *call, const ci_rows *rows, int c, cluster **found) {
    size_t k = cluster_count(call, rows);
    const char *key = ci_format(call, "%zu clusters", k);
    cluster *clusters = *found = ci_scratch(call, k, sizeof *clusters);
    uint32_t *grouped = ci_scratch(call, rows->class_count[c], sizeof *grouped);
    if (!key || !clusters || !grouped)
        return CI_ERROR_MEMORY;
    const void *cached;
    CI_TRY(ci_cached(call, rows, key, ci_random(call), find_labels, rows, &cached));
    const uint32_t *labels = cached;
    for (size_t row = 0; row < rows->count; row++) {
        clusters[labels[row]].size++;
        clusters[labels[row]].count += rows->y[row] == c;
    }
    for (size_t i = 0; i < k; i++)
        clusters[i].rows = grouped += clusters[i].count;
    for (size_t i = rows->class_count[c]; i-- > 0;)
        *--clusters[labels[rows->members[c][i]]].rows = rows->members[c][i];
    return CI_OK;
}

/* Over all pairs, or in a large cluster from a sample of its rows to all of them. */
static ci_status mean_distance(ci_call *call, const ci_rows *rows, const cluster *of,
                               double *mean) {
    enum { SAMPLE = 1024 };
    size_t blocks = divide_up(of->count, BLOCK), taken = smaller(of->count, SAMPLE);
    float *squares = ci_scratch_unset(call, blocks, BLOCK * sizeof *squares);
    if (!squares)
        return CI_ERROR_MEMORY;
    point_index points;
    CI_TRY(point_index_build(call, rows->x, rows->columns, (row_list){of->rows, of->count}, false,
                             CI_SCRATCH, &points));
    double total = 0;
    for (size_t i = 0; i < taken; i++) {
        const float *query = rows->x + of->rows[i * of->count / taken] * rows->columns;
        SIMD_PICK(nearest_simd)
            ->distances(points.levels->low, blocks, rows->columns, query, squares);
        for (size_t other = 0; other < of->count; other++)
            total += sqrtf(squares[other]);
        CI_TRY(ci_work(call, of->count + blocks * rows->columns / 2));
    }
    *mean = total / (double)(taken * (of->count - 1));
    return CI_OK;
}

/* Sets the weight of each usable cluster, scaled so that the largest is 1, and their total. */
static ci_status weigh_clusters(ci_call *call, const ci_rows *rows, double threshold,
                                cluster *clusters, double *total) {
    cluster *end = clusters + cluster_count(call, rows);
    double largest = -INFINITY, given = ci_real(call, "density_exponent"), distance = 0;
    for (cluster *at = clusters; at < end; at++) {
        double count = (double)at->count;
        at->weight = -INFINITY;
        if (at->count <= ci_count(call, "k_neighbors") || count / (double)at->size < threshold)
            continue;
        CI_TRY(mean_distance(call, rows, at, &distance));
        double exponent = isnan(given) ? 0.16 * pow(log(count) / log(1.6), 1.8) : given;
        at->weight = exponent * log(fmax(distance, 1e-30)) - log(count);
        largest = fmax(largest, at->weight);
    }
    *total = 0;
    for (cluster *at = clusters; at < end && isfinite(largest); at++)
        *total += at->weight = exp(at->weight - largest);
    return CI_OK;
}

static ci_status grow_cluster(ci_call *call, const ci_rows *rows, const cluster *of,
                              size_t wanted) {
    size_t k = ci_count(call, "k_neighbors");
    uint32_t *index = ci_scratch_unset(call, of->count, k * sizeof *index);
    float *distance = ci_scratch_unset(call, of->count, k * sizeof *distance);
    if (!index || !distance)
        return CI_ERROR_MEMORY;
    row_list members = {of->rows, of->count};
    CI_TRY(nearest_rows(call, rows->x, rows->columns, members, members, k, index, distance));
    ci_neighbours near = {of->count, k, k, index, distance};
    return smote_rows(call, &near, of->rows, wanted);
}

/* The threshold `auto`: half of the class's share of all the rows that are added. */
static double default_threshold(ci_call *call, const ci_rows *rows, size_t wanted) {
    size_t added = 0, target = grown_size(call, rows);
    for (size_t c = 0; c < rows->classes; c++)
        added += rows_to_add(rows, c, target);
    return (double)wanted / (double)added / 2;
}

static ci_status grow(ci_call *call, const ci_rows *rows, int c, size_t wanted) {
    const ci_rows *encoded;
    cluster *clusters;
    double threshold = ci_real(call, "cluster_balance_threshold"), total = 0;
    CI_TRY(ci_one_hot(call, rows, &encoded));
    CI_TRY(find_clusters(call, encoded, c, &clusters));
    if (cluster_count(call, rows) == 1)
        threshold = 0;
    else if (isnan(threshold))
        threshold = default_threshold(call, rows, wanted);
    CI_TRY(weigh_clusters(call, encoded, threshold, clusters, &total));
    if (total == 0) {
        ci_note(call, "no cluster has enough rows of a class, so it got plain SMOTE");
        return smote_class(call, rows, c, wanted);
    }
    shares split = shares_of(call, wanted, total);
    for (size_t i = 0; i < cluster_count(call, rows); i++) {
        size_t share = next_share(&split, clusters[i].weight);
        if (share > 0)
            CI_TRY(grow_cluster(call, encoded, &clusters[i], share));
    }
    return CI_OK;
}

static ci_status resample(ci_call *call, const ci_rows *rows) {
    return oversample(call, rows, grow);
}

static const ci_param params[] = {
    PARTNERS_PARAM("k_neighbors", "2"),
    {"cluster_balance_threshold", CI_PARAM_REAL, "auto", "auto/0..1", "0.01..0.5:log", NULL,
     "the share of a cluster that a class needs to grow there; `auto` is 0.5 with two classes"},
    {"n_clusters", CI_PARAM_INTEGER, "8", "1..", NULL, NULL, "how many clusters to form"},
    {"density_exponent", CI_PARAM_REAL, "auto", "auto/0..1000", NULL, NULL,
     "how strongly sparse clusters are favoured; `auto` rises with the cluster's rows"},
    OVER_RATIO_PARAM,
    {0}};

const ci_component kmeans_smote_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "kmeans_smote",
    .summary = "SMOTE inside the clusters where a class is common",
    .source = "Last, Douzas and Bacao, arXiv:1711.00837",
    .traits = OVERSAMPLER_TRAITS,
    .params = params,
    .resample = resample,
};
