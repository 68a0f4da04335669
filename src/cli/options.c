#include "cli/options.h"

#include "io/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const option_spec *option_at(size_t index) {
    for (const option_group *group = option_groups; group->title; group++)
        for (const option_spec *entry = group->options; entry->name; entry++)
            if (index-- == 0)
                return entry;
    return NULL;
}

const option_spec *option_find(const char *name) {
    size_t i = 0;
    while (option_at(i) && strcmp(option_at(i)->name, name) != 0)
        i++;
    return option_at(i);
}

char *option_spelling(const option_spec *entry) {
    const char *value = entry->form == SWITCH ? "[true|false]" : entry->value;
    return new_text("--%s%s%s", entry->name, value ? " " : "", value ? value : "");
}

char *option_library_name(const option_spec *entry) {
    /* The search has a `time` too. */
    char *name = new_text("%s", strcmp(entry->name, "time-column") == 0 ? "time" : entry->name);
    for (char *dash = name; (dash = strchr(dash, '-'));)
        *dash = '_';
    return name;
}

static const option_spec *library_option(const char *word, size_t length) {
    char *name = new_text("%.*s", (int)length, word);
    for (char *underscore = name; (underscore = strchr(underscore, '_'));)
        *underscore = '-';
    bool names_column = word[length] == '=' && !isdigit((unsigned char)word[length + 1]);
    const option_spec *entry =
        option_find(strcmp(name, "time") == 0 && names_column ? "time-column" : name);
    free(name);
    return entry && entry->owner != FOR_PROGRAM ? entry : NULL;
}

static bool follows(const char *message, const char *at, const char *words) {
    size_t length = strlen(words);
    return (size_t)(at - message) >= length && strncmp(at - length, words, length) == 0;
}

/* Text in quotes is the user's, and text in a name's brackets is a component's parameters. */
char *with_flag_names(const char *message) {
    text_stream reworded;
    FILE *out = text_begin(&reworded);
    bool quoted = false;
    size_t depth = 0;
    for (const char *at = message; *at;) {
        bool starts_word = at == message || at[-1] == ' ' || at[-1] == '(';
        size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz_");
        bool named = length && (at[length] == '=' || memchr(at, '_', length) ||
                                follows(message, at, "option "));
        const option_spec *entry =
            starts_word && named && !quoted && !depth ? library_option(at, length) : NULL;
        if (entry) {
            fprintf(out, "--%s", entry->name);
            at += length;
            continue;
        }
        quoted ^= *at == '"';
        depth += *at == '(' && (depth || !starts_word);
        depth -= *at == ')' && depth;
        fputc(*at++, out);
    }
    return text_end(&reworded);
}
