/* Replaces each larger class by the means of its k-means clusters (`voting=soft`), or by the rows
 * nearest to their centres (`hard`). A mean takes its categories and weight from that row. */
#include "numeric/kmeans.h"
#include "numeric/nearest.h"
#include "resamplers/undersample.h"

typedef struct centroids {
    size_t count;
    uint32_t *nearest; /* per cluster: the row that is nearest to its centre */
    float *means;      /* count x columns */
} centroids;

typedef struct request {
    const ci_rows *rows;
    int c;
    size_t count;
} request;

static ci_status average_clusters(ci_call *call, const ci_rows *rows, const clustering *clusters,
                                  centroids *made) {
    size_t columns = rows->columns;
    double *sums = ci_scratch(call, made->count, columns * sizeof *sums);
    double *sizes = ci_scratch(call, made->count, sizeof *sizes);
    if (!sums || !sizes)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < clusters->rows.count; i++) {
        sizes[clusters->labels[i]]++;
        for (size_t j = 0; j < columns; j++)
            sums[clusters->labels[i] * columns + j] +=
                rows->x[clusters->rows.rows[i] * columns + j];
    }
    for (size_t i = 0; i < made->count; i++)
        for (size_t j = 0; j < columns; j++)
            made->means[i * columns + j] = rows->categories[j] || sizes[i] == 0
                                               ? rows->x[made->nearest[i] * columns + j]
                                               : (float)(sums[i * columns + j] / sizes[i]);
    return CI_OK;
}

static ci_status find_centroids(ci_call *call, const void *context, const void **result) {
    const request *asked = context;
    const ci_rows *encoded;
    CI_TRY(ci_one_hot(call, asked->rows, &encoded));
    row_list members = class_rows(encoded, asked->c);
    size_t k = asked->count;
    clustering job = {encoded->x,
                      encoded->columns,
                      members,
                      k,
                      ci_scratch(call, k, encoded->columns * sizeof(float)),
                      ci_scratch(call, members.count, sizeof(uint32_t))};
    centroids *made = ci_keep(call, 1, sizeof *made);
    float *distances = ci_scratch(call, k, sizeof *distances);
    if (!job.centres || !job.labels || !made || !distances)
        return CI_ERROR_MEMORY;
    *made = (centroids){k, ci_keep(call, k, sizeof(uint32_t)),
                        ci_keep(call, k, asked->rows->columns * sizeof(float))};
    if (!made->nearest || !made->means)
        return CI_ERROR_MEMORY;
    *result = made;
    CI_TRY((ci_is(call, "estimator", "kmeans") ? kmeans : minibatch_kmeans)(call, &job));
    nearest_job search = {metric_of_power(2), job.centres, {NULL, k}, false, 1,
                          made->nearest,      distances};
    CI_TRY(nearest_among(call, encoded->x, encoded->columns, members, &search));
    return average_clusters(call, asked->rows, &job, made);
}

static ci_status emit_centroids(ci_call *call, const request *asked) {
    const char *key = ci_format(call, "%s of class %d in %zu", ci_text(call, "estimator"), asked->c,
                                asked->count);
    if (!key)
        return CI_ERROR_MEMORY;
    const void *cached;
    CI_TRY(ci_cached(call, asked->rows, key, ci_random(call), find_centroids, asked, &cached));
    const centroids *found = cached;
    bool hard = ci_is(call, "voting", "hard");
    for (size_t i = 0; i < found->count; i++) {
        size_t row = found->nearest[i];
        CI_TRY(hard ? ci_emit_copy(call, row)
                    : ci_emit_point(call, row, row, found->means + i * asked->rows->columns));
    }
    return CI_OK;
}

static ci_status resample(ci_call *call, const ci_rows *rows) {
    for (int c = 0; c < (int)rows->classes; c++) {
        request asked = {rows, c, shrunk_size(call, rows, c)};
        if (asked.count < rows->class_count[c])
            CI_TRY(emit_centroids(call, &asked));
        else
            for (size_t i = 0; i < asked.count; i++)
                CI_TRY(ci_emit_copy(call, rows->members[c][i]));
    }
    return CI_OK;
}

static const ci_param params[] = {
    {"estimator", CI_PARAM_CHOICE, "kmeans", "kmeans/minibatch_kmeans", NULL, NULL,
     "`minibatch_kmeans` is rougher, and faster on many rows"},
    {"voting", CI_PARAM_CHOICE, "soft", "hard/soft", "hard/soft", NULL,
     "`soft` keeps each cluster's mean; `hard` keeps the row nearest to its centre"},
    UNDER_RATIO_PARAM,
    {0}};

const ci_component cluster_centroids_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "cluster_centroids",
    .summary = "Replaces each larger class by the centres of its clusters",
    .traits = CI_MEETS_RATIO,
    .params = params,
    .resample = resample,
};
