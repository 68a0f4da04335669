/* A file or a block of memory as a moving window of UTF-8 text, unzipped and recoded on the way. */
#ifndef CIMBAL_DATA_READ_INPUT_H
#define CIMBAL_DATA_READ_INPUT_H

#include "base/arena.h"

#include <stdio.h>

enum { MAX_LINE_BYTES = 16 << 20 };

/* Unread text. `*end` is a line feed that is no part of it, so scanning needs no bounds checks. */
typedef struct window {
    char *at, *end;
    bool last;   /* nothing follows `end` */
    size_t line; /* that `at` is on, from 1 */
} window;

/* Starts zeroed. */
typedef struct input {
    window unread;
    arena *memory;
    FILE *file;
    struct unzipper *unzipper;
    struct recoder *recoder;
    char *buffer;
    size_t capacity;
} input;

/* Where the bytes are: at `path`, or else in memory. */
typedef struct origin {
    const char *path;
    const void *bytes;
    size_t size;
} origin;

/* `encoding` may be NULL. Call input_close even if this fails. */
ci_status input_open(input *text, arena *memory, const origin *from, const char *encoding);
void input_close(input *text);

/* Extends the window, which may move. */
ci_status input_more(input *text);

ci_status check_line_length(size_t line, const char *start, const char *end);

/* Extends the window, unless it already holds an unfinished line that is too long. */
ci_status input_more_of_line(input *text);

/* Takes the next line, ended in place by a zero byte. It is NULL at the end of the text. */
ci_status input_line(input *text, char **line);

static inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }

static inline char *find_line_end(char *at) {
    while (!is_line_end(*at))
        at++;
    return at;
}

/* Moves past the line end at `stop`. False if more text is needed to tell where it ends. */
static inline bool window_pass(window *text, char *stop) {
    if (stop + 1 >= text->end && !text->last)
        return false;
    stop += *stop == '\r' && stop[1] == '\n' ? 2 : 1;
    text->at = stop < text->end ? stop : text->end;
    text->line++;
    return true;
}

#endif
