#include "cli/arguments.h"

#include "cli/help.h"
#include "cli/suggest.h"
#include "io/text.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static bool is(const char *word, const char *other) { return strcmp(word, other) == 0; }
static bool asks_for_help(const char *word) { return is(word, "--help") || is(word, "-h"); }

static outcome find_command(arguments *args, unsigned offered, const char *name) {
    suggestion guess = {.typed = name};
    for (const command *entry = commands; entry->name; entry++) {
        if (is(entry->name, name) && !(entry->id & offered))
            return FAIL(WRONG_CALL, "%s has no command %s; run `cimbal %s`", args->program, name,
                        name);
        if (is(entry->name, name)) {
            args->command = entry;
            return DONE;
        }
        suggest_consider(&guess, entry->name);
    }
    if (*name == '-')
        return FAIL(WRONG_CALL, "a command comes before %s; see `%s --help`", name, args->program);
    if (guess.best)
        return FAIL(WRONG_CALL, "unknown command \"%s\"; did you mean %s?", name, guess.best);
    return FAIL(WRONG_CALL, "unknown command \"%s\"; see `%s --help`", name, args->program);
}

static outcome refuse_option(const arguments *args, const char *word) {
    char *flag = new_text("%.*s", (int)strcspn(word, "="), word);
    const char *name = flag + strspn(flag, "-"), *command_name = args->command->name;
    suggestion guess = {.typed = name};
    for (size_t i = 0; option_at(i); i++)
        if (option_at(i)->commands & args->command->id)
            suggest_consider(&guess, option_at(i)->name);
    const option_spec *known = option_find(name);
    if (known && !(known->commands & args->command->id))
        complain("%s takes no %s; see `%s %s --help`", command_name, flag, args->program,
                 command_name);
    else if (known && known->form == FLAG && !is(flag, word))
        complain("%s takes no value", flag);
    else if (guess.best)
        complain("unknown option %s; did you mean --%s?", flag, guess.best);
    else
        complain("unknown option %s; see `%s %s --help`", flag, args->program, command_name);
    free(flag);
    return WRONG_CALL;
}

static outcome refuse_usage(const arguments *args, const char *problem, const char *word) {
    return FAIL(WRONG_CALL, "%s %s; usage: %s %s %s [OPTIONS]", problem, word, args->program,
                args->command->name, args->command->usage);
}

/* What getopt_long returns. An option's code is FIRST_OPTION plus its index in the table. */
enum { OPERAND = 1, NO_VALUE = ':', FIRST_OPTION = 256 };

/* The command's options, and --no-NAME for each switch. Each name is allocated. */
static struct option *getopt_table(command_id id) {
    size_t count = 0;
    while (option_at(count))
        count++;
    struct option *table = new_zeroed(2 * count + 1, sizeof *table), *next = table;
    for (size_t i = 0; i < count; i++) {
        const option_spec *entry = option_at(i);
        int code = FIRST_OPTION + (int)i, value = entry->value ? required_argument : no_argument;
        if (!(entry->commands & id))
            continue;
        if (entry->form == SWITCH) {
            *next++ = (struct option){new_text("no-%s", entry->name), no_argument, NULL, code};
            value = optional_argument;
        }
        *next++ = (struct option){new_text("%s", entry->name), value, NULL, code};
    }
    return table;
}

static outcome take_operand(arguments *args, const char *word) {
    size_t at = 0;
    while (at < COUNT(args->operands) && args->operands[at])
        at++;
    if (at == COUNT(args->operands) || !args->command->operands[at])
        return refuse_usage(args, "unexpected argument", word);
    args->operands[at] = word;
    return DONE;
}

static outcome take_option(arguments *args, const struct option *found, char **argv,
                           const char *word) {
    /* No abbreviations: one that works today could clash with the next release's options. */
    if (strcspn(word + 2, "=") != strlen(found->name))
        return refuse_option(args, word);
    const option_spec *entry = option_at((size_t)(found->val - FIRST_OPTION));
    const char *value = optarg, *next = argv[optind] ? argv[optind] : "";
    if (value && !strchr(word, '=') && strncmp(value, "--", 2) == 0)
        return FAIL(WRONG_CALL, "%s needs a value before %s", word, value);
    if (!is(found->name, entry->name))
        value = "false";
    if (!value && entry->form == SWITCH && (is(next, "true") || is(next, "false")))
        value = argv[optind++];
    args->settings[args->count++] = (setting){entry, value ? value : "true"};
    return DONE;
}

/* argv[0] is the command. */
static outcome take_words(arguments *args, const struct option *table, int argc, char **argv) {
    optind = 0; /* starts afresh, whoever used getopt before */
    for (int at = 1, code, index; (code = getopt_long(argc, argv, "-:", table, &index)) != -1;
         at = optind) {
        if (code == OPERAND)
            TRY(take_operand(args, optarg));
        else if (code == NO_VALUE)
            return FAIL(WRONG_CALL, "%s needs a value", argv[at]);
        else if (code < FIRST_OPTION)
            return refuse_option(args, argv[at]);
        else
            TRY(take_option(args, &table[index], argv, argv[at]));
    }
    for (; optind < argc; optind++) /* those after "--" */
        TRY(take_operand(args, argv[optind]));
    for (size_t i = 0; i < args->command->required; i++)
        if (!args->operands[i])
            return refuse_usage(args, "missing", args->command->operands[i]);
    return DONE;
}

static outcome parse_command(arguments *args, int argc, char **argv) {
    struct option *table = getopt_table(args->command->id);
    outcome status = take_words(args, table, argc, argv);
    for (struct option *entry = table; entry->name; entry++)
        free((char *)entry->name);
    free(table);
    return status;
}

outcome arguments_parse(arguments *args, const char *program, unsigned offered, int argc,
                        char **argv) {
    *args = (arguments){.program = program, .settings = new_zeroed((size_t)argc, sizeof(setting))};
    if (argc < 2) {
        write_overview(stderr, program, offered);
        return WRONG_CALL;
    }
    if (is(argv[1], "--version")) {
        printf("%s %s\n", program, ci_version());
        return DONE;
    }
    bool help = is(argv[1], "help") || asks_for_help(argv[1]);
    if (help && argc == 2) {
        write_overview(stdout, program, offered);
        return DONE;
    }
    TRY(find_command(args, offered, argv[help ? 2 : 1]));
    for (int i = 2; i < argc && !is(argv[i], "--"); i++)
        help |= asks_for_help(argv[i]);
    if (!help)
        return parse_command(args, argc - 1, argv + 1);
    write_command_help(stdout, program, args->command);
    args->command = NULL;
    return DONE;
}

void arguments_free(arguments *args) { free(args->settings); }
