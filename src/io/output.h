/* Output files that appear whole or not at all. One is open at a time. */
#ifndef CIMBAL_IO_OUTPUT_H
#define CIMBAL_IO_OUTPUT_H

#include "io/messages.h"

typedef struct output {
    FILE *file;
    const char *name; /* for messages */
    char *target;     /* what the draft will replace, or NULL where there is no draft */
} output;

/* Whether `path` could be written, so that a long job does not fail at its end. */
outcome output_check(const char *path);

/* NULL or "-" is standard output. */
outcome output_open(output *out, const char *path);

/* Hands what is buffered to the system, and reports any write that has failed. */
outcome output_flush(FILE *file, const char *name);

/* Puts the file in place if `so_far` is DONE, and otherwise drops it. */
outcome output_close(output *out, outcome so_far);

/* Removes the open draft. Safe in a signal handler. */
void output_drop_draft(void);

/* Whether two paths name one regular file, which need not exist yet. */
bool same_file(const char *first, const char *second);

#endif
