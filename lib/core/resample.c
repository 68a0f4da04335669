#include "core/resample.h"

#include "base/hash.h"

static ci_status run_resampler(call *parent, const step *resampler, const frame *input,
                               uint64_t seed, emitted_fn *take, void *context) {
    emitter output = {.input = input};
    call child = call_step(parent, resampler, &input->rows, seed);
    child.output = &output;
    ci_status status = arena_reserve(&child.scratch, &output.rows, &output.capacity,
                                     input->rows.count, sizeof(emission));
    if (status == CI_OK)
        status = child.component->resample(&child.api, &input->rows);
    if (status == CI_OK)
        status = child.fault ? child.fault : emitter_check_classes(&output);
    return call_end_component(&child, status == CI_OK ? take(context, &output) : status);
}

typedef struct framing {
    arena *memory;
    frame *made;
} framing;

static ci_status write_frame(void *context, const emitter *output) {
    framing *into = context;
    frame_shape shape = frame_shape_of(output->input, output->count);
    for (size_t i = 0; i < output->count; i++)
        shape.weighted |= output->rows[i].from->weights != NULL;
    CI_TRY(frame_new(into->memory, shape, &into->made));
    for (size_t i = 0; i < output->count; i++) {
        const emission *row = &output->rows[i];
        frame_copy_labels(into->made, i, row->from, row->row);
        into->made->partners[i] = emission_partner(row);
        CI_TRY(emission_values(row, into->made->x + i * shape.columns));
    }
    return frame_seal(into->memory, into->made);
}

typedef struct job {
    const step *resampler;
    const frame *input;
} job;

static ci_status compute_resampled(ci_call *api, const void *context, const void **result) {
    const job *asked = context;
    call *parent = call_of(api);
    framing into = {.memory = call_keep(parent)};
    CI_TRY(run_resampler(parent, asked->resampler, asked->input, parent->stream.state, write_frame,
                         &into));
    *result = into.made;
    return CI_OK;
}

uint64_t step_result_key(const char *purpose, const step *by, uint64_t seed) {
    const uint64_t parts[] = {by->key, step_has(by, CI_DETERMINISTIC) ? 0 : seed};
    return hash_bytes(hash_text(0, purpose), parts, sizeof parts);
}

ci_status resample_step(call *parent, const step *resampler, const frame *input, uint64_t seed,
                        const frame **output) {
    job asked = {resampler, input};
    const void *result;
    CI_TRY(call_cached(parent, if_recurring(input), step_result_key("rows", resampler, seed), seed,
                       compute_resampled, &asked, &result));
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

static ci_status pass_on(call *parent, const frame *input, emitted_fn *take, void *context) {
    emitter output = {.input = input};
    call child = call_child(parent, 0);
    child.output = &output;
    child.api.columns = input->rows.columns;
    ci_status status = emit_rows(&child.api, &input->rows);
    return call_end(&child, status == CI_OK ? take(context, &output) : status);
}

ci_status resample_into(call *parent, const step *steps, const frame *input, uint64_t seed,
                        emitted_fn *take, void *context) {
    if (!steps)
        return pass_on(parent, input, take, context);
    uint64_t place = 0;
    for (; steps->next; steps = steps->next)
        CI_TRY(resample_step(parent, steps, input, seed_for(seed, place++), &input));
    return run_resampler(parent, steps, input, seed_for(seed, place), take, context);
}
