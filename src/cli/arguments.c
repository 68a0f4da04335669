#include "cli/arguments.h"

#include "io/text.h"

#include <stdlib.h>
#include <string.h>

const char *argument_at(const arguments *args, const char *name, size_t index) {
    for (size_t i = 0; i < args->count; i++)
        if (strcmp(args->settings[i].option->name, name) == 0 && index-- == 0)
            return args->settings[i].value;
    return NULL;
}

const char *argument(const arguments *args, const char *name) {
    for (size_t i = args->count; i-- > 0;)
        if (strcmp(args->settings[i].option->name, name) == 0)
            return args->settings[i].value;
    return NULL;
}

outcome argument_count(const arguments *args, const char *name, size_t low, size_t high,
                       size_t *count) {
    const char *value = argument(args, name);
    if (!value)
        return DONE;
    char *end;
    double number = strtod(value, &end);
    if (end == value || *end || !(number >= (double)low && number <= (double)high) ||
        number != (double)(size_t)number)
        return FAIL(WRONG_CALL, "option --%s is a whole number from %zu to %zu, not \"%s\"", name,
                    low, high, value);
    *count = (size_t)number;
    return DONE;
}

/* Writes text for use between two of `quote`, inside which a quote is spelt `escaped`. */
static void write_escaped(FILE *out, const char *text, char quote, const char *escaped) {
    for (; *text; text++) {
        if (*text == quote)
            fputs(escaped, out);
        else
            fputc(*text, out);
    }
}

static void write_library_option(FILE *out, const arguments *args, const option_spec *entry) {
    char *name = option_library_name(entry);
    fprintf(out, "%s=\"", name);
    free(name);
    if (entry->form != LIST)
        write_escaped(out, argument(args, entry->name), '"', "\"\"");
    for (size_t i = 0; entry->form == LIST && argument_at(args, entry->name, i); i++) {
        fputs(i ? ";" : "", out);
        write_escaped(out, argument_at(args, entry->name, i), '"', "\"\"");
    }
    fputs("\", ", out);
}

char *arguments_for(const arguments *args, option_owner owner) {
    text_stream text;
    FILE *out = text_begin(&text);
    for (size_t i = 0; option_at(i); i++)
        if (option_at(i)->owner == owner && argument(args, option_at(i)->name))
            write_library_option(out, args, option_at(i));
    return text_end(&text);
}

static void write_shell_word(FILE *out, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+.,:/=@%";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    fputs(quote, out);
    write_escaped(out, word, '\'', "'\\''");
    fputs(quote, out);
}

char *arguments_as_command(const arguments *args) {
    text_stream text;
    FILE *out = text_begin(&text);
    fprintf(out, "cimbal %s", args->command->name);
    for (size_t i = 0; i < COUNT(args->operands) && args->operands[i]; i++) {
        fputs(args->operands[i][0] == '-' && args->operands[i][1] ? " ./" : " ", out);
        write_shell_word(out, args->operands[i]);
    }
    for (size_t i = 0; i < args->count; i++) {
        const setting *given = &args->settings[i];
        fprintf(out, " --%s", given->option->name);
        if (given->option->form == FLAG)
            continue;
        fputc(strncmp(given->value, "--", 2) == 0 ? '=' : ' ', out);
        write_shell_word(out, given->value);
    }
    return text_end(&text);
}
