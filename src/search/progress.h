/* A progress bar, drawn only where standard error is a terminal. */
#ifndef CIMBAL_SEARCH_PROGRESS_H
#define CIMBAL_SEARCH_PROGRESS_H

#include <cimbal/cimbal.h>

typedef struct progress {
    bool visible;
    size_t trials;
    double best;
    double started, drawn; /* times */
    double first_done;     /* the share that was done already at the first drawing */
} progress;

void progress_begin(progress *bar);
void progress_add(progress *bar, const ci_trial *trial);
void progress_draw(progress *bar, double done);

#endif
