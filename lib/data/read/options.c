#include "data/read/options.h"

#include "base/options.h"
#include "base/sizes.h"
#include "base/text.h"
#include "data/ascii.h"

#include <string.h>

static ci_status add_item(text_list *list, arena *memory, char *start, char *end) {
    while (start < end && is_blank(*start))
        start++;
    while (end > start && is_blank(end[-1]))
        end--;
    *end = '\0';
    if (start == end)
        return CI_OK;
    CI_TRY(arena_reserve(memory, &list->items, &list->capacity, list->count + 1, sizeof(char *)));
    list->items[list->count++] = start;
    return CI_OK;
}

ci_status text_list_add(text_list *list, arena *memory, const char *text) {
    char *start = arena_text(memory, text), *end = start;
    if (!start)
        return CI_ERROR_MEMORY;
    for (; *text; text++) {
        if (*text == ';') {
            CI_TRY(add_item(list, memory, start, end));
            start = ++end;
        } else {
            text += text[0] == '\\' && text[1] == ';';
            *end++ = *text;
        }
    }
    return add_item(list, memory, start, end);
}

typedef struct choice {
    const char *option, *word;
    int value;
} choice;

static const choice choices[] = {
    {"format", "csv", FORMAT_CSV},    {"format", "arff", FORMAT_ARFF},
    {"format", "keel", FORMAT_ARFF},  {"format", "libsvm", FORMAT_LIBSVM},
    {"header", "true", YES},          {"header", "false", NO},
    {"labels", "true", YES},          {"labels", "false", NO},
    {"decimal", "point", '.'},        {"decimal", "comma", ','},
    {"date_order", "dmy", DAY_FIRST}, {"date_order", "mdy", MONTH_FIRST},
    {"separator", "comma", ','},      {"separator", "semicolon", ';'},
    {"separator", "tab", '\t'},       {"separator", "space", ' '},
    {"separator", "pipe", '|'},
};

static bool is_own_spelling(const char *name, const char *value) {
    if (!value[0] || value[1])
        return false;
    if (strcmp(name, "decimal") == 0)
        return value[0] == '.' || value[0] == ',';
    return strcmp(name, "separator") == 0 && (unsigned char)value[0] < 0x80 &&
           !is_letter(value[0]) && !is_digit(value[0]) && !strchr("\"\r\n.+-", value[0]);
}

static ci_status choose(const char *name, const char *value, int *chosen) {
    *chosen = (unsigned char)value[0];
    if (is_own_spelling(name, value))
        return CI_OK;
    char words[80] = "";
    for (size_t i = 0, length = 0; i < COUNT_OF(choices); i++) {
        if (strcmp(choices[i].option, name) != 0)
            continue;
        *chosen = choices[i].value;
        if (spells(value, strlen(value), choices[i].word))
            return CI_OK;
        length += format_into(words + length, sizeof words - length, "%s%s", length ? ", " : "",
                              choices[i].word);
    }
    if (words[0])
        return FAIL(CI_ERROR_ARGUMENT, "option %s is one of %s, not \"%s\"", name, words, value);
    return FAIL(CI_ERROR_ARGUMENT,
                "unknown option \"%s\": a reader takes target, positive, labels, format, encoding, "
                "header, separator, decimal, skip, missing, date_order, drop, numeric, nominal, "
                "date, weight, group, time, fold and keep",
                name);
}

static ci_status set_choice(read_options *options, const char *name, const char *value) {
    int chosen;
    CI_TRY(choose(name, value, &chosen));
    if (strcmp(name, "format") == 0)
        options->format = (file_format)chosen;
    else if (strcmp(name, "header") == 0)
        options->header = (answer)chosen;
    else if (strcmp(name, "labels") == 0)
        options->labels = (answer)chosen;
    else if (strcmp(name, "decimal") == 0)
        options->decimal = (char)chosen;
    else if (strcmp(name, "separator") == 0)
        options->separator = (char)chosen;
    else
        options->order = (date_order)chosen;
    return CI_OK;
}

typedef struct parsing {
    arena *memory;
    read_options *options;
} parsing;

static ci_status set_option(void *context, const char *name, const char *value) {
    arena *memory = ((parsing *)context)->memory;
    read_options *options = ((parsing *)context)->options;
    const struct {
        const char *name;
        const char **text;
        text_list *list;
    } places[] = {
        {"target", &options->target, NULL},     {"positive", &options->positive, NULL},
        {"encoding", &options->encoding, NULL}, {"weight", &options->weight, NULL},
        {"group", &options->group, NULL},       {"time", &options->time, NULL},
        {"fold", &options->fold, NULL},         {"drop", NULL, &options->drop},
        {"numeric", NULL, &options->numeric},   {"nominal", NULL, &options->nominal},
        {"date", NULL, &options->date},         {"keep", NULL, &options->keep},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (strcmp(places[i].name, name) != 0)
            continue;
        if (places[i].list)
            return text_list_add(places[i].list, memory, value);
        *places[i].text = value;
        return *value ? CI_OK : FAIL(CI_ERROR_ARGUMENT, "option %s needs a value", name);
    }
    if (strcmp(name, "missing") == 0) {
        options->missing =
            options->missing ? arena_format(memory, "%s ;%s", options->missing, value) : value;
        return options->missing ? CI_OK : CI_ERROR_MEMORY;
    }
    if (strcmp(name, "skip") == 0) {
        options->skip_given = true;
        return option_count(name, value, 0, MAX_ROWS, &options->skip);
    }
    return set_choice(options, name, value);
}

ci_status read_options_parse(arena *memory, const char *text, read_options *options) {
    *options = (read_options){0};
    return options_parse(memory, text, set_option, &(parsing){memory, options});
}
