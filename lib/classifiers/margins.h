/* From a classifier's margins to its scores. */
#ifndef CIMBAL_CLASSIFIERS_MARGINS_H
#define CIMBAL_CLASSIFIERS_MARGINS_H

#include "base/cpu.h"

#include <stddef.h>

typedef struct margin_routines {
    /* For each of `count` rows, writes its product with the coefficients, of which the intercept is
     * the last, to every `stride`th place of `margins`. */
    void (*linear)(const double *coefficients, const float *x, size_t count, size_t columns,
                   double *margins, size_t stride);
    void (*to_scores)(double *margins, size_t count, size_t classes);
} margin_routines;

SIMD_DECLARE(margin_routines, margin_code);

/* Replaces each row of count x classes margins by its softmax. With margins of 0 and m, that is
 * the logistic function of m. A class whose margin is -infinity or NaN scores 0. */
static inline void margins_to_scores(double *margins, size_t count, size_t classes) {
    SIMD_PICK(margin_code)->to_scores(margins, count, classes);
}

#endif
