/* Making a model's decision out of pipelines' held-out logits, with no further fitting. */
#ifndef CIMBAL_SEARCH_BLEND_H
#define CIMBAL_SEARCH_BLEND_H

#include "model/model.h"
#include "numeric/calibration.h"
#include "search/plan.h"

/* A pipeline that has been cross-validated. */
typedef struct candidate {
    const step *steps;
    const float *logits;
    double loss;
    expense spent;
} candidate;

static inline const entry *candidate_family(const candidate *of) {
    return pipeline_find(of->steps, CI_CLASSIFIER)->entry;
}

/* The held-out rows that a choice may look at. */
typedef struct panel {
    const plan *plan;
    const objective *objective;
    size_t rows;           /* the first so many */
    const double *weights; /* zero hides a row */
    targets smooth;        /* weighted as the objective weighs the classes */
} panel;

ci_status panel_init(arena *memory, const plan *folds, const objective *wanted, size_t rows,
                     const double *weights, panel *made);

typedef struct blend {
    size_t count;
    const candidate *members[MAX_MEMBERS];
    double weights[MAX_MEMBERS];
    decision decision;
    double loss; /* the smooth loss; 0 if it is not tuned */
} blend;

/* Given the members, gives each an equal say, then calibrates and tunes the decision. */
ci_status blend_fit(arena *memory, const panel *seen, blend *mix);

/* Predicts the first `rows` held-out rows. */
ci_status blend_predict(arena *memory, const plan *folds, const blend *mix, size_t rows,
                        predictions *made);

/* The objective on the panel's rows. Under the published protocol it is the mean over folds. */
ci_status panel_score(const panel *seen, predictions made, bool per_fold, double *score);
ci_status blend_score(const panel *seen, const blend *mix, bool per_fold, double *score);

/* Chooses up to `most` members, from the best down, and fits the blend. */
ci_status blend_choose(arena *memory, const panel *seen, const candidate *candidates, size_t count,
                       size_t most, blend *mix);

/* Sets the threshold or the factors. `pooled` holds the members' weighted logits, and `smooth` and
 * `natural` are their calibrations under the panel's weights and under the rows' own. */
ci_status tune_decision(const panel *seen, const float *pooled, const double *smooth,
                        const double *natural, blend *mix);

#endif
