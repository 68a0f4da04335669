/* The command line, checked against the tables of commands and options. */
#ifndef CIMBAL_CLI_ARGUMENTS_H
#define CIMBAL_CLI_ARGUMENTS_H

#include "cli/options.h"
#include "io/messages.h"

typedef struct setting {
    const option_spec *option;
    const char *value;
} setting;

typedef struct arguments {
    const char *program;
    const command *command; /* NULL where --help or --version has been answered */
    const char *operands[2];
    setting *settings; /* in the order given */
    size_t count;
} arguments;

/* `offered` holds the commands that this program has. Free the arguments whatever the outcome. */
outcome arguments_parse(arguments *args, const char *program, unsigned offered, int argc,
                        char **argv);
void arguments_free(arguments *args);

/* The last value of an option, or NULL if it was not given. */
const char *argument(const arguments *args, const char *name);

/* Each value of an option in turn, then NULL. */
const char *argument_at(const arguments *args, const char *name, size_t index);

/* Leaves `count` as it is where the option was not given. */
outcome argument_count(const arguments *args, const char *name, size_t low, size_t high,
                       size_t *count);

/* What was given for one owner, as the library's option text. Free it. */
char *arguments_for(const arguments *args, option_owner owner);

/* A shell command with the same settings. Free it. */
char *arguments_as_command(const arguments *args);

#endif
