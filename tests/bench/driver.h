/* What the benchmark drivers share. They use the public API alone, and exit at the first error. */
#ifndef CIMBAL_BENCH_DRIVER_H
#define CIMBAL_BENCH_DRIVER_H

#include <cimbal/cimbal.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline void must(ci_status status) {
    if (status == CI_OK)
        return;
    fprintf(stderr, "%s\n", ci_error());
    exit(EXIT_FAILURE);
}

static inline void *must_allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) {
        perror("calloc");
        exit(EXIT_FAILURE);
    }
    return memory;
}

static inline double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
