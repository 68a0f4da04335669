#include "commands/job.h"

#include "io/output.h"
#include "io/process.h"
#include "io/text.h"
#include "summary/describe.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 1024 };

static const char *const output_options[] = {"model", "report", "log", "study", "output"};

static outcome refuse_overwrite(const char *name, const char *path, const char *other) {
    if (other && strcmp(other, "-") != 0 && same_file(path, other))
        return FAIL(WRONG_CALL, "--%s %s would overwrite a file that this command also uses", name,
                    path);
    return DONE;
}

outcome job_check_outputs(const job *work) {
    const arguments *args = &work->args;
    for (size_t i = 0; i < COUNT(output_options); i++) {
        const char *name = output_options[i], *path = argument(args, name);
        if (!path || (strcmp(path, "-") == 0 && strcmp(name, "output") == 0))
            continue;
        if (!*path || strcmp(path, "-") == 0)
            return FAIL(WRONG_CALL, "--%s needs the name of a file, not \"%s\"", name, path);
        for (size_t j = 0; j < COUNT(args->operands); j++)
            TRY(refuse_overwrite(name, path, args->operands[j]));
        for (size_t j = 0; j < i; j++)
            TRY(refuse_overwrite(name, path, argument(args, output_options[j])));
        TRY(output_check(path));
    }
    return DONE;
}

outcome job_begin(job *work, const char *program, unsigned offered, int argc, char **argv) {
    const arguments *args = &work->args;
    *work = (job){.threads = cpus_available()};
    TRY(arguments_parse(&work->args, program, offered, argc, argv));
    if (!args->command)
        return DONE;
    set_quiet(argument(args, "quiet") != NULL);
    work->json = argument(args, "json") != NULL;
    TRY(argument_count(args, "threads", 1, MAX_THREADS, &work->threads));
    work->search_options = arguments_for(args, FOR_SEARCH);
    work->reader_options = arguments_for(args, FOR_READER);
    TRY_CALL(ci_registry_new(&work->registry));
    for (size_t i = 0; argument_at(args, "plugin", i); i++)
        TRY_CALL(ci_registry_load(work->registry, argument_at(args, "plugin", i)));
    return DONE;
}

outcome job_end(job *work, outcome so_far) {
    cancel_on_signal(NULL);
    ci_reader_free(work->reader);
    ci_model_free(work->model);
    ci_result_free(work->result);
    ci_search_free(work->search);
    ci_dataset_free(work->data);
    ci_cash_free(work->cash);
    ci_registry_free(work->registry);
    free(work->reader_options);
    free(work->search_options);
    arguments_free(&work->args);
    return so_far == DONE ? output_flush(stdout, "standard output") : so_far;
}

outcome job_require(const job *work, const char *name, const char **value) {
    *value = argument(&work->args, name);
    if (!*value)
        return FAIL(WRONG_CALL, "%s needs --%s %s; for example: cimbal %s",
                    work->args.command->name, name, option_find(name)->value,
                    work->args.command->example);
    return DONE;
}

outcome job_make_cash(job *work) {
    TRY_CALL(ci_cash_new(work->registry, work->search_options, &work->cash));
    if (argument(&work->args, "report") && !argument(&work->args, "importance"))
        TRY_CALL(ci_cash_set(work->cash, "importance", "true"));
    return DONE;
}

outcome job_share_threads(job *work, size_t callers) {
    size_t threads = work->threads - callers + 1; /* the library's count includes one caller */
    return checked(ci_cash_set(work->cash, "threads", exact_text((double)threads).text));
}

const char *job_data_name(const job *work) {
    const char *path = work->args.operands[work->args.command->required - 1];
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

void job_describe_data(const job *work) {
    char *columns = describe_columns(work->data), *classes = describe_classes(work->data);
    inform("Read %s: %s", job_data_name(work), columns);
    inform("%s", classes);
    free(columns);
    free(classes);
    for (size_t i = 0; ci_dataset_note(work->data, i); i++)
        note(ci_dataset_note(work->data, i));
}

outcome job_read_data(job *work) {
    TRY_CALL(ci_dataset_read(work->args.operands[0], work->reader_options, &work->data));
    job_describe_data(work);
    return DONE;
}

outcome job_open_reader(job *work, bool labelled) {
    TRY_CALL(ci_model_load(work->registry, work->args.operands[0], &work->model));
    char *options = new_text("%slabels=%s", work->reader_options, labelled ? "true" : "false");
    ci_status status = ci_reader_open(work->model, work->args.operands[1], options, &work->reader);
    free(options);
    return checked(status);
}
