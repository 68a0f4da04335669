/* The rows that components see, with what the library tracks about them. */
#ifndef CIMBAL_CORE_FRAME_H
#define CIMBAL_CORE_FRAME_H

#include "data/dataset.h"

typedef struct frame {
    ci_rows rows;
    _Atomic uint64_t digest; /* 0 until frame_digest is asked */
    bool transient;          /* unlikely to be seen again, so not worth cache space */
    bool nominal;            /* whether any column is */

    /* The same arrays as in `rows`, for whoever fills them in. */
    float *x, *weights;
    int *y;

    /* The rows of the first frame that each row came from; NULL in that frame itself. */
    uint32_t *sources, *partners;
} frame;

static inline const frame *frame_of(const ci_rows *rows) { return (const frame *)rows; }

static inline uint32_t frame_source(const frame *of, size_t row) {
    return of->sources ? of->sources[row] : (uint32_t)row;
}

static inline uint32_t frame_partner(const frame *of, size_t row) {
    return of->partners ? of->partners[row] : NO_ROW;
}

typedef struct frame_shape {
    size_t count, columns, classes;
    const uint32_t *categories; /* NULL if every column is numeric */
    bool weighted, derived, transient;
} frame_shape;

/* The shape of `count` rows made from `parent`. */
frame_shape frame_shape_of(const frame *parent, size_t count);

/* Allocates a frame, to be filled in and then sealed. */
ci_status frame_new(arena *memory, frame_shape shape, frame **made);
ci_status frame_seal(arena *memory, frame *filled);

/* Equal for equal rows, so that cached work is found however they were made. */
uint64_t frame_digest(const frame *of);

/* Copies a row's class, weight and origin, but not its values. */
static inline void frame_copy_labels(frame *to, size_t row, const frame *from, size_t from_row) {
    to->y[row] = from->y[from_row];
    if (to->weights)
        to->weights[row] = from->weights ? from->weights[from_row] : 1;
    to->sources[row] = frame_source(from, from_row);
    to->partners[row] = frame_partner(from, from_row);
}

ci_status frame_subset(arena *memory, const frame *from, const uint32_t *index, size_t count,
                       const float *weights, const frame **subset);

static inline bool all_finite(const float *values, size_t count) {
    int finite = 1;
    for (size_t i = 0; i < count; i++)
        finite &= values[i] - values[i] == 0;
    return finite;
}

/* How many columns there are once nominal ones are spread over indicators. */
size_t one_hot_width(const uint32_t *categories, size_t columns);
void one_hot_encode(const uint32_t *categories, size_t columns, const float *x, size_t count,
                    float *encoded);

#endif
