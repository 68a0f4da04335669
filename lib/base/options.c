#include "base/options.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

#define BLANKS " \t\r\n"

static void trim_end(char *start, char *end) {
    while (end > start && strchr(BLANKS, end[-1]))
        end--;
    *end = '\0';
}

/* Unquotes in place, and returns what follows the closing quote, or NULL if there is none. */
static char *unquote(char *value) {
    char *to = value;
    for (char *from = value + 1; *from; from++) {
        if (*from == '"' && *++from != '"') {
            *to = '\0';
            return from;
        }
        *to++ = *from;
    }
    return NULL;
}

/* Ends the value in place, and moves `rest` past its comma. */
static ci_status cut_value(const char *name, char *value, char **rest) {
    bool quoted = *value == '"';
    char *end = quoted ? unquote(value) : value + strcspn(value, ",");
    if (!end)
        return FAIL(CI_ERROR_ARGUMENT, "option %s: the closing quote is missing", name);
    end += strspn(end, BLANKS);
    if (*end && *end != ',')
        return FAIL(CI_ERROR_ARGUMENT, "option %s: expected a comma before \"%.40s\"", name, end);
    *rest = end + (*end == ',');
    if (!quoted)
        trim_end(value, end);
    return CI_OK;
}

ci_status options_parse(arena *memory, const char *text, option_fn set, void *context) {
    char *at = arena_text(memory, text ? text : "");
    if (!at)
        return CI_ERROR_MEMORY;
    for (at += strspn(at, BLANKS ","); *at; at += strspn(at, BLANKS ",")) {
        char *name = at, *equals = at + strcspn(at, "=,");
        if (*equals != '=')
            return FAIL(CI_ERROR_ARGUMENT,
                        "option \"%.*s\" has no value: write name=value, and put a value that "
                        "holds a comma in double quotes",
                        (int)(equals - name), name);
        char *value = equals + 1 + strspn(equals + 1, BLANKS);
        trim_end(name, equals);
        CI_TRY(cut_value(name, value, &at));
        CI_TRY(set(context, name, value));
    }
    return CI_OK;
}

ci_status option_flag(const char *name, const char *value, bool *flag) {
    bool yes = strcmp(value, "true") == 0;
    if (!yes && strcmp(value, "false") != 0)
        return FAIL(CI_ERROR_ARGUMENT, "option %s is true or false, not \"%s\"", name, value);
    *flag = yes;
    return CI_OK;
}

ci_status option_real(const char *name, const char *value, double low, double high, double *real) {
    double number;
    if (!read_number(value, strlen(value), &number) || number < low || number > high)
        return FAIL(CI_ERROR_ARGUMENT, "option %s is a number from %g to %g, not \"%s\"", name, low,
                    high, value);
    *real = number;
    return CI_OK;
}

ci_status option_count(const char *name, const char *value, size_t low, size_t high,
                       size_t *count) {
    double number;
    if (option_real(name, value, (double)low, (double)high, &number) != CI_OK ||
        number != floor(number))
        return FAIL(CI_ERROR_ARGUMENT, "option %s is a whole number from %zu to %zu, not \"%s\"",
                    name, low, high, value);
    *count = (size_t)number;
    return CI_OK;
}
