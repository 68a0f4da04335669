#include "numeric/smo_gradient.h"

#include <string.h>

enum {
    MAX_STRIP_ROWS = 1024,
    STRIP_FLOATS = 64 * 1024, /* a strip's panels stay in the second-level cache */
    PARALLEL_COST = 200 * 1000
};

ci_status dual_gradient_init(ci_call *call, const dual_problem *problem, dual_gradient *gradient) {
    size_t count = problem->count, columns = problem->columns, padded = panels_padded(count);
    *gradient = (dual_gradient){
        .problem = problem,
        .rows = {count, columns,
                 ci_scratch_unset(call, panels_size(count, columns), sizeof(float))},
        .values = ci_scratch(call, padded, sizeof(double)),
        .cached = ci_scratch(call, count, sizeof(float *)),
        .spare = ci_scratch_unset(call, count, sizeof(float *)),
        .buffers_left = problem->cache_bytes / (padded * sizeof(float)),
        .direction = ci_scratch_unset(call, columns, sizeof(double)),
        .rounded_direction = ci_scratch_unset(call, columns, sizeof(float)),
    };
    if (!gradient->rows.values || !gradient->values || !gradient->cached || !gradient->spare ||
        !gradient->direction || !gradient->rounded_direction)
        return CI_ERROR_MEMORY;
    panels_fill(&gradient->rows, problem->x, problem->rows);
    for (size_t i = 0; i < count; i++)
        gradient->values[i] = problem->bounds[i] > 0 ? 1 : -1;
    return ci_work(call, count * columns);
}

typedef struct update {
    const dual_gradient *gradient;
    const dual_change *changes;
    size_t count;
    size_t strip_rows;
    const float *only_query; /* stands in for the row of the only change */
} update;

/* Changes wait here until a whole batch needs its kernel values. */
typedef struct batch {
    const float *queries[KERNEL_BATCH];
    float *out[KERNEL_BATCH];
    size_t count;
} batch;

static void flush(const kernel *function, const panels *strip, batch *waiting) {
    SIMD_PICK(kernel_code)->rows(function, strip, waiting->queries, waiting->count, waiting->out);
    waiting->count = 0;
}

/* Computes the missing kernel values of a group of changes, and then subtracts them in order. */
static ci_status update_strip(ci_call *call, void *context, size_t index) {
    enum { GROUP = 2 * KERNEL_BATCH };
    const update *job = context;
    const dual_problem *problem = job->gradient->problem;
    const kernel_routines *code = SIMD_PICK(kernel_code);
    size_t first = index * job->strip_rows;
    panels strip = panels_slice(&job->gradient->rows, first, job->strip_rows);
    _Alignas(64) float passing[GROUP][MAX_STRIP_ROWS];
    for (size_t start = 0; start < job->count; start += GROUP) {
        size_t count = smaller(GROUP, job->count - start);
        float *values[GROUP];
        double amounts[GROUP];
        batch waiting = {.count = 0};
        for (size_t q = 0; q < count; q++) {
            const dual_change *change = &job->changes[start + q];
            float *cached = job->only_query ? NULL : job->gradient->cached[change->row];
            values[q] = cached ? cached + first : passing[q];
            amounts[q] = change->amount;
            if (change->known)
                continue;
            waiting.queries[waiting.count] =
                job->only_query ? job->only_query : dual_row(problem, change->row);
            waiting.out[waiting.count++] = values[q];
            if (waiting.count == KERNEL_BATCH)
                flush(&problem->function, &strip, &waiting);
        }
        flush(&problem->function, &strip, &waiting);
        for (size_t q = 0; q < count; q += KERNEL_BATCH)
            code->subtract(job->gradient->values + first, panels_padded(strip.count), values + q,
                           amounts + q, smaller(KERNEL_BATCH, count - q));
    }
    return ci_work(call, kernel_cost(job->count * strip.count, strip.columns));
}

static ci_status update_strips(ci_call *call, update *job) {
    const panels *rows = &job->gradient->rows;
    job->strip_rows =
        smaller(MAX_STRIP_ROWS, panels_padded(1 + STRIP_FLOATS / (rows->columns + 1)));
    size_t strips = divide_up(rows->count, job->strip_rows);
    if (strips > 1 && kernel_cost(job->count * rows->count, rows->columns) > PARALLEL_COST)
        return ci_parallel(call, strips, update_strip, job);
    for (size_t strip = 0; strip < strips; strip++)
        CI_TRY(update_strip(call, job, strip));
    return CI_OK;
}

/* The linear kernel lets all the changes act as one row: their weighted sum. */
static ci_status apply_linear(ci_call *call, dual_gradient *gradient, const dual_change *changes,
                              size_t count) {
    size_t columns = gradient->rows.columns;
    memset(gradient->direction, 0, columns * sizeof(double));
    for (size_t k = 0; k < count; k++) {
        const float *row = dual_row(gradient->problem, changes[k].row);
        for (size_t j = 0; j < columns; j++)
            gradient->direction[j] += changes[k].amount * row[j];
    }
    for (size_t j = 0; j < columns; j++)
        gradient->rounded_direction[j] = (float)gradient->direction[j];
    return update_strips(call, &(update){.gradient = gradient,
                                         .changes = &(dual_change){.amount = 1},
                                         .count = 1,
                                         .only_query = gradient->rounded_direction});
}

/* Finds a change's kernel values in the cache, or else a place there if the row is free. */
static ci_status look_up(ci_call *call, dual_gradient *gradient, dual_change *change) {
    float **slot = &gradient->cached[change->row];
    change->known = *slot != NULL;
    if (!change->known && change->free && gradient->spare_count > 0) {
        *slot = gradient->spare[--gradient->spare_count];
    } else if (!change->known && change->free && gradient->buffers_left > 0) {
        gradient->buffers_left--;
        *slot = ci_scratch_unset(call, panels_padded(gradient->rows.count), sizeof(float));
        if (!*slot)
            return CI_ERROR_MEMORY;
    }
    return CI_OK;
}

ci_status dual_gradient_apply(ci_call *call, dual_gradient *gradient, dual_change *changes,
                              size_t count) {
    if (gradient->problem->function.kind == KERNEL_LINEAR)
        return apply_linear(call, gradient, changes, count);
    for (size_t k = 0; k < count; k++)
        CI_TRY(look_up(call, gradient, &changes[k]));
    CI_TRY(
        update_strips(call, &(update){.gradient = gradient, .changes = changes, .count = count}));
    for (size_t k = 0; k < count; k++) {
        float **slot = &gradient->cached[changes[k].row];
        if (*slot && !changes[k].free) {
            gradient->spare[gradient->spare_count++] = *slot;
            *slot = NULL;
        }
    }
    return CI_OK;
}
