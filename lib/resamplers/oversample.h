/* What the resamplers that add rows share. It is all inline, and includes nothing of the library's
 * but the plugin header, so that smote.c also builds as a plugin. */
#ifndef CIMBAL_RESAMPLERS_OVERSAMPLE_H
#define CIMBAL_RESAMPLERS_OVERSAMPLE_H

#include "neighbours.h"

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

/* The size that `ratio` asks of each class. */
static inline size_t grown_size(ci_call *call, const ci_rows *rows) {
    size_t largest = 0;
    for (size_t c = 0; c < rows->classes; c++)
        largest = rows->class_count[c] > largest ? rows->class_count[c] : largest;
    return (size_t)(ci_real(call, "ratio") * (double)largest + 1e-6);
}

static inline size_t rows_to_add(const ci_rows *rows, size_t c, size_t target) {
    size_t count = rows->class_count[c];
    return count > 0 && count < target ? target - count : 0;
}

/* Emits the input, then grows each class that is short of that size. */
static inline ci_status oversample(ci_call *call, const ci_rows *rows, grow_fn *grow) {
    size_t target = grown_size(call, rows);
    CI_TRY(ci_emit_rows(call, rows));
    for (size_t c = 0; c < rows->classes; c++)
        if (rows_to_add(rows, c, target) > 0)
            CI_TRY(grow(call, rows, (int)c, rows_to_add(rows, c, target)));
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

/* SMOTE from the rows that are the queries of `near`. */
static inline ci_status smote_rows(ci_call *call, const ci_neighbours *near, const uint32_t *rows,
                                   size_t wanted) {
    for (size_t i = 0; i < wanted; i++) {
        size_t query = ci_random_below(call, near->count);
        CI_TRY(emit_toward_neighbour(call, near, query, rows[query], 1));
    }
    return CI_OK;
}

/* Plain SMOTE over the class, with the parameter `k_neighbors`. */
static inline ci_status smote_class(ci_call *call, const ci_rows *rows, int c, size_t wanted) {
    ci_neighbours near;
    CI_TRY(nearest_by_param(call, rows, c, c, "k_neighbors", &near));
    return smote_rows(call, &near, rows->members[c], wanted);
}

#endif
