/* Memory and text. Where memory runs out, these end the program with a message. */
#ifndef CIMBAL_IO_TEXT_H
#define CIMBAL_IO_TEXT_H

#include <cimbal/plugin.h>

#include <stdio.h>

void *must_have(void *allocated) __attribute__((returns_nonnull));
void *new_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
CI_PRINTF(1, 2) char *new_text(const char *format, ...) __attribute__((returns_nonnull));

/* Text that is built with stdio. text_end returns it, for the caller to free. */
typedef struct text_stream {
    char *text;
    size_t size;
    FILE *file;
} text_stream;

FILE *text_begin(text_stream *stream);
char *text_end(text_stream *stream);

/* Makes control characters harmless, so that a file's labels cannot drive the terminal. */
void hide_controls(char *text);

/* Counts UTF-8 characters. */
size_t text_width(const char *text);

/* Breaks text between words, from `column` on; each further line starts at `indent`. */
void write_wrapped(FILE *out, const char *text, size_t column, size_t indent, size_t width);

/* Short text that is returned by value, as in printf("%s", score_text(x).text). */
typedef struct spelling {
    char text[32];
} spelling;

spelling count_text(double count); /* 12,345, with a decimal if it has one */
spelling score_text(double score); /* three decimals, or "-" for NaN */
spelling exact_text(double value); /* reads back as the same finite value */
spelling date_text(double days);   /* ISO 8601, from days since 1970 */

static inline const char *plural(size_t count) { return count == 1 ? "" : "s"; }

#endif
