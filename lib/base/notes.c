#include "base/notes.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

ci_status notes_add(notes *list, arena *memory, const char *format, ...) {
    char line[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_into_v(line, sizeof line, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->lines[i], line) == 0)
            return CI_OK;
    CI_TRY(arena_reserve(memory, &list->lines, &list->capacity, list->count + 1, sizeof(char *)));
    const char *copy = arena_text(memory, line);
    if (!copy)
        return CI_ERROR_MEMORY;
    list->lines[list->count++] = copy;
    return CI_OK;
}

ci_status notes_add_all(notes *list, arena *memory, const notes *more) {
    for (size_t i = 0; i < more->count; i++)
        CI_TRY(notes_add(list, memory, "%s", more->lines[i]));
    return CI_OK;
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

ci_status notes_add_sorted(notes *list, arena *memory, notes *more) {
    if (more->count > 1)
        qsort(more->lines, more->count, sizeof *more->lines, compare_lines);
    return notes_add_all(list, memory, more);
}
