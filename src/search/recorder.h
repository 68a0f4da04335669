/* Hears each finished trial, and passes it to the study, the log and the progress bar. */
#ifndef CIMBAL_SEARCH_RECORDER_H
#define CIMBAL_SEARCH_RECORDER_H

#include "commands/job.h"
#include "search/progress.h"
#include "search/study.h"

/* Zero it first. */
typedef struct recorder {
    ci_search *search;
    study *study;
    const char *log_path;
    FILE *log;
    progress bar;
    size_t resumed;
    outcome status; /* of the writes so far */
} recorder;

/* Opens the files, tells the search the study's trials, and starts to listen. */
outcome recorder_begin(recorder *record, const job *work);
outcome recorder_end_trials(recorder *record);

/* The log grew in the order that trials finished. This rewrites it in the result's order. */
outcome recorder_settle(recorder *record, const ci_result *result);
void recorder_free(recorder *record);

#endif
