#include "commands/commands.h"

#include "io/output.h"
#include "io/process.h"
#include "io/text.h"
#include "search/progress.h"
#include "summary/trials.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct entry {
    char *text, *place; /* `place` is the file and line, or NULL */
    ci_trial *trial;
    bool finished;
} entry;

typedef struct evaluation {
    job *work;
    entry *entries;
    size_t count;

    pthread_mutex_t lock; /* guards `finished` and the rest */
    size_t started, printed, failed;
    outcome status;
    progress bar;
} evaluation;

static void add_pipeline(evaluation *run, const char *text, char *place) {
    run->entries = must_have(reallocarray(run->entries, run->count + 1, sizeof *run->entries));
    run->entries[run->count++] = (entry){.text = new_text("%s", text), .place = place};
}

static void add_line(evaluation *run, char *line, const char *path, size_t number) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (number == 1 && strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    line[strcspn(line, "\r\n")] = '\0';
    line += strspn(line, " \t");
    if (*line && *line != '#')
        add_pipeline(run, line, new_text("%s, line %zu", path, number));
}

static outcome add_file(evaluation *run, const char *path) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    if (!file)
        return FAIL_SYSTEM("cannot open", path);
    char *line = NULL;
    size_t capacity = 0;
    for (size_t number = 1; getline(&line, &capacity, file) >= 0; number++)
        add_line(run, line, path, number);
    outcome status = feof(file) ? DONE : FAIL_SYSTEM("cannot read", path);
    free(line);
    if (file != stdin)
        fclose(file);
    return status == DONE && !run->count ? FAIL(FAILED, "%s holds no pipeline", path) : status;
}

static outcome gather_pipelines(evaluation *run) {
    const arguments *args = &run->work->args;
    for (size_t i = 0; argument_at(args, "pipeline", i); i++)
        add_pipeline(run, argument_at(args, "pipeline", i), NULL);
    const char *path = argument(args, "pipelines"), *text;
    return path ? add_file(run, path) : job_require(run->work, "pipeline", &text);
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
        entry *mine = &run->entries[run->started++];
        pthread_mutex_unlock(&run->lock);
        ci_status status = ci_search_evaluate(run->work->search, mine->trial);
        pthread_mutex_lock(&run->lock);
        if (run->status == DONE)
            run->status = checked(status);
        mine->finished = true;
        for (; run->status == DONE && run->printed < run->count &&
               run->entries[run->printed].finished;
             run->printed++)
            run->status = print_trial(run, run->entries[run->printed].trial);
        progress_add(&run->bar, mine->trial);
        progress_draw(&run->bar, (double)run->printed / (double)run->count);
    }
    pthread_mutex_unlock(&run->lock);
}

static outcome evaluate_all(evaluation *run) {
    job *work = run->work;
    TRY(gather_pipelines(run));
    TRY(job_make_cash(work));
    /* A long list keeps a thread busy per pipeline; a short one does better to share out folds. */
    size_t at_once = run->count >= 4 * work->threads ? work->threads : 1 + work->threads / 8;
    at_once = at_once < run->count ? at_once : run->count;
    TRY(job_share_threads(work, at_once));
    TRY(job_read_data(work));
    TRY_CALL(ci_search_new(work->cash, work->data, &work->search));
    for (entry *each = run->entries; each < run->entries + run->count; each++)
        TRY(checked_at(each->place, ci_search_trial(work->search, each->text, &each->trial)));

    progress_begin(&run->bar);
    run_on_threads(at_once, evaluate_some, run);
    show_status(NULL);
    return run->failed == run->count ? FAILED : run->status;
}

outcome run_evaluate(job *work) {
    evaluation run = {.work = work, .lock = PTHREAD_MUTEX_INITIALIZER};
    outcome status = evaluate_all(&run);
    for (size_t i = 0; i < run.count; i++) {
        ci_trial_free(run.entries[i].trial);
        free(run.entries[i].text);
        free(run.entries[i].place);
    }
    free(run.entries);
    return status;
}
