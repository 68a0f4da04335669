#include "numeric/trees/sample.h"

#include <math.h>

/* Folds real weights into the tallies of one class, scaled by a power of two to sum to under 2^30.
 * Returns the weight of one unit. */
static double weigh_tallies(const uint32_t *rows, uint32_t *tallies, size_t count,
                            const float *weights) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += (double)weights[rows[i]] * tallies[i];
    int exponent;
    (void)frexp(total, &exponent);
    double scale = ldexp(1, 30 - exponent);
    for (size_t i = 0; i < count; i++) {
        int32_t units = (int32_t)(scale * weights[rows[i]] * (int32_t)tallies[i]);
        tallies[i] = units > 1 ? (uint32_t)units : 1;
    }
    return 1 / scale;
}

/* Lists the members that have copies, and returns how many those are. */
static size_t list_class(const uint32_t *members, const uint32_t *copies, size_t size,
                         uint32_t *restrict rows, uint32_t *restrict tallies) {
    if (!copies) {
        for (size_t i = 0; i < size; i++) {
            rows[i] = members[i];
            tallies[i] = 1;
        }
        return size;
    }
    size_t count = 0;
    for (size_t i = 0; i < size; i++) {
        rows[count] = members[i];
        tallies[count] = copies[i];
        count += copies[i] != 0;
    }
    return count;
}

size_t tally_sample(const ci_rows *data, const tree_sample *sample, uint32_t *rows,
                    uint32_t *tallies, double *factors) {
    const uint32_t *copies = sample->copies;
    size_t count = 0;
    double weight = 0;
    for (size_t c = 0; c < data->classes; c++) {
        size_t first = count, size = data->class_count[c];
        count += list_class(data->members[c], copies, size, rows + first, tallies + first);
        copies = copies ? copies + size : NULL;
        double factor = sample->class_weights ? sample->class_weights[c] : 1;
        if (sample->row_weights)
            factor *=
                weigh_tallies(rows + first, tallies + first, count - first, sample->row_weights);
        uint32_t total = sum_tallies(tallies + first, count - first);
        factors[c] = sample->balance && total ? 1.0 / total : factor;
        weight += factors[c] * total;
    }
    /* Gains are fourth powers of weights in single precision, so bring the total near 2^20. */
    int exponent;
    (void)frexp(weight, &exponent);
    for (size_t c = 0; c < data->classes; c++)
        factors[c] = ldexp(factors[c], 20 - exponent);
    return count;
}
