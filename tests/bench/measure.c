/* Times one job through the C API, as peer_measure.py does on the Python stack. Prints the least
 * CPU seconds of a few runs, then a figure that shows what the job achieved. Each run has new
 * handles, so none gains from the cache of another. */
#include "driver.h"

#include <cimbal/plugin.h>

#include <cblas.h>
#include <math.h>
#include <string.h>

static const char usage[] = "usage: measure list\n"
                            "       measure JOB PIPELINE TRAIN TEST\n"
                            "JOB is resample, fit, predict-one, predict-many, read or optimize.\n";

enum { SINGLE_ROWS = 50, TRIALS = 300, BRANCHES = 5, BRANCH_AXES = 4 };
enum { AXES = 1 + BRANCHES * BRANCH_AXES };

/* A run may be the first to touch its memory, so only a long one goes unrepeated. */
static const double repeat_seconds = 0.1, long_seconds = 1;

typedef struct bench {
    const char *pipeline, *train_path;
    ci_dataset *train, *test;
    float *test_values; /* in single precision, as the peers get them */
    ci_model *model;
} bench;

static void fit_model(bench *on) {
    ci_classifier *classifier;
    ci_model_free(on->model);
    must(ci_classifier_new(NULL, on->pipeline, "calibrate=false, threads=1", &classifier));
    must(ci_classifier_fit(classifier, on->train, &on->model));
    ci_classifier_free(classifier);
}

static double resample(bench *on) {
    ci_resampler *resampler;
    ci_dataset *resampled;
    must(ci_resampler_new(NULL, on->pipeline, "threads=1", &resampler));
    must(ci_resampler_apply(resampler, on->train, &resampled));
    size_t rows = ci_dataset_rows(resampled);
    ci_dataset_free(resampled);
    ci_resampler_free(resampler);
    return (double)rows;
}

/* Predicts `rows` test rows in batches, and returns how many were positive. */
static double predict(const bench *on, size_t rows, size_t batch) {
    int *classes = must_allocate(rows, sizeof *classes);
    double *probabilities = must_allocate(2 * batch, sizeof *probabilities), positives = 0;
    for (size_t row = 0; row < rows; row += batch)
        must(ci_model_predict_floats(on->model,
                                     on->test_values + row * ci_dataset_columns(on->test), batch,
                                     CI_ROW_MAJOR, classes + row, probabilities));
    for (size_t row = 0; row < rows; row++)
        positives += classes[row];
    free(classes);
    free(probabilities);
    return positives;
}

static double predict_one(bench *on) { return predict(on, SINGLE_ROWS, 1); }

static double predict_many(bench *on) {
    return predict(on, ci_dataset_rows(on->test), ci_dataset_rows(on->test));
}

/* Predicting is included, since it is all the work that nearest neighbours do. */
static double fit(bench *on) {
    fit_model(on);
    return predict_many(on);
}

static double read_table(bench *on) {
    ci_dataset *data;
    must(ci_dataset_read(on->train_path, NULL, &data));
    size_t rows = ci_dataset_rows(data);
    ci_dataset_free(data);
    return (double)rows;
}

/* A choice among branches, each a bowl over axes of its own. The first branch is the deepest. */
static double optimize(bench *on) {
    ci_optimizer *optimizer;
    must(ci_optimizer_new(NULL, on->pipeline, 1, &optimizer));
    must(ci_optimizer_add_axis(optimizer, CI_AXIS_CHOICE, 0, BRANCHES - 1));
    for (size_t axis = 1; axis < AXES; axis++) {
        must(ci_optimizer_add_axis(optimizer, CI_AXIS_REAL, -1, 2));
        must(ci_optimizer_add_condition(optimizer, axis, 0, (axis - 1) / BRANCH_AXES));
    }
    double point[AXES];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        must(ci_optimizer_ask(optimizer, point));
        double loss = point[0];
        for (size_t axis = 1; axis < AXES; axis++)
            loss += isnan(point[axis]) ? 0 : point[axis] * point[axis];
        must(ci_optimizer_tell(optimizer, point, loss));
    }
    double best = ci_optimizer_best(optimizer, point);
    ci_optimizer_free(optimizer);
    return best;
}

static double test_auc(const bench *on) {
    ci_scores *scores;
    must(ci_model_score(on->model, on->test, &scores));
    double auc = ci_scores_metric(scores, "roc_auc");
    ci_scores_free(scores);
    return auc;
}

typedef struct job {
    const char *name;
    double (*run)(bench *);
    bool needs_model;
} job;

static const job jobs[] = {{"resample", resample, false},
                           {"fit", fit, false},
                           {"predict-one", predict_one, true},
                           {"predict-many", predict_many, true},
                           {"read", read_table, false},
                           {"optimize", optimize, false},
                           {0}};

static void time_job(const job *work, bench *on) {
    if (work->needs_model)
        fit_model(on);
    double least = INFINITY, spent = 0, figure = NAN;
    for (size_t runs = 0; spent < (runs == 1 ? long_seconds : repeat_seconds); runs++) {
        double start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
        figure = work->run(on);
        double seconds = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - start;
        least = fmin(least, seconds);
        spent += seconds;
    }
    printf("%.9f %.6f\n", least, work->run == fit ? test_auc(on) : figure);
}

static void list_components(void) {
    static const char *const roles[] = {[CI_RESAMPLER] = "resampler",
                                        [CI_TRANSFORM] = "transform",
                                        [CI_CLASSIFIER] = "classifier",
                                        [CI_OPTIMIZER] = "optimizer"};
    ci_registry *registry;
    must(ci_registry_new(&registry));
    const ci_component *component;
    for (size_t i = 0; (component = ci_registry_component(registry, i)); i++)
        printf("%s %s\n", component->name, roles[component->role]);
    ci_registry_free(registry);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "list") == 0) {
        list_components();
        return EXIT_SUCCESS;
    }
    const job *work = jobs;
    while (argc == 5 && work->name && strcmp(work->name, argv[1]) != 0)
        work++;
    if (argc != 5 || !work->name) {
        fputs(usage, stderr);
        return 2;
    }
    openblas_set_num_threads(1);
    bench on = {.pipeline = argv[2], .train_path = argv[3]};
    must(ci_dataset_read(argv[3], NULL, &on.train));
    must(ci_dataset_read(argv[4], NULL, &on.test));
    size_t cells = ci_dataset_rows(on.test) * ci_dataset_columns(on.test);
    on.test_values = must_allocate(cells, sizeof *on.test_values);
    for (size_t i = 0; i < cells; i++)
        on.test_values[i] = (float)ci_dataset_values(on.test)[i];
    time_job(work, &on);
    free(on.test_values);
    ci_model_free(on.model);
    ci_dataset_free(on.train);
    ci_dataset_free(on.test);
    return EXIT_SUCCESS;
}
