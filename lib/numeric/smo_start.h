/* A starting point for SMO under the linear kernel. */
#ifndef CIMBAL_NUMERIC_SMO_START_H
#define CIMBAL_NUMERIC_SMO_START_H

#include "numeric/smo_gradient.h"

/* How many steps SMO should try alone before the start is worth its cost. SIZE_MAX for never. */
size_t smo_steps_before_warm_start(const dual_problem *dual);

/* Replaces the multipliers by feasible ones near the optimum, and brings the gradient up to date.
 */
ci_status smo_warm_start(ci_call *call, dual_gradient *gradient, double *multipliers);

#endif
