/* search and fit, which both end in a model and its summary. */
#include "commands/commands.h"

#include "io/process.h"
#include "report/report.h"
#include "search/recorder.h"
#include "summary/result.h"

enum { MAX_LEADERS = 1000000 };

static outcome count_leaders(const job *work, size_t fallback, size_t *leaders) {
    *leaders = fallback;
    return argument_count(&work->args, "top", 0, MAX_LEADERS, leaders);
}

/* Each product is attempted whatever became of the others: hours may have gone into the result. */
static outcome deliver(job *work, size_t resumed) {
    findings found = {.data = work->data, .result = work->result, .resumed = resumed};
    found.min_precision = argument(&work->args, "min-precision");
    found.searched = work->args.command->id == SEARCH;
    for (size_t i = 0; ci_result_note(work->result, i); i++)
        note(ci_result_note(work->result, i));
    if (resumed > ci_result_trials(work->result))
        inform("note: this result uses %zu of the study's %zu trials; a larger --trials uses more",
               ci_result_trials(work->result), resumed);

    const char *model = argument(&work->args, "model"), *report = argument(&work->args, "report");
    outcome saved = model ? checked(ci_model_save(ci_result_model(work->result), model)) : DONE;
    TRY(count_leaders(work, 10, &found.leaders));
    outcome reported = report ? write_report(report, work, &found) : DONE;
    if (work->json) {
        write_json(stdout, result_json(&found));
    } else {
        TRY(count_leaders(work, 5, &found.leaders));
        print_result(&found);
    }
    if (!model && !work->json)
        inform("note: the model was not saved; add --model FILE to keep it");
    return saved != DONE ? saved : reported;
}

outcome search_prepare(job *work) {
    size_t leaders;
    TRY(count_leaders(work, 0, &leaders));
    return job_make_cash(work);
}

static outcome search_recorded(job *work, recorder *record,
                               outcome (*run_trials)(ci_search *, void *), void *context) {
    TRY(recorder_begin(record, work));
    cancel_on_signal(work->cash);
    TRY(run_trials(work->search, context));
    TRY(recorder_end_trials(record));
    TRY_CALL(ci_search_finish(work->search, &work->result));
    cancel_on_signal(NULL);
    outcome logged = recorder_settle(record, work->result);
    TRY(deliver(work, record->resumed));
    return logged;
}

outcome search_complete(job *work, outcome (*run_trials)(ci_search *, void *), void *context) {
    recorder record = {0};
    outcome status = search_recorded(work, &record, run_trials, context);
    recorder_free(&record);
    return status;
}

static outcome run_here(ci_search *search, void *context) {
    (void)context;
    return checked(ci_search_run(search));
}

outcome run_search(job *work) {
    TRY(search_prepare(work));
    TRY(job_read_data(work));
    TRY_CALL(ci_search_new(work->cash, work->data, &work->search));
    return search_complete(work, run_here, NULL);
}

outcome run_fit(job *work) {
    const char *pipeline, *model;
    TRY(job_require(work, "pipeline", &pipeline));
    TRY(job_require(work, "model", &model));
    if (argument_at(&work->args, "pipeline", 1))
        return FAIL(WRONG_CALL, "fit takes one --pipeline; to average several, join them by ' + '");
    TRY(job_make_cash(work));
    TRY(job_read_data(work));
    TRY_CALL(ci_cash_fit(work->cash, work->data, pipeline, &work->result));
    return deliver(work, 0);
}
