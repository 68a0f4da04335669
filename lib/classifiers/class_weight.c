/* A class of total weight W_c gets a factor proportional to W_c^-1 (balanced) or W_c^-1/2 (sqrt),
 * scaled to keep the total weight of the rows. */
#include "classifiers/class_weight.h"

#include <math.h>

float *class_weighted(ci_call *call, const ci_rows *rows) {
    float *weights = ci_scratch_unset(call, rows->count, sizeof *weights);
    double *factor = ci_scratch(call, rows->classes, sizeof *factor);
    if (!weights || !factor)
        return NULL;
    for (size_t i = 0; i < rows->count; i++) {
        weights[i] = rows->weights ? rows->weights[i] : 1;
        factor[rows->y[i]] += weights[i];
    }
    if (ci_is(call, "class_weight", "none"))
        return weights;

    bool half_way = ci_is(call, "class_weight", "sqrt");
    double before = 0, after = 0;
    for (size_t c = 0; c < rows->classes; c++) {
        double total = factor[c];
        factor[c] = total > 0 ? 1 / (half_way ? sqrt(total) : total) : 0;
        before += total;
        after += total * factor[c];
    }
    for (size_t i = 0; i < rows->count; i++)
        weights[i] = (float)(weights[i] * factor[rows->y[i]] * before / after);
    return weights;
}
