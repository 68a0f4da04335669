/* A classifier that saves its state: a row's score for a class falls with its distance from the
 * class's mean, as exp(-squared distance / (columns * temperature)).
 *
 *     cc -shared -fPIC $(pkg-config --cflags cimbal) centroid.c -lm -o centroid.so
 */
#include <cimbal/plugin.h>

#include <math.h>

typedef struct centroids {
    double temperature;
    double *weights; /* per class; 0 for one that had no rows */
    double *means;   /* classes x columns */
} centroids;

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    centroids *model = state;
    model->temperature = ci_real(call, "temperature");
    model->weights = ci_keep(call, rows->classes, sizeof(double));
    model->means = ci_keep(call, rows->classes * rows->columns, sizeof(double));
    if (!model->weights || !model->means)
        return CI_ERROR_MEMORY;

    for (size_t row = 0; row < rows->count; row++) {
        double weight = rows->weights ? rows->weights[row] : 1;
        double share = weight / (model->weights[rows->y[row]] += weight);
        double *mean = model->means + (size_t)rows->y[row] * rows->columns;
        for (size_t j = 0; j < rows->columns; j++)
            mean[j] += share * (rows->x[row * rows->columns + j] - mean[j]);
        CI_TRY(ci_work(call, rows->columns));
    }
    return CI_OK;
}

static void score_row(const ci_call *call, const centroids *model, const float *x, double *scores) {
    double nearest = INFINITY, total = 0;
    for (size_t c = 0; c < call->classes; c++) {
        scores[c] = model->weights[c] > 0 ? 0 : INFINITY;
        for (size_t j = 0; j < call->columns; j++)
            scores[c] += pow(x[j] - model->means[c * call->columns + j], 2);
        nearest = fmin(nearest, scores[c]);
    }
    /* Measuring from the nearest mean keeps the total at one or more. */
    for (size_t c = 0; c < call->classes; c++) {
        scores[c] = exp((nearest - scores[c]) / ((double)call->columns * model->temperature));
        total += scores[c];
    }
    for (size_t c = 0; c < call->classes; c++)
        scores[c] /= total;
}

static ci_status predict(ci_call *call, const void *state, const float *x, size_t count,
                         double *scores) {
    for (size_t row = 0; row < count; row++)
        score_row(call, state, x + row * call->columns, scores + row * call->classes);
    return CI_OK;
}

/* Saves or loads. Every length comes from the library, so no loaded byte can become an index. */
static ci_status store(ci_call *call, void *state) {
    centroids *model = state;
    CI_TRY(ci_store_values(call, &model->temperature, 1, sizeof(double)));
    CI_TRY(ci_store_array(call, &model->weights, call->classes, sizeof(double)));
    return ci_store_array(call, &model->means, call->classes * call->columns, sizeof(double));
}

static const ci_param params[] = {
    {"temperature", CI_PARAM_REAL, "1", "0<..", "0.1..10:log", NULL, "How soft the scores are"},
    {0}};

static const ci_component centroid = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "centroid",
    .summary = "Chooses the class with the nearest mean",
    .traits = CI_DETERMINISTIC | CI_ONE_HOT | CI_USES_WEIGHTS | CI_SMOOTH_SCORES,
    .params = params,
    .state_size = sizeof(centroids),
    .fit = fit,
    .predict = predict,
    .store = store,
};

CI_PLUGIN(&centroid);
