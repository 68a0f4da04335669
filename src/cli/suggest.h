/* Finds what a misspelt name was meant to be. */
#ifndef CIMBAL_CLI_SUGGEST_H
#define CIMBAL_CLI_SUGGEST_H

#include <stddef.h>

/* Set `typed` and zero the rest. `best` stays NULL while no name is close. */
typedef struct suggestion {
    const char *typed, *best;
    size_t distance;
} suggestion;

void suggest_consider(suggestion *guess, const char *name);

#endif
