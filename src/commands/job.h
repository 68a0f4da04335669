/* One run of a command. The job owns the handles, so a command may return at any point. */
#ifndef CIMBAL_COMMANDS_JOB_H
#define CIMBAL_COMMANDS_JOB_H

#include "cli/arguments.h"

typedef struct job {
    arguments args;
    bool json;
    size_t threads;
    char *search_options, *reader_options;

    ci_registry *registry;
    ci_cash *cash;
    ci_dataset *data;
    ci_search *search;
    ci_result *result;
    ci_model *model;
    ci_reader *reader;
} job;

/* Parses the command line and loads the plugins. `args.command` is NULL if nothing is left to do.
 */
outcome job_begin(job *work, const char *program, unsigned offered, int argc, char **argv);

/* Frees everything, and turns DONE into FAILED if standard output could not be written. */
outcome job_end(job *work, outcome so_far);

/* Refuses output files that cannot be written, or that would replace an input or each other. */
outcome job_check_outputs(const job *work);

/* An option that the command cannot do without. */
outcome job_require(const job *work, const char *name, const char **value);

outcome job_make_cash(job *work);

/* For `callers` threads that evaluate trials at once. The library gets the rest of --threads. */
outcome job_share_threads(job *work, size_t callers);

/* Reads the table, and says what was read. */
outcome job_read_data(job *work);
void job_describe_data(const job *work);

/* Loads the model, and opens the table against it. */
outcome job_open_reader(job *work, bool labelled);

/* The path of the table, as messages give it. */
const char *job_data_name(const job *work);

#endif
