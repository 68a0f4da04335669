/* Turning a classifier's margins into scores. */
#ifndef CIMBAL_CLASSIFIERS_MARGINS_H
#define CIMBAL_CLASSIFIERS_MARGINS_H

#include <stddef.h>

/* Replaces each row of count x classes margins by its softmax. With margins of 0 and m, that is
 * the logistic function of m. A class whose margin is -infinity or NaN scores 0. */
void margins_to_scores(double *margins, size_t count, size_t classes);

#endif
