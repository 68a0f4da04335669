/* The tables of commands and options, which drive parsing, --help and the manual. */
#ifndef CIMBAL_CLI_OPTIONS_H
#define CIMBAL_CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Bits, so that an option can list the commands that take it. */
typedef enum command_id {
    SEARCH = 1 << 0,
    EVALUATE = 1 << 1,
    FIT = 1 << 2,
    PREDICT = 1 << 3,
    SCORE = 1 << 4,
    RESAMPLE = 1 << 5,
    COMPONENTS = 1 << 6,
    CHECK = 1 << 7
} command_id;

enum { EVERY_COMMAND = 2 * CHECK - 1 };

typedef struct command {
    command_id id;
    const char *name;
    const char *usage; /* what follows the name */
    const char *operands[2];
    size_t required; /* how many of the operands must be given */
    const char *summary, *description, *example;
} command;

/* Who reads an option. The library knows it by the same name, with _ for -. */
typedef enum option_owner { FOR_PROGRAM, FOR_SEARCH, FOR_READER } option_owner;

typedef enum option_form {
    ONE_VALUE, /* given twice, the later counts */
    LIST,      /* every value counts */
    FLAG,      /* no value */
    SWITCH     /* true or false, true if left out, or --no-NAME */
} option_form;

typedef struct option_spec {
    const char *name;
    const char *value; /* its placeholder in the help */
    option_form form;
    option_owner owner;
    unsigned commands;
    const char *help;
} option_spec;

typedef struct option_group {
    const char *title;
    const option_spec *options;
} option_group;

/* Each table ends with {0}. */
extern const command commands[];
extern const option_group option_groups[];

extern const char program_summary[];

/* The options of every group in turn, then NULL. */
const option_spec *option_at(size_t index);
const option_spec *option_find(const char *name);

/* As in "--trials N". Free it. */
char *option_spelling(const option_spec *entry);

/* The name that the library knows the option by. Free it. */
char *option_library_name(const option_spec *entry);

/* Rewords a library message for the program's users: cost_fp=2 becomes --cost-fp=2. Free it. */
char *with_flag_names(const char *message);

#endif
