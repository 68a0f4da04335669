/* Keeps workers supplied with trials. It knows nothing of MPI, so it can also be simulated. */
#ifndef CIMBAL_MPI_SCHEDULER_H
#define CIMBAL_MPI_SCHEDULER_H

#include "io/messages.h"

/* Workers that each evaluate one trial at a time. */
typedef struct workforce {
    size_t count;
    void *context;
    outcome (*send)(void *context, size_t worker, const ci_trial *trial);

    /* Waits for any busy worker, which is idle again whatever the outcome. The trial is the
     * caller's, and is still pending if the worker was told to stop. */
    outcome (*receive)(void *context, size_t *worker, ci_trial **trial);
} workforce;

/* Does what ci_search_run does. Every worker is idle when it returns. */
outcome schedule(ci_search *search, const workforce *workers);

#endif
