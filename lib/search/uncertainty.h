/* How far luck can move a score on the held-out rows. */
#ifndef CIMBAL_SEARCH_UNCERTAINTY_H
#define CIMBAL_SEARCH_UNCERTAINTY_H

#include "search/result.h"

ci_status standard_error(finale *end, predictions resampled, double *error);
estimate with_interval(const ci_search *search, double score, double error);
ci_status score_by_chance(finale *end, predictions shuffled, double *chance);
double doubt_of(double gain, double room, double error);

#endif
