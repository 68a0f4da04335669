/* Using a fitted pipeline: predicting, inspecting, saving and loading. */
#include "core/fitted.h"

#include <string.h>

call call_stage(const call *parent, const stage *working, size_t classes) {
    call child = call_child(parent, 0);
    child.api.columns = working->columns;
    child.api.classes = classes;
    child.component = working->component;
    child.step = NULL;
    clear_message();
    return child;
}

static ci_status encode_for(call *parent, const stage *taking, size_t count, const float **x) {
    if (!taking->categories)
        return CI_OK;
    float *encoded = arena_unset(&parent->scratch, count, taking->columns * sizeof *encoded);
    if (!encoded)
        return CI_ERROR_MEMORY;
    one_hot_encode(taking->categories, taking->inputs, *x, count, encoded);
    *x = encoded;
    return CI_OK;
}

static ci_status check_finite(const float *values, size_t count) {
    return all_finite(values, count) ? CI_OK : FAIL(CI_ERROR_PLUGIN, "it gave NaN or infinity");
}

ci_status fitted_transform(call *parent, const ci_fitted *fitted, const float *x, size_t count,
                           const float **transformed) {
    const stage *end = fitted->stages + fitted->stage_count;
    for (const stage *at = fitted->stages; at < end && at->component->role == CI_TRANSFORM; at++) {
        CI_TRY(encode_for(parent, at, count, &x));
        float *out = arena_unset(&parent->scratch, count, at->columns * sizeof *out);
        if (!out)
            return CI_ERROR_MEMORY;
        call child = call_stage(parent, at, fitted->classes);
        ci_status status = at->component->transform(&child.api, at->state, x, count, out);
        CI_TRY(call_end_component(&child, status == CI_OK ? check_finite(out, count * at->columns)
                                                          : status));
        x = out;
    }
    *transformed = x;
    return CI_OK;
}

/* Also caps each score at 1, which a rounded sum of votes can pass. */
static inline bool sum_to_one(double *scores, size_t count, size_t classes) {
    int sound = 1;
    for (size_t i = 0; i < count; i++, scores += classes) {
        double sum = 0;
        for (size_t c = 0; c < classes; c++) {
            sum += scores[c];
            sound &= scores[c] >= 0;
            scores[c] = scores[c] < 1 ? scores[c] : 1;
        }
        sound &= fabs(sum - 1) < 1e-3;
    }
    return sound;
}

static ci_status check_scores(double *scores, size_t count, size_t classes) {
    if (classes == 2 ? sum_to_one(scores, count, 2) : sum_to_one(scores, count, classes))
        return CI_OK;
    return FAIL(CI_ERROR_PLUGIN, "a row's scores are NaN, negative, or do not sum to one");
}

static ci_status predict_in(call *working, const ci_fitted *fitted, const float *x, size_t count,
                            double *scores) {
    const stage *last = &fitted->stages[fitted->stage_count - 1];
    CI_TRY(fitted_transform(working, fitted, x, count, &x));
    CI_TRY(encode_for(working, last, count, &x));
    call child = call_stage(working, last, fitted->classes);
    ci_status status = last->component->predict(&child.api, last->state, x, count, scores);
    return call_end_component(&child, status == CI_OK ? check_scores(scores, count, fitted->classes)
                                                      : status);
}

ci_status fitted_predict(call *parent, const ci_fitted *fitted, const float *x, size_t count,
                         double *scores) {
    memset(scores, 0, count * fitted->classes * sizeof *scores);
    if (fitted->stage_count == 0 || count == 0) {
        for (size_t i = 0; i < count; i++)
            scores[i * fitted->classes + fitted->only_class] = 1;
        return CI_OK;
    }
    call working = call_child(parent, 0);
    return call_end(&working, predict_in(&working, fitted, x, count, scores));
}

size_t fitted_inspect(const ci_fitted *fitted, const char *name, const double **values) {
    size_t count = 0;
    *values = NULL;
    for (size_t i = fitted->stage_count; i-- > 0 && count == 0;) {
        const stage *at = &fitted->stages[i];
        count = at->component->inspect ? at->component->inspect(at->state, name, values) : 0;
    }
    return count;
}

static ci_status load_stage(call *working, const char *name, ci_role role, stage *made) {
    const entry *found = registry_find(working->run->registry, slice_of(name));
    if (!found)
        return FAIL(CI_ERROR_PLUGIN,
                    "the model uses the component \"%.64s\": load the plugin that has it first",
                    name);
    if (found->component.role != role)
        return DAMAGED("a component is out of place");
    arena *memory = working->file->memory;
    CI_TRY(stage_init(memory, made, &found->component, working->categories, working->api.columns));
    made->state = arena_zeroed(memory, 1, found->component.state_size);
    return made->state ? CI_OK : CI_ERROR_MEMORY;
}

/* Leaves `working` with the columns that the next stage takes. */
static ci_status store_stage(call *working, stage *stored, ci_role role) {
    archive *file = working->file;
    const char *name = file->loading ? NULL : stored->component->name;
    CI_TRY(archive_text(file, &name));
    if (file->loading)
        CI_TRY(load_stage(working, name, role, stored));
    if (stored->categories) {
        working->api.columns = stored->columns;
        working->categories = arena_zeroed(&working->scratch, stored->columns, sizeof(uint32_t));
        if (!working->categories)
            return CI_ERROR_MEMORY;
    }
    if (!stored->component->store)
        return CI_OK;
    call child = call_stage(working, stored, working->api.classes);
    child.file = file;
    child.categories = working->categories;
    child.keep = file->loading ? file->memory : NULL;
    return call_end_component(&child, stored->component->store(&child.api, stored->state));
}

static ci_status store_stages(call *working, const ci_fitted **fitted) {
    enum { MAX_STAGES = 64, MAX_DEPTH = 128 };
    archive *file = working->file;
    if (working->depth > MAX_DEPTH)
        return DAMAGED("its pipelines nest too deeply");
    CI_TRY(archive_structs(file, fitted, 1, sizeof **fitted));
    ci_fitted *stored = (ci_fitted *)*fitted;
    if (file->loading)
        stored->classes = working->api.classes;
    CI_TRY(archive_size(file, &stored->stage_count, MAX_STAGES));
    if (stored->stage_count == 0)
        return archive_size(file, &stored->only_class, stored->classes - 1);
    CI_TRY(archive_structs(file, &stored->stages, stored->stage_count, sizeof(stage)));
    for (size_t i = 0; i < stored->stage_count; i++)
        CI_TRY(store_stage(working, &stored->stages[i],
                           i + 1 < stored->stage_count ? CI_TRANSFORM : CI_CLASSIFIER));
    return CI_OK;
}

ci_status fitted_store(call *parent, const ci_fitted **fitted) {
    call working = call_child(parent, 0);
    working.file = parent->file;
    working.categories = parent->categories;
    return call_end(&working, store_stages(&working, fitted));
}
