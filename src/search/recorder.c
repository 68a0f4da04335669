#include "search/recorder.h"

#include "io/output.h"
#include "summary/describe.h"
#include "summary/trials.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_log_line(FILE *log, const ci_trial *trial) {
    write_json(log, trial_json(trial, ci_trial_number(trial), true));
}

static outcome log_trial(recorder *record, const ci_trial *trial) {
    if (!record->log)
        return DONE;
    off_t whole_lines = ftello(record->log);
    write_log_line(record->log, trial);
    if (output_flush(record->log, record->log_path) == DONE)
        return DONE;
    fclose(record->log);
    record->log = NULL;
    if (whole_lines >= 0 && truncate(record->log_path, whole_lines) != 0)
        note("the log's last line may be cut short");
    return FAILED;
}

static bool hear(void *context, const ci_trial *trial, double done) {
    recorder *record = context;
    if (record->status == DONE && record->study)
        record->status = study_add(record->study, trial);
    if (record->status == DONE)
        record->status = log_trial(record, trial);
    progress_add(&record->bar, trial);
    progress_draw(&record->bar, done);
    return record->status == DONE;
}

static outcome resume(void *context, const ci_trial *trial) {
    recorder *record = context;
    TRY_CALL(ci_search_tell(record->search, trial));
    record->resumed++;
    progress_add(&record->bar, trial);
    return log_trial(record, trial);
}

static outcome open_study(recorder *record, const job *work, const char *path) {
    char *columns = describe_columns(work->data), *classes = describe_classes(work->data);
    char *data = new_text("%s. %s", columns, classes);
    char *call = arguments_as_command(&work->args);
    study_identity identity = {ci_search_digest(work->search), data, call};
    outcome status = study_open(path, &identity, &record->study);
    free(columns);
    free(classes);
    free(data);
    free(call);
    return status;
}

outcome recorder_begin(recorder *record, const job *work) {
    const char *study_path = argument(&work->args, "study");
    record->search = work->search;
    record->log_path = argument(&work->args, "log");
    progress_begin(&record->bar);
    if (study_path)
        TRY(open_study(record, work, study_path));
    if (record->log_path && !(record->log = fopen(record->log_path, "w")))
        return FAIL_SYSTEM("cannot write", record->log_path);
    if (study_path)
        TRY(study_read(record->study, resume, record));
    if (record->resumed)
        inform("Resuming %s with %s finished trial%s", study_path,
               count_text((double)record->resumed).text, plural(record->resumed));
    if (record->bar.visible)
        show_status("Searching; Ctrl-C returns the best so far");
    ci_cash_on_progress(work->cash, hear, record);
    return DONE;
}

outcome recorder_end_trials(recorder *record) {
    if (record->bar.visible && record->status == DONE)
        show_status("Fitting the model");
    return record->status;
}

outcome recorder_settle(recorder *record, const ci_result *result) {
    show_status(NULL);
    struct stat file; /* a link, such as /dev/stdout, may lead to a file that others write to */
    if (!record->log || lstat(record->log_path, &file) != 0 || !S_ISREG(file.st_mode))
        return DONE;
    output out;
    TRY(output_open(&out, record->log_path));
    for (size_t i = 0; i < ci_result_trials(result); i++)
        write_log_line(out.file, ci_result_trial(result, i));
    return output_close(&out, DONE);
}

void recorder_free(recorder *record) {
    show_status(NULL);
    study_close(record->study);
    if (record->log)
        fclose(record->log);
}
