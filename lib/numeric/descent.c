#include "numeric/descent.h"

#include <math.h>
#include <string.h>

static ci_status evaluate(ci_call *call, const objective *goal, const double *point, double *value,
                          double *gradient) {
    CI_TRY(goal->evaluate(call, goal->context, point, value, gradient));
    for (size_t j = 0; goal->l1 && j < goal->size; j++)
        *value += goal->l1[j] * fabs(point[j]);
    return CI_OK;
}

static void find_slope(descent *at) {
    const double *l1 = at->goal.l1;
    double steepest = 0;
    for (size_t j = 0; j < at->goal.size; j++) {
        at->slope[j] = l1 ? shortest_slope(at->gradient[j], at->point[j], l1[j]) : at->gradient[j];
        steepest = fabs(at->slope[j]) > steepest ? fabs(at->slope[j]) : steepest;
    }
    at->steepest = steepest;
}

ci_status descent_start(ci_call *call, const objective *goal, double *point, double tolerance,
                        descent *at) {
    size_t size = goal->size;
    double *vectors = ci_scratch_unset(call, size, 5 * sizeof *vectors);
    if (!vectors)
        return CI_ERROR_MEMORY;
    *at = (descent){.goal = *goal,
                    .point = point,
                    .gradient = vectors,
                    .slope = vectors + size,
                    .direction = vectors + 2 * size,
                    .trial = vectors + 3 * size,
                    .trial_gradient = vectors + 4 * size};
    CI_TRY(evaluate(call, goal, point, &at->value, at->gradient));
    find_slope(at);
    at->enough = tolerance * at->steepest;
    return CI_OK;
}

/* Returns the change in value that the slope predicts. */
static double place_trial(descent *at, double length, bool keep_signs) {
    const double *l1 = keep_signs ? at->goal.l1 : NULL;
    double predicted = 0;
    for (size_t j = 0; j < at->goal.size; j++) {
        double moved = at->point[j] + length * at->direction[j];
        at->trial[j] = l1 && l1[j] > 0 && moved * at->point[j] < 0 ? 0 : moved;
        predicted += at->slope[j] * (at->trial[j] - at->point[j]);
    }
    return predicted;
}

/* Armijo's rule. Each shorter step aims at the bottom of a parabola through what is known. */
ci_status descent_step(ci_call *call, descent *at, bool keep_signs) {
    enum { MAX_TRIALS = 30 };
    const double sufficient = 1e-4, rounding = 1e-15 * fabs(at->value);
    double length = 1;
    for (size_t trials = 0; trials < MAX_TRIALS; trials++) {
        double predicted = place_trial(at, length, keep_signs), value;
        if (!(predicted < -rounding))
            break;
        CI_TRY(evaluate(call, &at->goal, at->trial, &value, at->trial_gradient));
        if (value <= at->value + sufficient * predicted) {
            memcpy(at->point, at->trial, at->goal.size * sizeof(double));
            memcpy(at->gradient, at->trial_gradient, at->goal.size * sizeof(double));
            at->value = value;
            at->steps++;
            find_slope(at);
            return CI_OK;
        }
        length *= fmin(0.5, fmax(0.1, predicted / (2 * (predicted - (value - at->value)))));
    }
    at->stalled = true;
    return CI_OK;
}
