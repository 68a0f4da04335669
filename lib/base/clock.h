/* Only a time budget, and the durations that trials report, read the clock. */
#ifndef CIMBAL_BASE_CLOCK_H
#define CIMBAL_BASE_CLOCK_H

#include <time.h>

static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
