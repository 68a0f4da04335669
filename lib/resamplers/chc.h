/* CHC, a genetic search over subsets. Parents mate only if they differ enough, children swap half
 * of the genes that differ, and the best of both generations survive. There is no mutation: once
 * the population has converged, it restarts around its best member. */
#ifndef CIMBAL_RESAMPLERS_CHC_H
#define CIMBAL_RESAMPLERS_CHC_H

#include <cimbal/plugin.h>

enum { WORD_BITS = 64 };

static inline bool has_bit(const uint64_t *set, size_t bit) {
    return set[bit / WORD_BITS] >> bit % WORD_BITS & 1;
}

static inline void flip_bit(uint64_t *set, size_t bit) {
    set[bit / WORD_BITS] ^= (uint64_t)1 << bit % WORD_BITS;
}

typedef struct chc_problem {
    size_t genes;
    double density; /* the chance that a random gene is set */
    size_t population, evaluations;
    size_t windows; /* generations take turns to be scored on these parts of the data */
    uint64_t cost;  /* the work of one evaluation */

    /* Higher is better. The data is windows `first` to `end`, less one. */
    double (*fitness)(void *context, const uint64_t *subset, size_t first, size_t end);
    void *context;
} chc_problem;

/* Points at the fittest subset, in scratch memory. */
ci_status chc_search(ci_call *call, const chc_problem *problem, const uint64_t **best);

#endif
