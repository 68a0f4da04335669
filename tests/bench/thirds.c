/* The thirds protocol: count the rows of each class in file order, and test row j in third j mod 3.
 * Each third is scored by a model made from the other two. */
#include "driver.h"

#include <cblas.h>
#include <getopt.h>
#include <math.h>
#include <string.h>

static const char usage[] =
    "usage: thirds [OPTION]... FILE...\n"
    "Prints a line of means over the thirds for each file, and last their mean.\n"
    "  --options TEXT   options of ci_cash_new, such as 'metric=roc_auc, threads=1'\n"
    "  --read TEXT      options of ci_dataset_read\n"
    "  --pipeline TEXT  fit this pipeline in place of a search\n"
    "  --plain          keep that pipeline's own scores and decision; there is no estimate\n"
    "  --first          test only the first third\n"
    "  --verbose        name each model on standard error\n";

typedef struct job {
    const char *options, *read, *pipeline;
    bool plain, verbose;
    size_t thirds;
} job;

enum { METRICS = 5, ESTIMATE = METRICS, CV_SCORE, TRIALS, SECONDS, CPU, FIGURES };

static const char *const figure_names[FIGURES] = {
    "recall",   "gmean",    "f2",     "roc_auc", "average_precision",
    "estimate", "cv_score", "trials", "seconds", "cpu"};

static void split(const ci_dataset *data, size_t third, ci_dataset **train, ci_dataset **test) {
    size_t rows = ci_dataset_rows(data), trained = 0, tested = 0;
    size_t *seen = must_allocate(ci_dataset_classes(data), sizeof *seen);
    size_t *train_rows = must_allocate(rows, sizeof *train_rows);
    size_t *test_rows = must_allocate(rows, sizeof *test_rows);
    const int *labels = ci_dataset_labels(data);
    for (size_t row = 0; row < rows; row++) {
        if (seen[labels[row]]++ % 3 == third)
            test_rows[tested++] = row;
        else
            train_rows[trained++] = row;
    }
    must(ci_dataset_subset(data, train_rows, trained, train));
    must(ci_dataset_subset(data, test_rows, tested, test));
    free(seen);
    free(train_rows);
    free(test_rows);
}

static ci_model *fit_plain(const job *work, const ci_dataset *train) {
    char *options;
    if (asprintf(&options, "calibrate=false%s%s", *work->options ? ", " : "", work->options) < 0)
        exit(EXIT_FAILURE);
    ci_classifier *classifier;
    ci_model *model;
    must(ci_classifier_new(NULL, work->pipeline, options, &classifier));
    must(ci_classifier_fit(classifier, train, &model));
    ci_classifier_free(classifier);
    free(options);
    return model;
}

static ci_result *fit_with_estimate(const job *work, const ci_dataset *train) {
    ci_cash *cash;
    ci_result *result;
    must(ci_cash_new(NULL, work->options, &cash));
    must(work->pipeline ? ci_cash_fit(cash, train, work->pipeline, &result)
                        : ci_cash_optimize(cash, train, &result));
    ci_cash_free(cash);
    return result;
}

static void measure_third(const job *work, const ci_dataset *data, size_t third, double *figures) {
    ci_dataset *train, *test;
    split(data, third, &train, &test);

    double wall = seconds_on(CLOCK_MONOTONIC), cpu = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    ci_model *plain = work->plain ? fit_plain(work, train) : NULL;
    ci_result *result = plain ? NULL : fit_with_estimate(work, train);
    figures[SECONDS] = seconds_on(CLOCK_MONOTONIC) - wall;
    figures[CPU] = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - cpu;
    figures[ESTIMATE] = result ? ci_result_estimate(result) : NAN;
    figures[CV_SCORE] = result ? ci_result_cv_score(result) : NAN;
    figures[TRIALS] = result ? (double)ci_result_trials(result) : 0;

    const ci_model *model = plain ? plain : ci_result_model(result);
    if (work->verbose)
        fprintf(stderr, "%s\n", ci_model_pipeline(model));
    ci_scores *scores;
    must(ci_model_score(model, test, &scores));
    for (size_t i = 0; i < METRICS; i++)
        figures[i] = ci_scores_metric(scores, figure_names[i]);

    ci_scores_free(scores);
    ci_model_free(plain);
    ci_result_free(result);
    ci_dataset_free(train);
    ci_dataset_free(test);
}

static void add_share(double *mean, const double *figures, size_t count) {
    for (size_t i = 0; i < FIGURES; i++)
        mean[i] += figures[i] / (double)count;
}

static void print_line(const char *path, const double *figures) {
    const char *name = basename(path), *extension = strrchr(name, '.');
    printf("%.*s", (int)(extension ? (size_t)(extension - name) : strlen(name)), name);
    for (size_t i = 0; i < FIGURES; i++)
        printf("\t%.*f", i == TRIALS ? 0 : 4, figures[i]);
    putchar('\n');
    fflush(stdout);
}

static void measure_file(const job *work, const char *path, double *mean) {
    ci_dataset *data;
    must(ci_dataset_read(path, work->read, &data));
    for (size_t third = 0; third < work->thirds; third++) {
        double figures[FIGURES];
        measure_third(work, data, third, figures);
        add_share(mean, figures, work->thirds);
    }
    ci_dataset_free(data);
}

static bool parse_arguments(int argc, char **argv, job *work) {
    static const struct option flags[] = {{"options", required_argument, NULL, 'o'},
                                          {"read", required_argument, NULL, 'r'},
                                          {"pipeline", required_argument, NULL, 'p'},
                                          {"plain", no_argument, NULL, 'P'},
                                          {"first", no_argument, NULL, '1'},
                                          {"verbose", no_argument, NULL, 'v'},
                                          {0}};
    for (int flag; (flag = getopt_long(argc, argv, "o:r:p:P1v", flags, NULL)) != -1;) {
        if (flag == 'o')
            work->options = optarg;
        else if (flag == 'r')
            work->read = optarg;
        else if (flag == 'p')
            work->pipeline = optarg;
        else if (flag == 'P')
            work->plain = true;
        else if (flag == '1')
            work->thirds = 1;
        else if (flag == 'v')
            work->verbose = true;
        else
            return false;
    }
    return optind < argc && (work->pipeline || !work->plain);
}

int main(int argc, char **argv) {
    job work = {.options = "", .thirds = 3};
    if (!parse_arguments(argc, argv, &work)) {
        fputs(usage, stderr);
        return 2;
    }
    openblas_set_num_threads(1);

    printf("dataset");
    for (size_t i = 0; i < FIGURES; i++)
        printf("\t%s", figure_names[i]);
    putchar('\n');

    size_t files = (size_t)(argc - optind);
    double mean[FIGURES] = {0};
    for (int i = optind; i < argc; i++) {
        double figures[FIGURES] = {0};
        measure_file(&work, argv[i], figures);
        print_line(argv[i], figures);
        add_share(mean, figures, files);
    }
    if (files > 1)
        print_line("mean", mean);
    return EXIT_SUCCESS;
}
