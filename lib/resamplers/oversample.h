/* What the resamplers that add rows share. It is all inline and needs only the plugin header, so
 * that smote.c also builds as a plugin. */
#ifndef CIMBAL_RESAMPLERS_OVERSAMPLE_H
#define CIMBAL_RESAMPLERS_OVERSAMPLE_H

#include <cimbal/plugin.h>

#define OVER_RATIO_PARAM                                                                           \
    {                                                                                              \
        "ratio", CI_PARAM_REAL, "1", "0<..1", "0.25..1", NULL,                                     \
            "each class grows to this share of the largest class's rows"                           \
    }

#define PARTNERS_PARAM(name, fallback)                                                             \
    {                                                                                              \
        name, CI_PARAM_INTEGER, fallback, "1..", "1..10", NULL,                                    \
            "how many of its nearest rows a row may move towards"                                  \
    }

#define OVERSAMPLER_TRAITS (CI_KEEPS_INPUT | CI_MEETS_RATIO)

/* Emits `wanted` new rows of class `c`, which has rows. */
typedef ci_status grow_fn(ci_call *call, const ci_rows *rows, int c, size_t wanted);

/* Emits the input, then grows each class that is short of the size that `ratio` asks for. */
static inline ci_status oversample(ci_call *call, const ci_rows *rows, grow_fn *grow) {
    size_t largest = 0;
    for (size_t c = 0; c < rows->classes; c++)
        largest = rows->class_count[c] > largest ? rows->class_count[c] : largest;
    size_t target = (size_t)(ci_real(call, "ratio") * (double)largest + 1e-6);
    CI_TRY(ci_emit_rows(call, rows));
    for (size_t c = 0; c < rows->classes; c++)
        if (rows->class_count[c] > 0 && rows->class_count[c] < target)
            CI_TRY(grow(call, rows, (int)c, target - rows->class_count[c]));
    return CI_OK;
}

static inline void note_fewer_neighbours(ci_call *call, const char *param, size_t k) {
    if (k == 0)
        ci_note(call, "a class has only one row, which has no neighbours in it");
    else if (k < ci_count(call, param))
        ci_note(call, "%s was lowered to fit the rows at hand", param);
}

/* ci_nearest for as many neighbours as the parameter asks for, with a note if there are fewer. */
static inline ci_status nearest_by_param(ci_call *call, const ci_rows *rows, int from, int among,
                                         const char *param, ci_neighbours *near) {
    CI_TRY(ci_nearest(call, rows, from, among, ci_count(call, param), near));
    note_fewer_neighbours(call, param, near->k);
    return CI_OK;
}

/* One of the neighbours of `row`, which is query `query`; the row itself if it has none. */
static inline size_t random_partner(ci_call *call, const ci_neighbours *near, size_t query,
                                    size_t row) {
    return near->k ? near->index[query * near->stride + ci_random_below(call, near->k)] : row;
}

/* Emits a row that has moved towards a random neighbour, by a random share of `reach`. */
static inline ci_status emit_toward_neighbour(ci_call *call, const ci_neighbours *near,
                                              size_t query, size_t row, double reach) {
    size_t partner = random_partner(call, near, query, row);
    return partner == row ? ci_emit_copy(call, row)
                          : ci_emit_between(call, row, partner, reach * ci_random_unit(call));
}

/* Plain SMOTE over the class, with the parameter `k_neighbors`. */
static inline ci_status smote_class(ci_call *call, const ci_rows *rows, int c, size_t wanted) {
    ci_neighbours near;
    CI_TRY(nearest_by_param(call, rows, c, c, "k_neighbors", &near));
    for (size_t i = 0; i < wanted; i++) {
        size_t query = ci_random_below(call, near.count);
        CI_TRY(emit_toward_neighbour(call, &near, query, rows->members[c][query], 1));
    }
    return CI_OK;
}

/* How many of a query's neighbours are not of class `c`. */
static inline size_t foreign_neighbours(const ci_rows *rows, const ci_neighbours *near,
                                        size_t query, int c) {
    size_t foreign = 0;
    for (size_t i = 0; i < near->k; i++)
        foreign += rows->y[near->index[query * near->stride + i]] != c;
    return foreign;
}

#endif
