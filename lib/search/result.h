/* What a search hands back, and the steps that make it. */
#ifndef CIMBAL_SEARCH_RESULT_H
#define CIMBAL_SEARCH_RESULT_H

#include "search/search.h"

typedef struct estimate {
    double score, low, high;
} estimate;

struct ci_result {
    arena memory;
    ci_model *model;
    const char *metric;
    estimate estimate;
    double cv_score, baseline;
    const char *baseline_pipeline;
    ci_ending ending;
    ci_trial **trials;
    const ci_trial **leaders;
    size_t trial_count, leader_count;
    ci_scores *scores;
    double *importance;
    notes notes;
};

/* The end of a search. */
typedef struct finale {
    const ci_search *search;
    runtime run; /* sits out a first request to cancel */
    arena scratch;
    candidate *candidates;
    size_t count;
    size_t most; /* members to choose; 0 where the candidates are the members */
    blend blend;
    ci_result *result;
} finale;

/* shortlist.c: the complete trials that a model may be made of, from the best down. */
ci_status shortlist(finale *end);

/* promote.c: adds the most promising candidates again, trained on more of a large table. */
ci_status promote(finale *end);

/* refit.c: fits the blend's members on all rows. Those that cannot be fitted leave the blend. */
ci_status refit(finale *end);

/* estimate.c and importance.c */
ci_status estimate_unseen(finale *end, const predictions *held_out);
ci_status measure_importance(finale *end);

/* Seconds until the deadline; infinite without one. */
double time_left(const finale *end);

/* ci_cash_fit for a host that wants only the model. */
ci_status fit_tuned_model(ci_cash *cash, const ci_dataset *data, const char *pipeline,
                          ci_model **model);

#endif
