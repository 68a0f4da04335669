#include "commands/commands.h"

#include "io/output.h"
#include "io/process.h"
#include "io/text.h"
#include "search/progress.h"
#include "summary/trials.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct evaluation {
    const job *work;
    ci_trial **trials;
    size_t count;

    pthread_mutex_t lock; /* guards the rest */
    bool *finished;
    size_t started, printed, failed;
    outcome status;
    progress bar;
} evaluation;

static outcome add_pipeline(evaluation *run, const char *text, const char *place) {
    run->trials = must_have(reallocarray(run->trials, run->count + 1, sizeof *run->trials));
    TRY(checked_at(place, ci_search_trial(run->work->search, text, &run->trials[run->count])));
    run->count++;
    return DONE;
}

static outcome add_line(evaluation *run, char *line, const char *path, size_t number) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (number == 1 && strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    line[strcspn(line, "\r\n")] = '\0';
    line += strspn(line, " \t");
    if (!*line || *line == '#')
        return DONE;
    char *place = new_text("%s, line %zu", path, number);
    outcome status = add_pipeline(run, line, place);
    free(place);
    return status;
}

static outcome add_file(evaluation *run, const char *path) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    if (!file)
        return FAIL_SYSTEM("cannot open", path);
    char *line = NULL;
    size_t capacity = 0;
    outcome status = DONE;
    for (size_t number = 1; status == DONE && getline(&line, &capacity, file) >= 0; number++)
        status = add_line(run, line, path, number);
    if (status == DONE && !feof(file))
        status = FAIL_SYSTEM("cannot read", path);
    free(line);
    if (file != stdin)
        fclose(file);
    return status == DONE && !run->count ? FAIL(FAILED, "%s holds no pipeline", path) : status;
}

static outcome print_trial(evaluation *run, const ci_trial *trial) {
    show_status(NULL);
    if (run->work->json)
        write_json(stdout, trial_json(trial, run->printed, true));
    else
        printf("%7s  %s\n", score_text(ci_trial_score(trial)).text, ci_trial_pipeline(trial));
    TRY(output_flush(stdout, "standard output"));
    if (ci_trial_error(trial)) {
        complain("%s failed: %s", ci_trial_pipeline(trial), ci_trial_error(trial));
        run->failed++;
    }
    return DONE;
}

/* Each thread takes the next pipeline. Lines are printed in the order given. */
static void evaluate_some(void *context, size_t thread) {
    (void)thread;
    evaluation *run = context;
    pthread_mutex_lock(&run->lock);
    while (run->status == DONE && run->started < run->count) {
        size_t index = run->started++;
        pthread_mutex_unlock(&run->lock);
        ci_status status = ci_search_evaluate(run->work->search, run->trials[index]);
        pthread_mutex_lock(&run->lock);
        if (run->status == DONE)
            run->status = checked(status);
        run->finished[index] = true;
        for (; run->status == DONE && run->printed < run->count && run->finished[run->printed];
             run->printed++)
            run->status = print_trial(run, run->trials[run->printed]);
        progress_add(&run->bar, run->trials[index]);
        progress_draw(&run->bar, (double)run->printed / (double)run->count);
    }
    pthread_mutex_unlock(&run->lock);
}

static outcome evaluate_all(evaluation *run) {
    const arguments *args = &run->work->args;
    for (size_t i = 0; argument_at(args, "pipeline", i); i++)
        TRY(add_pipeline(run, argument_at(args, "pipeline", i), NULL));
    if (argument(args, "pipelines"))
        TRY(add_file(run, argument(args, "pipelines")));

    run->finished = new_zeroed(run->count, sizeof *run->finished);
    progress_begin(&run->bar);
    run_on_threads(run->count < run->work->threads ? run->count : run->work->threads, evaluate_some,
                   run);
    show_status(NULL);
    return run->failed == run->count ? FAILED : run->status;
}

outcome run_evaluate(job *work) {
    const char *pipeline;
    if (!argument(&work->args, "pipelines"))
        TRY(job_require(work, "pipeline", &pipeline));
    TRY(job_make_cash(work));
    TRY(job_read_data(work));
    TRY_CALL(ci_search_new(work->cash, work->data, &work->search));

    evaluation run = {.work = work, .lock = PTHREAD_MUTEX_INITIALIZER};
    outcome status = evaluate_all(&run);
    for (size_t i = 0; i < run.count; i++)
        ci_trial_free(run.trials[i]);
    free(run.trials);
    free(run.finished);
    return status;
}
