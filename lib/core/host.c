/* The table of services that components call. Each checks what a plugin could get wrong. */
#include "base/hash.h"
#include "base/text.h"
#include "core/fitted.h"
#include "core/resample.h"
#include "core/views.h"

#include <string.h>

static const param_value *find_value(ci_call *api, const char *name) {
    static const param_value unknown = {.text = "", .number = NAN};
    call *asking = call_of(api);
    const step *own = asking->step;
    for (size_t i = 0; own && i < own->entry->param_count; i++)
        if (strcmp(own->entry->params[i].table->name, name) == 0)
            return &own->values[i];
    set_message(own ? "it read the parameter %s, which is not in its table"
                    : "it read the parameter %s after fitting; keep the value in its state",
                name);
    call_fault(asking, CI_ERROR_PLUGIN);
    return &unknown;
}

static double get_number(ci_call *api, const char *name) { return find_value(api, name)->number; }
static const char *get_text(ci_call *api, const char *name) { return find_value(api, name)->text; }

static size_t get_list(ci_call *api, const char *name, const double **values) {
    const param_value *found = find_value(api, name);
    *values = found->list;
    return found->list_count;
}

static void *allocate(ci_call *api, size_t count, size_t size, ci_memory kind) {
    call *asking = call_of(api);
    if (kind == CI_SCRATCH_UNSET)
        return arena_unset(&asking->scratch, count, size);
    return arena_zeroed(kind == CI_KEPT ? call_keep(asking) : &asking->scratch, count, size);
}

static void release(ci_call *api, void *scratch) { arena_release(&call_of(api)->scratch, scratch); }

static const char *format_text(ci_call *api, const char *format, va_list arguments) {
    return arena_format_v(&call_of(api)->scratch, format, arguments);
}

static uint64_t draw(ci_call *api) { return rng_next(&call_of(api)->stream); }
static ci_status work(ci_call *api, uint64_t amount) { return call_work(call_of(api), amount); }

static ci_status set_error(ci_call *api, ci_status status, const char *format, va_list arguments) {
    (void)api;
    set_message_v(format, arguments);
    return status;
}

static void note(ci_call *api, const char *format, va_list arguments) {
    enum { MAX_NOTES = 50 };
    call *noting = call_of(api);
    notebook *book = noting->run->notebook;
    if (!book)
        return;
    char line[MESSAGE_SIZE];
    format_into_v(line, sizeof line, format, arguments);
    pthread_mutex_lock(&book->lock);
    if (book->notes.count < MAX_NOTES)
        call_fault(noting,
                   notes_add(&book->notes, &book->memory, "%s: %s", noting->component->name, line));
    pthread_mutex_unlock(&book->lock);
}

static ci_status parallel(ci_call *api, size_t count, ci_task_fn task, void *context) {
    return call_parallel(call_of(api), count, task, context);
}

static ci_status cached(ci_call *api, const ci_rows *rows, const char *key, uint64_t seed,
                        ci_compute_fn compute, const void *context, const void **result) {
    return call_cached(call_of(api), if_recurring(frame_of(rows)), hash_text(seed, key), seed,
                       compute, context, result);
}

static ci_status nearest(ci_call *api, const ci_rows *rows, int from, int among, size_t k,
                         ci_neighbours *found) {
    return view_nearest(call_of(api), frame_of(rows), from, among, k, found);
}

static ci_status one_hot(ci_call *api, const ci_rows *rows, const ci_rows **encoded) {
    const frame *made;
    CI_TRY(view_one_hot(call_of(api), frame_of(rows), &made));
    *encoded = &made->rows;
    return CI_OK;
}

static ci_status subset(ci_call *api, const ci_rows *rows, const uint32_t *index, size_t count,
                        const float *weights, const ci_rows **chosen) {
    const frame *made;
    CI_TRY(work(api, count * (10 + rows->columns)));
    CI_TRY(frame_subset(&call_of(api)->scratch, frame_of(rows), index, count, weights, &made));
    *chosen = &made->rows;
    return CI_OK;
}

static ci_status parse_inner(ci_call *api, const char *text, ci_role ending, step **steps) {
    enum { MAX_DEPTH = 100 };
    call *asking = call_of(api);
    if (!asking->step)
        return FAIL(CI_ERROR_PLUGIN, "it named a pipeline outside `fit` and `resample`");
    if (asking->depth > MAX_DEPTH)
        return FAIL(CI_ERROR_FIT, "components nest too deeply");
    parser by = {.memory = &asking->scratch, .registry = asking->run->registry};
    return pipeline_parse(&by, text, ending, steps);
}

