#include "classifiers/margins.h"

#include <float.h>
#include <math.h>

void margins_to_scores(double *margins, size_t count, size_t classes) {
    for (size_t i = 0; i < count; i++, margins += classes) {
        double top = -DBL_MAX, sum = 0;
        for (size_t c = 0; c < classes; c++) {
            margins[c] = margins[c] > -DBL_MAX ? margins[c] : -DBL_MAX;
            top = margins[c] > top ? margins[c] : top;
        }
        for (size_t c = 0; c < classes; c++)
            sum += margins[c] = margins[c] == top ? 1 : exp(margins[c] - top);
        for (size_t c = 0; c < classes; c++)
            margins[c] /= sum;
    }
}
