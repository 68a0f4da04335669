/* A starting point for SMO under the linear kernel. */
#ifndef CIMBAL_NUMERIC_SMO_START_H
#define CIMBAL_NUMERIC_SMO_START_H

#include "numeric/smo_gradient.h"

/* Where the rows far outnumber the columns, sets feasible multipliers near the optimum and brings
 * the gradient up to date. Otherwise leaves them at zero. */
ci_status smo_warm_start(ci_call *call, dual_gradient *gradient, double *multipliers);

#endif
