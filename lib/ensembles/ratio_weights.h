/* The sampling ratios of a multi-ratio ensemble, and the weights that combine them (Komamizu, DEXA
 * 2021). Every function that writes weights makes them sum to one. */
#ifndef CIMBAL_ENSEMBLES_RATIO_WEIGHTS_H
#define CIMBAL_ENSEMBLES_RATIO_WEIGHTS_H

#include <cimbal/plugin.h>

/* Writes `below` ratios evenly spaced between 0 and 1, then 1, then `above` evenly spaced between 1
 * and `highest`, unless that is 1 too. Returns their count. */
size_t enumerate_ratios(size_t below, size_t above, double highest, double *ratios);

/* How the ensemble of each ratio scored rows that none of them was fitted on. */
typedef struct validation {
    size_t ratio_count, rows, classes;
    const double *ratios;
    const double *scores; /* ratio_count x rows x classes */
    const int *truth;
    const double *row_weights;
} validation;

void uniform_weights(size_t count, double *weights);

/* Proportional to exp(-(r - centre)^2 / (2 width^2)). */
void gauss_weights(const double *ratios, size_t count, double centre, double width,
                   double *weights);

/* The Gaussian weights, of a grid of centres and widths, whose mean score has the best G-mean. */
ci_status search_gauss_weights(ci_call *call, const validation *held, double *weights);

/* Proportional to the sum of T^-k over the rows that a ratio gets right, where T is how many ratios
 * get that row right. Uniform if no row is right. */
void asset_weights(const validation *held, double k, double *weights);

#endif
