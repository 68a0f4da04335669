/* Small tables as text, for the tests of the readers. */
#ifndef CIMBAL_TESTS_TABLES_H
#define CIMBAL_TESTS_TABLES_H

#include "support/suite.h"

/* Fails the test unless the text reads. */
ci_dataset *parse_table(const char *text, const char *options);

/* A dataset as its names and then its rows, each after a slash: "a,b|y/1.5,red|no".
 * A missing value is "?". The text lasts until the next call. */
const char *describe_table(const ci_dataset *data);

bool has_note(const ci_dataset *data, const char *words);

/* A way of writing a table, and what it must read as. */
typedef struct reading_case {
    const char *text, *options;
    const char *expected; /* by describe_table; for a refusal, part of its message */
    const char *note;     /* part of a note, or NULL */
} reading_case;

void assert_reads_as(const reading_case *example);
void assert_refused(const reading_case *example, ci_status status);

#endif
