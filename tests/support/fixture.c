#include "support/fixture.h"

#include "base/arena.h"
#include "support/suite.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = 256 };

typedef struct entry {
    const char *name;
    const char *text; /* NULL for an array */
    fixture_array array;
} entry;

struct fixture {
    arena memory;
    char path[NAME_BYTES];
    entry *entries;
    size_t count, capacity;
};

static double read_number(const fixture *file, FILE *stream) {
    char word[64], *end = word;
    double value = fscanf(stream, "%63s", word) == 1 ? strtod(word, &end) : 0;
    if (end == word || *end)
        ck_abort_msg("%s lacks a number before byte %ld", file->path, ftell(stream));
    return value;
}

static fixture_array read_array(fixture *file, FILE *stream) {
    size_t rows = (size_t)read_number(file, stream);
    size_t columns = (size_t)read_number(file, stream);
    double *values = arena_unset(&file->memory, rows * columns, sizeof *values);
    float *floats = arena_unset(&file->memory, rows * columns, sizeof *floats);
    int *ints = arena_unset(&file->memory, rows * columns, sizeof *ints);
    ck_assert(values && floats && ints);
    for (size_t i = 0; i < rows * columns; i++) {
        values[i] = read_number(file, stream);
        floats[i] = (float)values[i];
        ints[i] = fabs(values[i]) <= INT_MAX ? (int)values[i] : 0;
    }
    return (fixture_array){rows, columns, values, floats, ints};
}

static const char *read_rest_of_line(fixture *file, FILE *stream) {
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, stream);
    ck_assert_msg(length >= 2, "%s is cut short", file->path);
    const char *text = arena_slice(&file->memory, line + 1, (size_t)length - 2);
    free(line);
    ck_assert(text);
    return text;
}

fixture *fixture_open(const char *name) {
    fixture *file = arena_owner(sizeof *file);
    ck_assert(file);
    snprintf(file->path, sizeof file->path, "tests/fixtures/%s.txt", name);
    FILE *stream = fopen(file->path, "r");
    ck_assert_msg(stream, "cannot open %s; run tests from the top folder", file->path);
    char kind[8], key[NAME_BYTES];
    while (fscanf(stream, "%7s %255s", kind, key) == 2) {
        entry next = {.name = arena_text(&file->memory, key)};
        if (strcmp(kind, "array") == 0)
            next.array = read_array(file, stream);
        else if (strcmp(kind, "text") == 0)
            next.text = read_rest_of_line(file, stream);
        else
            ck_abort_msg("%s has \"%s\" where an entry should start", file->path, kind);
        ASSERT_OK(arena_reserve(&file->memory, &file->entries, &file->capacity, file->count + 1,
                                sizeof next));
        file->entries[file->count++] = next;
    }
    fclose(stream);
    return file;
}

void fixture_free(fixture *file) { arena_free(&file->memory); }

/* Declares `name`, as the enclosing function's format and arguments spell it. */
#define FORMAT_NAME(name, format)                                                                  \
    char name[NAME_BYTES];                                                                         \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(name, sizeof(name), format, arguments);                                              \
    va_end(arguments)

static const entry *find(const fixture *file, const char *name) {
    for (size_t i = 0; i < file->count; i++)
        if (strcmp(file->entries[i].name, name) == 0)
            return &file->entries[i];
    return NULL;
}

static fixture_array find_array(const fixture *file, const char *name) {
    const entry *found = find(file, name);
    ck_assert_msg(found && !found->text, "%s has no array %s", file->path, name);
    return found->array;
}

bool fixture_has(const fixture *file, const char *name, ...) {
    FORMAT_NAME(key, name);
    return find(file, key) != NULL;
}

fixture_array fixture_get(const fixture *file, const char *name, ...) {
    FORMAT_NAME(key, name);
    return find_array(file, key);
}

double fixture_number(const fixture *file, const char *name, ...) {
    FORMAT_NAME(key, name);
    fixture_array array = find_array(file, key);
    ck_assert_msg(array.rows * array.columns == 1, "%s: %s is not one number", file->path, key);
    return array.values[0];
}

const char *fixture_text(const fixture *file, const char *name, ...) {
    FORMAT_NAME(key, name);
    const entry *found = find(file, key);
    ck_assert_msg(found && found->text, "%s has no text %s", file->path, key);
    return found->text;
}

ci_dataset *fixture_dataset(const fixture *file, const char *name) {
    fixture_array x = fixture_get(file, "%s.x", name), y = fixture_get(file, "%s.y", name);
    ck_assert_uint_eq(x.rows, y.rows);
    ci_dataset *data;
    ASSERT_OK(ci_dataset_from_doubles(x.values, x.rows, x.columns, CI_ROW_MAJOR, y.ints, &data));
    return data;
}
