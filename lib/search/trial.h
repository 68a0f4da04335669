/* One pipeline's turn in a search. It carries all that evaluating it needs, so it can travel. */
#ifndef CIMBAL_SEARCH_TRIAL_H
#define CIMBAL_SEARCH_TRIAL_H

#include "search/plan.h"

enum { MAX_RUNGS = 2 };

/* A point part of the way through the splits, where a hopeless trial stops. */
typedef struct rung {
    double cutoff; /* on the loss so far; infinite for none */
    double shift;  /* makes that loss comparable with complete trials' */
    double loss;
} rung;

struct ci_trial {
    arena memory;
    uint64_t digest; /* of its search */
    size_t number;
    bool proposed; /* by the search, and not by the host */
    const char *pipeline;
    const char *components[CI_CLASSIFIER]; /* by role, from 1 */
    uint64_t limit;                        /* on the work of one split; 0 for none */
    rung rungs[MAX_RUNGS];

    ci_trial_state state;
    double score, loss, seconds;
    expense spent;
    ci_status failure;
    const char *error;
    size_t logit_count;
    float *logits;
};

/* A pending trial of the average of `count` pipelines. */
ci_status trial_new(step *const *parts, size_t count, uint64_t digest, ci_trial **made);
ci_status trial_copy(const ci_trial *from, bool with_logits, ci_trial **made);
void trial_drop_logits(ci_trial *trial);

/* By loss, and then by number. */
static inline bool trial_beats(const ci_trial *a, const ci_trial *b) {
    return a->loss < b->loss || (a->loss == b->loss && a->number < b->number);
}

#endif
