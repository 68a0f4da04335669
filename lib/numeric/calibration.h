/* Platt scaling for any number of classes (Platt, 1999): a slope a > 0 and offsets b such that
 *
 *     p_k = exp(a z_k + b_k) / sum_j exp(a z_j + b_j),   z_0 = b_0 = 0
 *
 * has the least weighted log loss. Targets are held just short of certainty, so that the slope
 * stays finite where the logits z separate the classes. */
#ifndef CIMBAL_NUMERIC_CALIBRATION_H
#define CIMBAL_NUMERIC_CALIBRATION_H

#include "base/arena.h"

typedef struct targets {
    size_t rows, classes;
    const int *y;
    double *weights; /* per row; they sum to one, and a row of weight zero takes no part */
    double *scales;  /* per class: what its rows' own weights were multiplied by */
    double *shares;  /* per class: its total weight */
    double *doubts;  /* per class: how far its target is from 1 */
    double rarest;   /* how many distinct rows the smallest class has */
} targets;

/* A `balance` of 0 keeps the classes' shares, and 1 makes them equal. Each row is there `repeats`
 * times. */
ci_status targets_init(arena *memory, const int *y, const double *weights, size_t rows,
                       size_t classes, size_t repeats, double balance, targets *made);

/* `logits` holds classes - 1 values per row. Writes the slope to fit[0], and b_k to fit[k]. */
ci_status calibrate(const targets *aim, const float *logits, double *fit, double *loss);

/* Writes a z + b for each of the targets' rows. */
void calibration_apply(const targets *aim, const float *logits, const double *fit, float *scaled);

/* The log loss of the logits (sum + extra) / count, as they are. */
double loss_of_mean(const targets *aim, const float *sum, const float *extra, size_t count);

#endif
