/* k nearest neighbours: a class scores its share of the votes of the k nearest training rows, by
 * the Minkowski distance (sum |a_j - b_j|^p)^(1/p). A row votes with its weight, which
 * `weights=distance` divides by the distance; rows at distance 0 then outvote all others. */
#include "classifiers/class_weight.h"
#include "numeric/nearest.h"

#include <math.h>
#include <string.h>

enum { MAX_POWER = 32 };

typedef struct knn {
    size_t count, k, power, by_distance;
    uint32_t *classes;
    float *x, *weights;
    point_index points;
} knn;

static ci_status index_rows(ci_call *call, knn *model) {
    CI_TRY(point_index_build(call, model->x, call->columns, (row_list){NULL, model->count}, true,
                             CI_KEPT, &model->points));
    return nearest_tune(call, &model->points, metric_of_power((unsigned)model->power), model->k,
                        CI_KEPT);
}

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    knn *model = state;
    model->count = rows->count;
    model->k = smaller(ci_count(call, "n_neighbors"), rows->count);
    model->power = ci_count(call, "p");
    model->by_distance = ci_is(call, "weights", "distance");
    if (model->k < ci_count(call, "n_neighbors"))
        ci_note(call, "n_neighbors was lowered to the number of training rows");
    const float *weights = class_weighted(call, rows);
    model->classes = ci_keep(call, rows->count, sizeof *model->classes);
    model->weights = ci_keep(call, rows->count, sizeof *model->weights);
    model->x = ci_keep(call, rows->count, rows->columns * sizeof *model->x);
    if (!weights || !model->classes || !model->weights || !model->x)
        return CI_ERROR_MEMORY;
    memcpy(model->x, rows->x, rows->count * rows->columns * sizeof *model->x);
    memcpy(model->classes, rows->y, rows->count * sizeof *model->classes);
    memcpy(model->weights, weights, rows->count * sizeof *weights);
    return index_rows(call, model);
}

static void vote(const knn *model, const nearest_job *found, size_t query, size_t classes,
                 double *scores) {
    const uint32_t *rows = found->rows + query * model->k;
    const float *distances = found->distances + query * model->k;
    bool by_distance = model->by_distance && distances[0] < INFINITY;
    double total = 0;
    memset(scores, 0, classes * sizeof *scores);
    for (size_t i = 0; i < model->k; i++) {
        double weight = model->weights[rows[i]];
        if (by_distance)
            weight = distances[0] > 0 ? weight / metric_distance(found->metric, distances[i])
                                      : weight * (distances[i] == 0);
        scores[model->classes[rows[i]]] += weight;
        total += weight;
    }
    for (size_t c = 0; c < classes; c++)
        scores[c] = total > 0 ? scores[c] / total : 1 / (double)classes;
}

static ci_status predict(ci_call *call, const void *state, const float *x, size_t count,
                         double *scores) {
    enum { ON_STACK = 256, AT_ONCE = 1 << 18 }; /* neighbours */
    const knn *model = state;
    uint32_t rows[ON_STACK];
    float distances[ON_STACK];
    size_t batch = smaller(count, divide_up(AT_ONCE, model->k)), room = batch * model->k;
    nearest_job job = {.metric = metric_of_power((unsigned)model->power),
                       .k = model->k,
                       .rows = room <= ON_STACK ? rows : ci_scratch_unset(call, room, sizeof *rows),
                       .distances = room <= ON_STACK ? distances
                                                     : ci_scratch_unset(call, room, sizeof(float))};
    if (!job.rows || !job.distances)
        return CI_ERROR_MEMORY;
    for (size_t done = 0; done < count; done += batch) {
        job.x = x + done * call->columns;
        job.queries.count = smaller(batch, count - done);
        CI_TRY(nearest_in_index(call, &model->points, &job));
        for (size_t i = 0; i < job.queries.count; i++)
            vote(model, &job, i, call->classes, scores + (done + i) * call->classes);
    }
    return CI_OK;
}

static ci_status store(ci_call *call, void *state) {
    knn *model = state;
    CI_TRY(ci_store_size(call, &model->count, INT32_MAX));
    CI_TRY(ci_store_size(call, &model->k, model->count));
    CI_TRY(ci_store_size(call, &model->power, MAX_POWER));
    CI_TRY(ci_store_size(call, &model->by_distance, 1));
    CI_TRY(ci_store_array(call, &model->classes, model->count, sizeof *model->classes));
    CI_TRY(ci_store_array(call, &model->weights, model->count, sizeof *model->weights));
    CI_TRY(ci_store_array(call, &model->x, model->count * call->columns, sizeof *model->x));
    if (!ci_loading(call))
        return CI_OK;
    bool sound = model->k > 0;
    for (size_t i = 0; i < model->count; i++)
        sound &= model->classes[i] < call->classes && model->weights[i] >= 0 &&
                 isfinite(model->weights[i]);
    for (size_t i = 0; i < model->count * call->columns; i++)
        sound &= isfinite(model->x[i]) != 0;
    return sound ? index_rows(call, model) : ci_fail(call, CI_ERROR_FORMAT, "its rows are damaged");
}

static const ci_param params[] = {
    {"n_neighbors", CI_PARAM_INTEGER, "5", "1..", "3..60:log", NULL, "how many rows vote"},
    {"weights", CI_PARAM_CHOICE, "uniform", "uniform/distance", "uniform/distance", NULL,
     "`distance` divides each vote by the row's distance"},
    {"p", CI_PARAM_INTEGER, "2", "0..32", "1..2", NULL,
     "the Minkowski power: 1 is Manhattan distance, 2 Euclidean, and 0 Chebyshev"},
    CLASS_WEIGHT_PARAM,
    {0}};

const ci_component knn_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "knn",
    .summary = "A vote of the nearest training rows",
    .traits = CI_DETERMINISTIC | CI_ONE_HOT | CI_USES_WEIGHTS,
    .params = params,
    .state_size = sizeof(knn),
    .fit = fit,
    .predict = predict,
    .store = store,
};
