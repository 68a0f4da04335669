#include "core/resample.h"

#include "base/hash.h"

#include <string.h>

/* Output rows are noted first and written once their number is known. */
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

static ci_status record(call *emitting, emission row) {
    emitter *output = emitting->output;
    if (output->count == output->capacity) {
        if (output->count >= MAX_ROWS)
            return FAIL(CI_ERROR_FIT, "its output passes %d rows", MAX_ROWS);
        CI_TRY(arena_reserve(&emitting->scratch, &output->rows, &output->capacity,
                             output->count + 1, sizeof row));
    }
    output->rows[output->count++] = row;
    enum { BATCH = 1024 };
    return output->count % BATCH ? CI_OK
                                 : call_work(emitting, BATCH * (10 + emitting->api.columns));
}

static ci_status check_rows(const call *emitting, size_t row, size_t partner) {
    if (!emitting->output)
        return FAIL(CI_ERROR_PLUGIN, "it emitted a row outside its `resample` function");
    size_t count = emitting->output->input->rows.count;
    if (row >= count || partner >= count)
        return FAIL(CI_ERROR_PLUGIN, "it emitted row index %zu, but has only %zu rows",
                    row >= count ? row : partner, count);
    return CI_OK;
}

static ci_status emit(ci_call *api, size_t row, size_t partner, emission made) {
    call *emitting = call_of(api);
    ci_status status = check_rows(emitting, row, partner);
    if (status == CI_OK) {
        made.from = emitting->output->input;
        made.row = (uint32_t)row;
        status = record(emitting, made);
    }
    return status == CI_OK ? CI_OK : call_fault(emitting, status);
}

ci_status emit_copy(ci_call *api, size_t row) {
    return emit(api, row, row, (emission){.partner = NO_ROW});
}

ci_status emit_between(ci_call *api, size_t row, size_t partner, double share) {
    return emit(api, row, partner, (emission){.partner = (uint32_t)partner, .share = (float)share});
}

ci_status emit_point(ci_call *api, size_t row, size_t partner, const float *x) {
    const float *point = arena_copy(&call_of(api)->scratch, x, api->columns, sizeof *x);
    if (!point)
        return call_fault(call_of(api), CI_ERROR_MEMORY);
    return emit(api, row, partner, (emission){.partner = (uint32_t)partner, .point = point});
}

ci_status emit_rows(ci_call *api, const ci_rows *rows) {
    call *emitting = call_of(api);
    ci_status status = check_rows(emitting, 0, 0);
    if (status == CI_OK && rows->columns != api->columns)
        status = FAIL(CI_ERROR_PLUGIN, "it emitted rows with other columns than its input's");
    for (size_t i = 0; i < rows->count && status == CI_OK; i++)
        status = record(emitting,
                        (emission){.from = frame_of(rows), .row = (uint32_t)i, .partner = NO_ROW});
    return call_fault(emitting, status);
}

static void interpolate(const emission *row, float *out) {
    const ci_rows *from = &row->from->rows;
    const float *a = from->x + row->row * from->columns,
                *b = from->x + row->partner * from->columns;
    for (size_t j = 0; j < from->columns; j++)
        out[j] = a[j] + row->share * (b[j] - a[j]);
    for (size_t j = 0; row->from->nominal && j < from->columns; j++)
        if (from->categories[j])
            out[j] = row->share > 0.5F ? b[j] : a[j];
}

static ci_status check_values(const frame *input, const float *x) {
    const ci_rows *rows = &input->rows;
    for (size_t j = 0; j < rows->columns; j++) {
        if (!isfinite(x[j]))
            return FAIL(CI_ERROR_PLUGIN, "it emitted a row with NaN or infinity in column %zu",
                        j + 1);
        if (rows->categories[j] &&
            (x[j] < 0 || x[j] >= (float)rows->categories[j] || x[j] != (float)(int)x[j]))
            return FAIL(CI_ERROR_PLUGIN,
                        "it emitted %g in nominal column %zu, which is no category", x[j], j + 1);
    }
    return CI_OK;
}

static ci_status write_output(arena *memory, const emitter *output, const void **result) {
    const frame *input = output->input;
    size_t columns = input->rows.columns;
    frame_shape shape = frame_shape_of(input, output->count);
    for (size_t i = 0; i < output->count; i++)
        shape.weighted |= output->rows[i].from->weights != NULL;
    frame *made;
    CI_TRY(frame_new(memory, shape, &made));
    for (size_t i = 0; i < output->count; i++) {
        const emission *row = &output->rows[i];
        float *x = made->x + i * columns;
        frame_copy_labels(made, i, row->from, row->row);
        if (row->partner == NO_ROW) {
            memcpy(x, row->from->x + row->row * columns, columns * sizeof *x);
            continue;
        }
        if (row->point)
            memcpy(x, row->point, columns * sizeof *x);
        else
            interpolate(row, x);
        CI_TRY(check_values(input, x));
        made->partners[i] = frame_source(row->from, row->partner);
    }
    CI_TRY(frame_seal(memory, made));
    for (size_t c = 0; c < input->rows.classes; c++)
        if (input->rows.class_count[c] && !made->rows.class_count[c])
            return FAIL(CI_ERROR_PLUGIN, "it lost a class: none of the %zu rows of one is left",
                        input->rows.class_count[c]);
    *result = made;
    return CI_OK;
}

typedef struct job {
    const step *resampler;
    const frame *input;
} job;

static ci_status compute_resampled(ci_call *api, const void *context, const void **result) {
    const job *asked = context;
    call *parent = call_of(api);
    const ci_rows *rows = &asked->input->rows;
    emitter output = {.input = asked->input};
    call child = call_step(parent, asked->resampler, rows, parent->stream.state);
    child.output = &output;
    ci_status status = arena_reserve(&child.scratch, &output.rows, &output.capacity, rows->count,
                                     sizeof(emission));
    if (status == CI_OK)
        status = child.component->resample(&child.api, rows);
    if (status == CI_OK && child.fault == CI_OK)
        status = write_output(call_keep(parent), &output, result);
    return call_end_component(&child, status);
}

uint64_t step_result_key(const char *purpose, const step *by, const frame *input, uint64_t seed) {
    const uint64_t parts[] = {by->key, input->id, step_has(by, CI_DETERMINISTIC) ? 0 : seed,
                              input->transient};
    return hash_bytes(hash_text(0, purpose), parts, sizeof parts);
}

ci_status resample_step(call *parent, const step *resampler, const frame *input, uint64_t seed,
                        const frame **output) {
    job asked = {resampler, input};
    const void *result;
    CI_TRY(call_cached(parent, !input->transient, step_result_key("rows", resampler, input, seed),
                       seed, compute_resampled, &asked, &result));
    *output = result;
    return CI_OK;
}

ci_status resample_steps(call *parent, const step *steps, const frame *input, uint64_t seed,
                         const frame **output) {
    *output = input;
    for (uint64_t place = 0; steps; steps = steps->next)
        CI_TRY(resample_step(parent, steps, *output, seed_for(seed, place++), output));
    return CI_OK;
}
