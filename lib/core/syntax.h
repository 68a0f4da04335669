/* The brackets and separators that pipeline text and space text share. */
#ifndef CIMBAL_CORE_SYNTAX_H
#define CIMBAL_CORE_SYNTAX_H

#include "base/status.h"

enum { MAX_TEXT_LENGTH = 65536, MAX_NESTING = 16 };

/* A piece of a longer text, with no blanks at either end. */
typedef struct slice {
    const char *start;
    size_t length;
} slice;

/* For "%.*s" in a message. */
#define SHOW(piece) (int)((piece).length < 80 ? (piece).length : 80), (piece).start

slice slice_of(const char *text);
slice slice_between(const char *start, const char *end);

/* Compares without regard to ASCII case. */
bool slice_is(slice piece, const char *word);

/* Refuses text that is too long, too deeply nested, or whose brackets do not pair. */
ci_status syntax_check(const char *text);

/* Takes the next piece from `rest`, up to one of `separators` outside brackets. False at the end.
 */
bool slice_next(slice *rest, const char *separators, slice *piece);

/* Splits `name(arguments)`. With no arguments, slice_next finds none. */
ci_status syntax_step(slice step, slice *name, slice *arguments);

/* Splits `name=value`, and takes any quotes off the value. */
ci_status syntax_argument(slice argument, slice *name, slice *value);

#endif
