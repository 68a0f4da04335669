/* Fitting a pipeline, step by step. */
#include "core/fitted.h"

#include "core/resample.h"
#include "core/views.h"

#include <string.h>

ci_status stage_init(arena *memory, stage *made, const ci_component *component,
                     const uint32_t *categories, size_t columns) {
    *made = (stage){.component = component, .inputs = columns, .columns = columns};
    bool nominal = false;
    for (size_t j = 0; j < columns; j++)
        nominal |= categories[j] != 0;
    if (!nominal || !(component->traits & CI_ONE_HOT))
        return CI_OK;
    made->columns = one_hot_width(categories, columns);
    made->categories = arena_copy(memory, categories, columns, sizeof *categories);
    return made->categories ? CI_OK : CI_ERROR_MEMORY;
}

typedef struct job {
    const step *step;
    const frame *train;
    const stage *stage;
} job;

static ci_status compute_state(ci_call *api, const void *context, const void **result) {
    const job *asked = context;
    call *parent = call_of(api);
    const ci_rows *rows = &asked->train->rows;
    const ci_component *component = &asked->step->entry->component;
    void *state = arena_zeroed(call_keep(parent), 1, component->state_size);
    if (!(*result = state))
        return CI_ERROR_MEMORY;
    call child = call_step(parent, asked->step, rows, parent->stream.state);
    child.keep = call_keep(parent);
    if (rows->weights && component->role == CI_CLASSIFIER &&
        !step_has(asked->step, CI_USES_WEIGHTS))
        ci_note(&child.api, "row weights count in scoring, but not in this classifier's fit");
    return call_end_component(&child, component->fit(&child.api, rows, state));
}

static ci_status compute_transformed(ci_call *api, const void *context, const void **result) {
    const job *asked = context;
    const ci_rows *rows = &asked->train->rows;
    arena *keep = call_keep(call_of(api));
    stage alone = *asked->stage;
    alone.categories = NULL; /* the training rows are encoded already */
    ci_fitted fitted = {.classes = rows->classes, .stage_count = 1, .stages = &alone};
    const float *x;
    frame *made;
    CI_TRY(fitted_transform(call_of(api), &fitted, rows->x, rows->count, &x));
    CI_TRY(frame_new(keep, frame_shape_of(asked->train, rows->count), &made));
    memcpy(made->x, x, rows->count * rows->columns * sizeof *x);
    for (size_t i = 0; i < rows->count; i++)
        frame_copy_labels(made, i, asked->train, i);
    *result = made;
    return frame_seal(keep, made);
}

/* Unless the fit must outlast the call, a transform's state may come from the cache. */
static ci_status fit_stage(call *working, const step *by, bool lasting, uint64_t seed,
                           const frame **train, stage *made) {
    const ci_rows *rows = &(*train)->rows;
    CI_TRY(stage_init(call_keep(working), made, &by->entry->component, rows->categories,
                      rows->columns));
    if (made->categories)
        CI_TRY(view_one_hot(working, *train, train));
    job asked = {by, *train, made};
    bool transforms = made->component->role == CI_TRANSFORM;
    const frame *shared = if_recurring(*train);
    const void *result;
    if (transforms && !lasting) {
        CI_TRY(call_cached(working, shared, step_result_key("state", by, seed), seed, compute_state,
                           &asked, &result));
    } else {
        working->stream.state = seed;
        CI_TRY(compute_state(&working->api, &asked, &result));
    }
    made->state = (void *)result;
    if (transforms && by->next) {
        CI_TRY(call_cached(working, shared, step_result_key("rows", by, seed), seed,
                           compute_transformed, &asked, &result));
        *train = result;
    }
    return CI_OK;
}

static ci_status fit_steps(call *working, const step *steps, const frame *train, bool lasting,
                           const ci_fitted **fitted) {
    uint64_t seed = working->stream.state;
    size_t stages = 0, present = 0;
    for (const step *at = steps; at; at = at->next)
        stages += at->entry->component.role != CI_RESAMPLER;
    ci_fitted *made = arena_zeroed(call_keep(working), 1, sizeof *made);
    if (!made || !(made->stages = arena_zeroed(call_keep(working), stages, sizeof(stage))))
        return CI_ERROR_MEMORY;
    *fitted = made;
    made->classes = train->rows.classes;
    for (size_t c = made->classes; c-- > 0;) {
        present += train->rows.class_count[c] > 0;
        made->only_class = train->rows.class_count[c] ? c : made->only_class;
    }
    if (present < 2 && pipeline_find(steps, CI_CLASSIFIER))
        return CI_OK;

    /* A step's seed does not depend on steps in other roles, so more of their work is shared. */
    for (uint64_t resamplers = 0; steps; steps = steps->next) {
        if (steps->entry->component.role == CI_RESAMPLER)
            CI_TRY(resample_step(working, steps, train, seed_for(seed, resamplers++), &train));
        else
            CI_TRY(fit_stage(working, steps, lasting, seed_for(~seed, --stages), &train,
                             &made->stages[made->stage_count++]));
    }
    return CI_OK;
}

ci_status fitted_new(call *parent, const step *steps, const frame *train, uint64_t seed,
                     const ci_fitted **fitted) {
    call working = call_child(parent, seed);
    working.keep = call_keep(parent);
    return call_end(&working, fit_steps(&working, steps, train, true, fitted));
}

ci_status fit_and_predict(call *parent, const step *steps, const frame *train, const ci_rows *test,
                          uint64_t seed, double *scores) {
    call working = call_child(parent, seed);
    const ci_fitted *fitted;
    ci_status status = fit_steps(&working, steps, train, false, &fitted);
    if (status == CI_OK)
        status = fitted_predict(&working, fitted, test->x, test->count, scores);
    return call_end(&working, status);
}