static ci_status resample(ci_call *api, const char *text, const ci_rows *rows,
                          const ci_rows **resampled) {
    step *steps;
    const frame *made;
    CI_TRY(parse_inner(api, text, CI_RESAMPLER, &steps));
    CI_TRY(resample_steps(call_of(api), steps, frame_of(rows), draw(api), &made));
    *resampled = &made->rows;
    return CI_OK;
}

static ci_status fit(ci_call *api, const char *text, const ci_rows *rows,
                     const ci_fitted **fitted) {
    step *steps;
    CI_TRY(parse_inner(api, text, CI_CLASSIFIER, &steps));
    return fitted_new(call_of(api), steps, frame_of(rows), draw(api), fitted);
}

static ci_status predict(ci_call *api, const ci_fitted *fitted, const float *x, size_t count,
                         double *scores) {
    return fitted_predict(call_of(api), fitted, x, count, scores);
}

typedef struct scoring {
    const step *steps;
    const ci_rows *train, *test;
} scoring;

static ci_status compute_scores(ci_call *api, const void *context, const void **result) {
    const scoring *asked = context;
    double *scores = ci_keep(api, asked->test->count, asked->train->classes * sizeof *scores);
    if (!(*result = scores))
        return CI_ERROR_MEMORY;
    return fit_and_predict(call_of(api), asked->steps, frame_of(asked->train), asked->test,
                           draw(api), scores);
}

static ci_status fit_predict(ci_call *api, const char *text, const ci_rows *train,
                             const ci_rows *test, double *scores) {
    step *steps;
    CI_TRY(parse_inner(api, text, CI_CLASSIFIER, &steps));
    if (train->columns != test->columns)
        return FAIL(CI_ERROR_PLUGIN, "its training and test rows have different columns");
    uint64_t seed = draw(api);
    const uint64_t key[] = {pipeline_key(steps), frame_digest(frame_of(test)), seed,
                            frame_of(train)->transient};
    const void *result;
    CI_TRY(call_cached(call_of(api), frame_of(train), hash_bytes(0, key, sizeof key), seed,
                       compute_scores, &(scoring){steps, train, test}, &result));
    memcpy(scores, result, test->count * train->classes * sizeof *scores);
    return CI_OK;
}

static bool loading(ci_call *api) { return call_of(api)->file && call_of(api)->file->loading; }

static ci_status check_storing(ci_call *api, size_t size) {
    if (!call_of(api)->file)
        return FAIL(CI_ERROR_PLUGIN, "it stored values outside its `store` function");
    if (size != 1 && size != 2 && size != 4 && size != 8)
        return FAIL(CI_ERROR_PLUGIN, "it stored numbers of %zu bytes, not 1, 2, 4 or 8", size);
    return CI_OK;
}

static ci_status store_size(ci_call *api, size_t *size, size_t limit) {
    CI_TRY(check_storing(api, 8));
    return call_fault(call_of(api), archive_size(call_of(api)->file, size, limit));
}

static ci_status store_values(ci_call *api, void *values, size_t count, size_t size) {
    CI_TRY(check_storing(api, size));
    return call_fault(call_of(api), archive_values(call_of(api)->file, values, count, size));
}

static ci_status store_array(ci_call *api, void *pointer, size_t count, size_t size) {
    CI_TRY(check_storing(api, size));
    return call_fault(call_of(api), archive_array(call_of(api)->file, pointer, count, size));
}

static ci_status store_fitted(ci_call *api, const ci_fitted **fitted) {
    CI_TRY(check_storing(api, 8));
    return call_fault(call_of(api), fitted_store(call_of(api), fitted));
}

const ci_host host_services = {
    .size = sizeof(ci_host),
    .number = get_number,
    .text = get_text,
    .list = get_list,
    .allocate = allocate,
    .release = release,
    .format = format_text,
    .random = draw,
    .work = work,
    .set_error = set_error,
    .note = note,
    .parallel = parallel,
    .cached = cached,
    .nearest = nearest,
    .one_hot = one_hot,
    .subset = subset,
    .emit_copy = emit_copy,
    .emit_between = emit_between,
    .emit_point = emit_point,
    .emit_rows = emit_rows,
    .resample = resample,
    .fit = fit,
    .predict = predict,
    .fit_predict = fit_predict,
    .inspect = fitted_inspect,
    .loading = loading,
    .store_size = store_size,
    .store_values = store_values,
    .store_array = store_array,
    .store_fitted = store_fitted,
};
