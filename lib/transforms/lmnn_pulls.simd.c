#include "transforms/lmnn_pulls.h"

#include "numeric/vector_math.h"

static inline double distance(const lmnn_loss *loss, size_t i, size_t j) {
    const double *a = matrix_row(loss->mapped, i), *b = matrix_row(loss->mapped, j);
    size_t columns = loss->mapped.columns, k = 0;
    partial_sums sums = {0};
    while (k + SUM_PARTS <= columns) {
        for (size_t v = 0; v < SUM_VECTORS; v++, k += DOUBLE_LANES) {
            doubles apart = load_doubles(a + k) - load_doubles(b + k);
            sums.vectors[v] += apart * apart;
        }
    }
    double rest = 0;
    for (; k < columns; k++)
        rest += (a[k] - b[k]) * (a[k] - b[k]);
    return total_of(sums) + rest;
}

static inline void pull(const lmnn_loss *loss, size_t i, size_t j, double strength) {
    const double *a = matrix_row(loss->mapped, i), *b = matrix_row(loss->mapped, j);
    double *restrict on_a = matrix_row(loss->pulls, i), *restrict on_b = matrix_row(loss->pulls, j);
    for (size_t k = 0; k < loss->mapped.columns; k++) {
        double force = strength * (a[k] - b[k]);
        on_a[k] += force;
        on_b[k] -= force;
    }
}

static double add_row(const lmnn_loss *loss, size_t i) {
    const uint32_t *targets = loss->targets.rows + i * loss->targets.stride;
    const uint32_t *impostors = loss->impostors.rows + i * loss->impostors.stride;
    size_t target_count = loss->targets.counts[i], invaded[MAX_TARGETS];
    double perimeters[MAX_TARGETS], widest = 0, spread = 0, invasion = 0;
    for (size_t t = 0; t < target_count; t++) {
        double apart = distance(loss, i, targets[t]);
        spread += apart;
        perimeters[t] = apart + 1;
        widest = perimeters[t] > widest ? perimeters[t] : widest;
        invaded[t] = 0;
    }
    double push = loss->weights[i] * loss->mu, draw = loss->weights[i] - push;
    for (size_t l = 0; l < loss->impostors.counts[i]; l++) {
        double apart = distance(loss, i, impostors[l]);
        if (apart >= widest)
            continue;
        size_t invades = 0;
        for (size_t t = 0; t < target_count; t++) {
            bool inside = apart < perimeters[t];
            invasion += inside * (perimeters[t] - apart);
            invaded[t] += inside;
            invades += inside;
        }
        pull(loss, i, impostors[l], -push * (double)invades);
    }
    for (size_t t = 0; t < target_count; t++)
        pull(loss, i, targets[t], draw + push * (double)invaded[t]);
    return draw * spread + push * invasion;
}

static double add_pulls(const lmnn_loss *shared, size_t first, size_t end) {
    const lmnn_loss loss = *shared; /* a copy that no store can alias */
    double sum = 0;
    for (size_t i = first; i < end; i++)
        sum += add_row(&loss, i);
    return sum;
}

static inline float bounded(double value) {
    const double limit = 1e15;
    return (float)(value < -limit ? -limit : value < limit ? value : limit);
}

static void map_row(const double *map, bool diagonal, const float *x, size_t columns, float *out) {
    size_t j = 0;
    for (; diagonal && j < columns; j++)
        out[j] = bounded(x[j] * map[j]);
    for (; j + DOUBLE_LANES <= columns; j += DOUBLE_LANES) {
        doubles sums = {0};
        for (size_t k = 0; k < columns; k++)
            sums += (double)x[k] * load_doubles(map + k * columns + j);
        for (size_t lane = 0; lane < DOUBLE_LANES; lane++)
            out[j + lane] = bounded(sums[lane]);
    }
    for (; j < columns; j++) {
        double sum = 0;
        for (size_t k = 0; k < columns; k++)
            sum += x[k] * map[k * columns + j];
        out[j] = bounded(sum);
    }
}

const lmnn_routines SIMD_NAME(lmnn_code) = {add_pulls, map_row};
