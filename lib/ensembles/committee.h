/* Fitted pipelines whose scores are averaged: the model of every ensemble that takes any member. */
#ifndef CIMBAL_ENSEMBLES_COMMITTEE_H
#define CIMBAL_ENSEMBLES_COMMITTEE_H

#include <cimbal/plugin.h>

typedef struct committee {
    size_t count;
    const ci_fitted **members;
    double *shares; /* they sum to one */
} committee;

/* Makes room for `count` members with equal shares, in kept memory. */
ci_status committee_init(ci_call *call, size_t count, committee *made);

/* A component's predict and store, for a state that begins with a committee. */
ci_status committee_predict(ci_call *call, const void *state, const float *x, size_t count,
                            double *scores);
ci_status committee_store(ci_call *call, void *state);

#endif
