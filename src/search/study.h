/* A SQLite file that holds a search's finished trials. docs/long-searches.md gives the schema. */
#ifndef CIMBAL_SEARCH_STUDY_H
#define CIMBAL_SEARCH_STUDY_H

#include "io/messages.h"

typedef struct study study;

typedef struct study_identity {
    uint64_t digest;            /* decides whether a search may continue the study */
    const char *data, *command; /* explain a refusal */
} study_identity;

/* Opens or makes a study, as its only writer. A refusal leaves the file as it was. Close the study
 * whatever the outcome. */
outcome study_open(const char *path, const study_identity *identity, study **opened);
void study_close(study *file);

/* Visits the trials in the order of their numbers. */
outcome study_read(study *file, outcome (*visit)(void *, const ci_trial *), void *context);

/* Once this returns, the trial survives the end of the process, however that comes. */
outcome study_add(study *file, const ci_trial *trial);

#endif
