/* Minimising f(x) + sum_j l1_j |x_j| for a differentiable f, by quasi-Newton or Newton steps. The
 * two may take turns on one descent. */
#ifndef CIMBAL_NUMERIC_DESCENT_H
#define CIMBAL_NUMERIC_DESCENT_H

#include <cimbal/plugin.h>

typedef struct objective {
    size_t size;
    const double *l1; /* NULL where there is no such term */
    ci_status (*evaluate)(ci_call *call, void *context, const double *point, double *value,
                          double *gradient);

    /* For Newton steps: f's size x size second derivatives at the point last evaluated. */
    ci_status (*hessian)(ci_call *call, void *context, double *matrix);
    void *context;
} objective;

typedef struct descent {
    objective goal;
    double *point;
    double value;     /* the l1 term included */
    double *gradient; /* of f */
    double *slope;    /* the shortest subgradient of the whole */
    double steepest;  /* the largest magnitude in `slope` */
    double enough;    /* the descent has converged once `steepest` is down to this */
    size_t steps;
    bool stalled; /* the last line search found nothing lower */

    double *direction, *trial, *trial_gradient;
} descent;

/* Starts at `point`, which the steps then move. `tolerance` is relative to the first slope. */
ci_status descent_start(ci_call *call, const objective *goal, double *point, double tolerance,
                        descent *at);

/* Gives the descent's scratch memory back early. */
static inline void descent_end(ci_call *call, descent *at) { ci_release(call, at->gradient); }

static inline bool descent_goes_on(const descent *at, size_t max_steps) {
    return at->steepest > at->enough && !at->stalled && at->steps < max_steps;
}

/* Moves along `direction`, by the first of ever shorter steps that lowers the value enough. With
 * `keep_signs`, a coordinate that has an l1 term stops at zero. */
ci_status descent_step(ci_call *call, descent *at, bool keep_signs);

/* Each steps until the descent converges, stalls, or has taken `max_steps` in all. */
ci_status quasi_newton_descend(ci_call *call, descent *at, size_t max_steps);
ci_status newton_descend(ci_call *call, descent *at, size_t max_steps);

/* The shortest of g + l1 * s, for s a subgradient of |x|. */
static inline double shortest_slope(double gradient, double x, double l1) {
    if (x > 0 || (x == 0 && gradient < -l1))
        return gradient + l1;
    return x < 0 || gradient > l1 ? gradient - l1 : 0;
}

#endif
