/* The state of one search. */
#ifndef CIMBAL_SEARCH_SEARCH_H
#define CIMBAL_SEARCH_SEARCH_H

#include "search/blend.h"
#include "search/space.h"
#include "search/trial.h"

enum { LEADERS = 8, MOST_PROMOTED = 12 };

/* A place in the order of trials. A trial may be told before it is asked for. */
typedef struct seat {
    ci_trial *told;
    double *point;      /* from when it is asked for until the optimizer has heard of it */
    uint64_t text_hash; /* of the pipeline that was asked for */
} seat;

/* A pipeline that is tried before the optimizer's. */
typedef struct opener {
    const char *text;
    double *point;
} opener;

struct ci_search {
    arena memory;
    ci_cash *cash;
    workshop shop;
    objective objective;
    parser parser;
    arena plan_memory; /* also holds the notes, and counts against the `memory` option */
    plan plan;
    panel panel; /* all held-out rows */
    notes notes;
    uint64_t digest;

    /* How far the budget goes. */
    size_t budget;       /* in trials */
    uint64_t work_limit; /* on one split of one trial */
    double share;        /* of a large table, what trials keep of each class at most; else 1 */
    size_t rung_count, rung_splits[MAX_RUNGS];
    size_t complete;         /* trials */
    double complete_seconds; /* that they took together */
    _Atomic double stop_at;  /* when trials must end, to leave time for finishing; 0 for never */

    space space;
    proposer proposer;
    opener *openers;
    size_t opener_count, opener_capacity, opened;
    arena draft_memory;
    step *draft; /* the pipeline that was last identified */

    seat *seats;
    size_t seat_count, seat_capacity;
    size_t asked, told, heard; /* `heard` trials are in the optimizer's history */
    size_t with_logits;
    const ci_trial *leaders[LEADERS]; /* the best complete trials that have been heard */
    size_t leader_count;
    bool exhausted;
};

/* Everything but the space, which one given pipeline does not need. */
ci_status search_open(ci_cash *cash, const ci_dataset *data, ci_search **search);

/* budget.c */
void budget_init(ci_search *search);
void budget_update(ci_search *search, const ci_trial *told);
double budget_spent(const ci_search *search);

/* The part of the rows that is left if no class may have more than `share` of them. */
double rows_kept(const labels *table, double share);

/* How long choosing, preparing all rows and estimating are expected to take. */
double closing_seconds(const ci_search *search);

/* How long a pipeline is expected to take on all rows, on one thread. */
double final_fit_seconds(const ci_search *search, expense spent);

/* How long the search is expected to wait for that fit; and for cross-validation too. */
double waiting_seconds(const ci_search *search, expense spent);
double seconds_to_promote(const ci_search *search, expense spent);

/* The pipeline behind a sampler that keeps `share`, which does nothing where that covers every row.
 */
ci_status steps_on_sample(const ci_search *search, arena *memory, const step *steps, double share,
                          step **sampled);

/* openers.c */
ci_status openers_init(ci_search *search);

/* evaluate.c */
validation validation_for(const ci_search *search, const step *steps);

/* Cross-validates a pipeline in full, into `memory`. */
ci_status candidate_evaluate(const ci_search *search, arena *memory, validation job,
                             candidate *made);

/* Whether a status is one pipeline's failure, and not a reason to stop the search. */
bool is_pipeline_failure(const runtime *run, ci_status status);

/* Whether optional work that ended so may simply be left out. */
static inline bool may_do_without(const runtime *run, ci_status status) {
    return status == CI_STOPPED || is_pipeline_failure(run, status);
}

static inline parser search_parser(const ci_search *search, arena *memory) {
    return (parser){memory, search->parser.registry, search->parser.defaults};
}

static inline const settings *search_settings(const ci_search *search) {
    return &search->cash->settings;
}

static inline bool scores_per_fold(const ci_search *search) {
    return search_settings(search)->preset->published;
}

#endif
