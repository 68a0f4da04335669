/* What a resampler emits, held to its contract. Rows are noted first, and written once their number
 * is known. */
#ifndef CIMBAL_CORE_EMISSION_H
#define CIMBAL_CORE_EMISSION_H

#include "core/call.h"

typedef struct emission {
    const frame *from;
    const float *point; /* its values, if they were given */
    uint32_t row, partner;
    float share;
} emission;

typedef struct emitter {
    const frame *input;
    emission *rows;
    size_t count, capacity;
} emitter;

/* The services behind ci_emit_copy and its relatives. */
ci_status emit_copy(ci_call *api, size_t row);
ci_status emit_between(ci_call *api, size_t row, size_t partner, double share);
ci_status emit_point(ci_call *api, size_t row, size_t partner, const float *x);
ci_status emit_rows(ci_call *api, const ci_rows *rows);

/* Fails if a class of the input has no row left. */
ci_status emitter_check_classes(const emitter *output);

/* Writes a row's values. Fails if it is new, and they are not finite or no categories. */
ci_status emission_values(const emission *row, float *x);

/* In the first frame: the row that it moved towards, or NO_ROW if it is a copy of a row there. */
static inline uint32_t emission_partner(const emission *row) {
    return row->partner == NO_ROW ? frame_partner(row->from, row->row)
                                  : frame_source(row->from, row->partner);
}

#endif
