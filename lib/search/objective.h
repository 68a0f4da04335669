/* What a search is for: a metric, misclassification costs, a least precision, or the host's own. */
#ifndef CIMBAL_SEARCH_OBJECTIVE_H
#define CIMBAL_SEARCH_OBJECTIVE_H

#include "data/metrics.h"

typedef enum goal { GOAL_METRIC, GOAL_COST, GOAL_PRECISION, GOAL_CUSTOM } goal;

typedef struct objective {
    goal goal;
    metric_kind metric;
    double cost_fp, cost_fn, min_precision;
    ci_metric_fn custom;
    void *context;
    bool tuned; /* whether scores are calibrated and the threshold is tuned */
} objective;

const char *objective_name(const objective *of);

/* Higher is better. */
ci_status objective_score(const objective *of, const predictions *made, double *score);

/* What a threshold is chosen by. Some metrics have no best threshold, and borrow another's. */
double objective_of_cut(const objective *of, confusion cut);

/* How far it treats the classes as equally large: 1 for G-mean, and 0 for precision. */
double objective_balance(const objective *of);

/* Whether trials are ranked by the log loss of their calibrated scores, and not by the score. */
static inline bool objective_is_smooth(const objective *of) {
    return of->tuned && of->goal != GOAL_CUSTOM;
}

#endif
