#include "core/syntax.h"

#include <string.h>

static bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static int lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

slice slice_between(const char *start, const char *end) {
    while (start < end && is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        end--;
    return (slice){start, (size_t)(end - start)};
}

slice slice_of(const char *text) { return slice_between(text, text + strlen(text)); }

bool slice_is(slice piece, const char *word) {
    size_t i = 0;
    while (i < piece.length && lower(piece.start[i]) == lower(word[i]))
        i++;
    return i == piece.length && word[i] == '\0';
}

ci_status syntax_check(const char *text) {
    if (strnlen(text, MAX_TEXT_LENGTH + 1) > MAX_TEXT_LENGTH)
        return FAIL(CI_ERROR_ARGUMENT, "pipeline text is limited to %d bytes", MAX_TEXT_LENGTH);
    char expected[MAX_NESTING];
    size_t depth = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '(' || *at == '[') {
            if (depth == MAX_NESTING)
                return FAIL(CI_ERROR_ARGUMENT, "pipeline text is limited to %d levels of brackets",
                            MAX_NESTING);
            expected[depth++] = *at == '(' ? ')' : ']';
        } else if ((*at == ')' || *at == ']') && (depth == 0 || expected[--depth] != *at)) {
            return FAIL(CI_ERROR_ARGUMENT, "unexpected \"%c\" at character %td of \"%.200s\"", *at,
                        at - text + 1, text);
        }
    }
    if (depth)
        return FAIL(CI_ERROR_ARGUMENT, "a \"%c\" is missing in \"%.200s\"", expected[depth - 1],
                    text);
    return CI_OK;
}

bool slice_next(slice *rest, const char *separators, slice *piece) {
    if (!rest->start)
        return false;
    const char *at = rest->start, *end = at + rest->length;
    for (int depth = 0; at < end && (depth > 0 || !strchr(separators, *at)); at++)
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    *piece = slice_between(rest->start, at);
    *rest = at < end ? slice_between(at + 1, end) : (slice){0};
    return true;
}

ci_status syntax_step(slice step, slice *name, slice *arguments) {
    *name = step;
    *arguments = (slice){0};
    const char *open = memchr(step.start, '(', step.length), *end = step.start + step.length;
    if (open) {
        *name = slice_between(step.start, open);
        slice inside = slice_between(open + 1, end), given = {0};
        if (!slice_next(&inside, ")", &given) || !inside.start || inside.length)
            return FAIL(CI_ERROR_ARGUMENT,
                        "unexpected text after the bracket in \"%.*s\"; steps "
                        "are joined by \"|\"",
                        SHOW(step));
        *arguments = given.length ? given : (slice){0};
    }
    if (name->length == 0)
        return FAIL(CI_ERROR_ARGUMENT, "a step of the pipeline has no component name");
    return CI_OK;
}

ci_status syntax_argument(slice argument, slice *name, slice *value) {
    *value = argument;
    if (!slice_next(value, "=", name) || name->length == 0 || value->length == 0)
        return FAIL(CI_ERROR_ARGUMENT, "expected name=value, not \"%.*s\"", SHOW(argument));
    const char *first = value->start, *last = first + value->length - 1;
    if (last > first && *first == *last && (*first == '"' || *first == '\''))
        *value = slice_between(first + 1, last);
    return CI_OK;
}
