/* The public handle on a set of predictions and their metrics. */
#include "data/metrics.h"

#include <math.h>

struct ci_scores {
    arena memory;
    predictions rows;
    double *confusion;              /* classes x classes */
    double (*values)[METRIC_COUNT]; /* per class, then overall */
};

static ci_status fill(ci_scores *scores, const predictions *from) {
    arena *memory = &scores->memory;
    size_t classes = from->classes;
    predictions *own = &scores->rows;
    *own = *from;
    own->truth = arena_copy(memory, from->truth, from->rows, sizeof(int));
    own->weights = arena_copy(memory, from->weights, from->rows, sizeof(double));
    own->probabilities =
        arena_copy(memory, from->probabilities, from->rows, classes * sizeof(double));
    own->predicted = NULL;
    scores->confusion = arena_zeroed(memory, classes, classes * sizeof(double));
    scores->values = arena_zeroed(memory, classes + 1, sizeof *scores->values);
    if (!own->truth || !own->weights || !own->probabilities || !scores->confusion ||
        !scores->values)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < from->rows; i++)
        scores->confusion[(size_t)from->truth[i] * classes + (size_t)from->predicted[i]] +=
            from->weights[i];
    for (size_t c = 0; c <= classes; c++) {
        predictions focused = *from;
        focused.focus = c < classes ? c : from->focus;
        for (size_t m = 0; m < METRIC_COUNT; m++) {
            if (c == classes && from->focus != EVERY_CLASS)
                scores->values[c][m] = scores->values[from->focus][m];
            else
                CI_TRY(metric_of((metric_kind)m, &focused, &scores->values[c][m]));
        }
    }
    return CI_OK;
}

ci_status scores_new(const predictions *made, ci_scores **scores) {
    ci_scores *filled = arena_owner(sizeof *filled);
    ci_status status = filled ? fill(filled, made) : CI_ERROR_MEMORY;
    if (status == CI_OK)
        *scores = filled;
    else
        ci_scores_free(filled);
    return status;
}

static double look_up(const ci_scores *scores, size_t row, const char *name) {
    metric_kind which = name ? metric_named(name) : METRIC_COUNT;
    return which < METRIC_COUNT ? scores->values[row][which] : NAN;
}

double ci_scores_metric(const ci_scores *scores, const char *name) {
    return scores ? look_up(scores, scores->rows.classes, name) : NAN;
}

double ci_scores_class_metric(const ci_scores *scores, size_t index, const char *name) {
    return scores && index < scores->rows.classes ? look_up(scores, index, name) : NAN;
}

double ci_scores_confusion(const ci_scores *scores, size_t truth, size_t predicted) {
    size_t classes = scores ? scores->rows.classes : 0;
    return truth < classes && predicted < classes ? scores->confusion[truth * classes + predicted]
                                                  : NAN;
}

size_t ci_scores_rows(const ci_scores *scores) { return scores ? scores->rows.rows : 0; }
const int *ci_scores_truth(const ci_scores *scores) { return scores ? scores->rows.truth : NULL; }

const double *ci_scores_probabilities(const ci_scores *scores) {
    return scores ? scores->rows.probabilities : NULL;
}

const double *ci_scores_weights(const ci_scores *scores) {
    return scores ? scores->rows.weights : NULL;
}

void ci_scores_free(ci_scores *scores) {
    if (scores)
        arena_free(&scores->memory);
}
