/* Replays measured trial times through cimbal-mpi's scheduler and the library's window, on a
 * simulated clock:  simulate LOG.jsonl [MILLISECONDS]
 *
 * The search has TRIALS trials, which take the log's times in turn, over and over. Rank 0 spends
 * MILLISECONDS on each trial, for proposing and recording it. Messages take no time. The trials
 * that the scheduler handles are stand-ins, from a tiny search. */
#include "io/json.h"
#include "io/text.h"
#include "mpi/scheduler.h"

#include <math.h>
#include <stdlib.h>

enum { TRIALS = 10000 };

typedef struct simulation {
    const double *seconds;
    size_t measured;
    double overhead;

    ci_search *search;
    size_t workers;
    struct desk {
        ci_trial *trial;
        double free_at;
    } * desks;
    double now, work; /* the time on rank 0, and the workers' time in trials */
} simulation;

static outcome start_trial(void *context, size_t worker, const ci_trial *trial) {
    simulation *run = context;
    void *bytes;
    size_t size;
    TRY_CALL(ci_trial_to_bytes(trial, &bytes, &size));
    ci_status status = ci_trial_from_bytes(bytes, size, &run->desks[worker].trial);
    ci_free(bytes);
    run->now += run->overhead;
    double seconds = run->seconds[ci_trial_number(trial) % run->measured];
    run->desks[worker].free_at = run->now + seconds;
    run->work += seconds;
    return checked(status);
}

static outcome finish_next(void *context, size_t *worker, ci_trial **trial) {
    simulation *run = context;
    struct desk *first = run->desks;
    for (struct desk *desk = run->desks; desk < run->desks + run->workers; desk++)
        if (desk->trial && (!first->trial || desk->free_at < first->free_at))
            first = desk;
    run->now = fmax(run->now, first->free_at);
    *worker = (size_t)(first - run->desks);
    *trial = first->trial;
    first->trial = NULL;
    return checked(ci_search_evaluate(run->search, *trial));
}

/* Prints the share of the workers' time that went to trials. */
static outcome print_use(simulation run, const ci_dataset *data, size_t window) {
    char *options = new_text("trials=%d, window=%zu, optimizer=random, folds=2, repeats=1, "
                             "threads=1, space=linear_svm(C=0.001..1)",
                             TRIALS, window);
    ci_cash *cash;
    outcome status = checked(ci_cash_new(NULL, options, &cash));
    if (status == DONE)
        status = checked(ci_search_new(cash, data, &run.search));
    run.desks = new_zeroed(run.workers, sizeof *run.desks);
    if (status == DONE)
        status = schedule(run.search, &(workforce){run.workers, &run, start_trial, finish_next});
    if (status == DONE)
        printf(" %.0f%% |", 100 * run.work / (run.now * (double)run.workers));
    free(run.desks);
    ci_search_free(run.search);
    ci_cash_free(cash);
    free(options);
    return status;
}

static outcome print_table(simulation run, const ci_dataset *data) {
    static const size_t workers[] = {2, 16, 128}, multiples[] = {1, 2, 4, 8, 16};
    puts("| Workers | Window 4 | 1 × workers | 2 × | 4 × | 8 × | 16 × |\n"
         "|---|---|---|---|---|---|---|");
    for (size_t w = 0; w < COUNT(workers); w++) {
        run.workers = workers[w];
        printf("| %zu |", run.workers);
        TRY(print_use(run, data, 4));
        for (size_t m = 0; m < COUNT(multiples); m++)
            TRY(print_use(run, data, multiples[m] * run.workers));
        putchar('\n');
    }
    return DONE;
}

static double *read_seconds(FILE *log, size_t *count) {
    double *seconds = NULL;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, log) > 0; ++*count) {
        json_object *trial = json_tokener_parse(line);
        seconds = must_have(reallocarray(seconds, *count + 1, sizeof *seconds));
        seconds[*count] = json_object_get_double(json_object_object_get(trial, "seconds"));
        json_object_put(trial);
    }
    free(line);
    return seconds;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3)
        return FAIL(WRONG_CALL, "usage: simulate LOG.jsonl [MILLISECONDS]");
    FILE *log = fopen(argv[1], "r");
    if (!log)
        return FAIL_SYSTEM("cannot open", argv[1]);
    simulation run = {.overhead = argc > 2 ? strtod(argv[2], NULL) / 1000 : 0};
    double *seconds = read_seconds(log, &run.measured);
    fclose(log);
    if (!seconds)
        return FAIL(FAILED, "%s holds no trials", argv[1]);
    run.seconds = seconds;

    static const double values[] = {0, 1, 2, 3, 4, 5, 6, 7};
    static const int labels[] = {0, 0, 0, 1, 0, 1, 1, 1};
    ci_dataset *data;
    outcome status =
        checked(ci_dataset_from_doubles(values, COUNT(values), 1, CI_ROW_MAJOR, labels, &data));
    if (status == DONE)
        status = print_table(run, data);
    ci_dataset_free(data);
    free(seconds);
    return (int)status;
}
