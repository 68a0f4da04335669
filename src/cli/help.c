#include "cli/help.h"

#include "io/text.h"

#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 28 };

const char *const general_rules[] = {
    "DATA is a CSV, KEEL, ARFF or LIBSVM file, which may be gzipped, or - for standard input. To "
    "give several columns or names, repeat the option or separate them with semicolons.",
    "Results go to standard output, and progress and notes to standard error. The exit status is 0 "
    "for success, 1 for a failure and 2 for a wrong call.",
    NULL,
};

static void write_paragraph(FILE *out, const char *text) {
    fputc('\n', out);
    write_wrapped(out, text, 0, 0, HELP_WIDTH);
}

void write_overview(FILE *out, const char *program, unsigned offered) {
    fprintf(out, "%s: %s\n\nUsage: %s COMMAND [ARGUMENTS] [OPTIONS]\n\n", program, program_summary,
            program);
    for (const command *entry = commands; entry->name; entry++)
        if (entry->id & offered)
            fprintf(out, "  %-12s%s\n", entry->name, entry->summary);
    fputs("\nFor example:\n", out);
    for (const command *entry = commands; entry->name; entry++)
        if (entry->id & offered & (SEARCH | PREDICT))
            fprintf(out, "  %s %s\n", program, entry->example);
    for (const char *const *rule = general_rules; *rule; rule++)
        write_paragraph(out, *rule);
    fprintf(out, "\n`%s COMMAND --help` lists a command's options; --version gives the release.\n",
            program);
}

static void write_group(FILE *out, const option_group *group, command_id id) {
    const char *title = group->title;
    for (const option_spec *entry = group->options; entry->name; entry++) {
        if (!(entry->commands & id))
            continue;
        if (title)
            fprintf(out, "\n%s:\n", title);
        title = NULL;
        char *spelt = option_spelling(entry);
        fprintf(out, "  %-*s ", HELP_COLUMN - 3, spelt);
        write_wrapped(out, entry->help, HELP_COLUMN, HELP_COLUMN, HELP_WIDTH);
        free(spelt);
    }
}

void write_command_help(FILE *out, const char *program, const command *entry) {
    fprintf(out, "Usage: %s %s %s [OPTIONS]\n", program, entry->name, entry->usage);
    write_paragraph(out, entry->description);
    fprintf(out, "\n  %s %s\n", program, entry->example);
    for (const option_group *group = option_groups; group->title; group++)
        write_group(out, group, entry->id);
    if (strstr(entry->usage, "DATA"))
        write_paragraph(out, general_rules[0]);
}
