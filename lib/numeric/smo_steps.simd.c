/* A step raises the multiplier i with the highest gradient g, and lowers by as much the j that
 * gains most: (g_i - g_j)^2 / (K_ii + K_jj - 2 K_ij). Fan, Chen and Lin, JMLR 6, 2005. */
#include "numeric/smo_steps.h"

#include "numeric/vector_math.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

#define LEAST_CURVATURE 1e-12F /* stands in where the kernel is not positive definite */
#define NO_BARRIER 1e-30F      /* not 0, so that a tagged gradient is never subnormal */

static inline ints first_indexes(void) {
    static const int32_t counting[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return *(const ints *)counting;
}

/* With each row's index in its value's lowest bits, one maximum finds both. */
static inline floats tagged(floats values, ints indexes) {
    return (floats)(((ints)values & -MAX_WORKING_ROWS) | indexes);
}

static inline size_t tag_of(float value) {
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits % MAX_WORKING_ROWS;
}

/* 1 / sqrt(x) to 4%, which is enough to rank pairs by, from halving the exponent. */
static inline floats rough_inverse_root(floats x) { return (floats)(0x5f3759df - ((ints)x >> 1)); }

static inline void set_barriers(const working_set *set, size_t i) {
    static const float barrier[2] = {NO_BARRIER, SMO_BARRIER};
    set->rise_barrier[i] = barrier[set->multiplier[i] >= set->highest[i]];
    set->fall_barrier[i] = barrier[set->multiplier[i] <= set->lowest[i]];
}

static inline const float *row_of(const working_set *set, size_t i) {
    if (__builtin_expect(!set->rows[i], 0))
        set->fetch(set->context, i);
    return set->rows[i];
}

/* Applies a step to the gradient, and returns the highest that may rise, tagged. */
static inline float update(const working_set *set, const float *raised, const float *lowered,
                           float step) {
    floats best = splat_float(-FLT_MAX);
    ints indexes = first_indexes();
    for (size_t k = 0; k < set->count; k += LANES, indexes += LANES) {
        floats gradient = load_floats(set->gradient + k) -
                          step * (load_floats(raised + k) - load_floats(lowered + k));
        store_floats(set->gradient + k, gradient);
        best = higher_floats(best, tagged(gradient - load_floats(set->rise_barrier + k), indexes));
    }
    return highest_lane(best);
}

/* The root of the best gain with row i, tagged. It is not positive where nothing is to gain. */
static inline float best_partner(const working_set *set, size_t i, const float *row) {
    float top = set->gradient[i], own = set->half_diagonal[i];
    floats best = splat_float(-FLT_MAX);
    ints indexes = first_indexes();
    for (size_t k = 0; k < set->count; k += LANES, indexes += LANES) {
        floats gap = top - (load_floats(set->gradient + k) + load_floats(set->fall_barrier + k));
        floats curvature = own + load_floats(set->half_diagonal + k) - load_floats(row + k);
        curvature = higher_floats(curvature, splat_float(LEAST_CURVATURE));
        best = higher_floats(best, tagged(gap * rough_inverse_root(curvature), indexes));
    }
    return highest_lane(best);
}

static inline bool within_tolerance(const working_set *set, size_t i, float tolerance) {
    floats widest = splat_float(0);
    for (size_t k = 0; k < set->count; k += LANES)
        widest = higher_floats(widest, set->gradient[i] - (load_floats(set->gradient + k) +
                                                           load_floats(set->fall_barrier + k)));
    return highest_lane(widest) < tolerance;
}

/* Moves the pair to its optimum within the bounds, which are met exactly. Returns the step. */
static inline float move_pair(const working_set *set, size_t i, size_t j, float between) {
    float curvature = set->half_diagonal[i] + set->half_diagonal[j] - between;
    curvature = curvature > LEAST_CURVATURE ? curvature : LEAST_CURVATURE;
    float wanted = 0.5F * (set->gradient[i] - set->gradient[j]) / curvature;
    double above = set->highest[i] - set->multiplier[i];
    double below = set->multiplier[j] - set->lowest[j];
    double room = above < below ? above : below, step = wanted < room ? wanted : room;
    set->multiplier[i] = step == above ? set->highest[i] : set->multiplier[i] + step;
    set->multiplier[j] = step == below ? set->lowest[j] : set->multiplier[j] - step;
    set_barriers(set, i);
    set_barriers(set, j);
    return wanted < (float)room ? wanted : (float)room;
}

static size_t run(const working_set *shared, float tolerance, size_t max_steps) {
    const working_set set = *shared; /* a copy that no store can alias */
    for (size_t i = 0; i < set.count; i++)
        set_barriers(&set, i);
    for (size_t i = set.count; i < panels_padded(set.count); i++) {
        set.gradient[i] = 0;
        set.rise_barrier[i] = set.fall_barrier[i] = SMO_BARRIER;
    }
    float top = update(&set, set.half_diagonal, set.half_diagonal, 0);
    size_t steps = 0;
    for (; steps < max_steps && top > -SMO_BARRIER / 2; steps++) {
        size_t i = tag_of(top);
        const float *raised = row_of(&set, i);
        float gain = best_partner(&set, i, raised);
        size_t j = tag_of(gain);
        if (!(gain >= FLT_MIN) ||
            (set.gradient[i] - set.gradient[j] < tolerance && within_tolerance(&set, i, tolerance)))
            break;
        const float *lowered = row_of(&set, j);
        top = update(&set, raised, lowered, move_pair(&set, i, j, raised[j]));
    }
    return steps;
}

const smo_routines SIMD_NAME(smo_code) = {run};
