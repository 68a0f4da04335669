/* Formatting and reading numbers, with a decimal point whatever the host's locale. */
#ifndef CIMBAL_BASE_TEXT_H
#define CIMBAL_BASE_TEXT_H

#include "base/arena.h"

/* As snprintf. */
CI_PRINTF(3, 4) size_t format_into(char *buffer, size_t size, const char *format, ...);
size_t format_into_v(char *buffer, size_t size, const char *format, va_list arguments);

CI_PRINTF(2, 3) char *arena_format(arena *memory, const char *format, ...);
char *arena_format_v(arena *memory, const char *format, va_list arguments);

enum { NUMBER_SIZE = 32 };

/* The shortest of %.6g, %.15g and %.17g that reads back as `value`. Returns `buffer`. */
char *spell_number(char buffer[NUMBER_SIZE], double value);

/* Reads all `length` bytes as one finite decimal number. */
bool read_number(const char *text, size_t length, double *value);

/* Text that grows. Set `memory` and zero the rest. After a failure it ignores what is added. */
typedef struct builder {
    arena *memory;
    char *text;
    size_t length, capacity;
    bool failed;
} builder;

void builder_add_slice(builder *text, const char *slice, size_t length);
void builder_add(builder *text, const char *words);

/* The text so far, or NULL if memory ran out. */
const char *builder_text(const builder *text);

#endif
