/* What the resamplers that remove rows share. */
#ifndef CIMBAL_RESAMPLERS_UNDERSAMPLE_H
#define CIMBAL_RESAMPLERS_UNDERSAMPLE_H

#include "base/rng.h"
#include "numeric/point_index.h"

#define UNDER_RATIO_PARAM                                                                          \
    {                                                                                              \
        "ratio", CI_PARAM_REAL, "1", "0<..", "0.1..1:log", NULL,                                   \
            "each other class shrinks to the smallest class's rows divided by this"                \
    }

/* The smallest class that has rows; of equals, the last. */
int smallest_class(const size_t *counts, size_t classes);

static inline int minority_of(const ci_rows *rows) {
    return smallest_class(rows->class_count, rows->classes);
}

static inline row_list class_rows(const ci_rows *rows, int c) {
    return (row_list){rows->members[c], rows->class_count[c]};
}

/* How many rows `ratio` leaves to class `c`: at least one, if it has any. */
size_t shrunk_size(ci_call *call, const ci_rows *rows, int c);

/* Sets kept[row], which starts at 0, to the number of copies wanted of each row of class `c`. */
typedef ci_status choose_fn(ci_call *call, const ci_rows *rows, int c, size_t wanted,
                            uint32_t *kept);

/* Lets `choose` pick from each class that `ratio` shrinks, and emits rows in their input order. */
ci_status undersample(ci_call *call, const ci_rows *rows, choose_fn *choose);

ci_status emit_kept(ci_call *call, const ci_rows *rows, const uint32_t *kept);
void keep_class(const ci_rows *rows, int c, uint32_t *kept);

/* Keeps the rows that the `wanted` lowest keys name. Keys come from order_key(). */
void keep_lowest(uint64_t *keys, size_t count, size_t wanted, uint32_t *kept);

/* A class's rows in scratch memory, led by a uniform sample of `wanted`. NULL if memory ran out. */
uint32_t *sample_class(ci_call *call, const ci_rows *rows, int c, size_t wanted);

#endif
