/* Resampling a dataset, and giving the rows back in its own units. */
#include "api/solo.h"
#include "core/resample.h"
#include "data/prepare_kernels.h"
#include "model/model.h"

#include <float.h>
#include <string.h>

struct ci_resampler {
    solo base;
};

typedef struct translation {
    const ci_dataset *data;
    preparation prepared;
    const frame *input;
    double **categories;
    double *deviations; /* NaN for a nominal column */
    float *made;        /* one new row */
    ci_dataset **output;
} translation;

/* Learns the way back: a number's deviation, and for each code a category that has it. */
static ci_status prepare_return(arena *memory, translation *by) {
    const preparation *prepared = &by->prepared;
    by->categories = arena_zeroed(memory, prepared->inputs, sizeof *by->categories);
    by->deviations = arena_unset(memory, prepared->inputs, sizeof *by->deviations);
    by->made = arena_unset(memory, prepared->inputs, sizeof *by->made);
    if (!by->categories || !by->deviations || !by->made)
        return CI_ERROR_MEMORY;
    for (size_t j = 0; j < prepared->inputs; j++)
        by->deviations[j] = prepared->scales[j] > 0 ? 1 / prepared->scales[j] : 0;
    for (size_t n = 0; n < prepared->nominal_count; n++) {
        size_t j = prepared->nominals[n].column;
        double *listed = by->categories[j] = arena_zeroed(memory, MAX_CODES, sizeof *listed);
        if (!listed)
            return CI_ERROR_MEMORY;
        by->deviations[j] = NAN;
        for (size_t at = j; at < by->data->rows * prepared->inputs; at += prepared->inputs)
            listed[(size_t)by->input->x[at]] = by->data->values[at];
    }
    return CI_OK;
}

/* One value that the source's own is no guide to: it is missing, a category, or about to overflow.
 */
static double restore_awkward(const translation *by, size_t row, size_t j) {
    size_t columns = by->prepared.inputs;
    const size_t parents[] = {(*by->output)->sources[row] * columns + j,
                              (*by->output)->partners[row] * columns + j};
    float made = by->made[j];
    for (size_t i = 0; i < 2; i++)
        if (made == by->input->x[parents[i]] && !isnan(by->data->values[parents[i]]))
            return by->data->values[parents[i]];
    if (by->categories[j])
        return by->categories[j][(size_t)made];
    double scale = by->prepared.scales[j];
    if (scale == 0 || made == (float)by->prepared.fills[j])
        return by->prepared.medians[j];
    return fmax(fmin(by->prepared.centres[j] + made / scale, DBL_MAX), -DBL_MAX);
}

static ci_status restore(const translation *by, const emission *made, size_t row, double *out) {
    size_t columns = by->prepared.inputs, source = (*by->output)->sources[row] * columns;
    CI_TRY(emission_values(made, by->made));
    if (SIMD_PICK(preparing)->restore(by->data->values + source, by->input->x + source, by->made,
                                      by->deviations, columns, out))
        return CI_OK;
    for (size_t j = 0; j < columns; j++)
        if (!isfinite(out[j]))
            out[j] = restore_awkward(by, row, j);
    return CI_OK;
}

/* Gives each output row its source's entry of a per-row array, if the input has one. */
static ci_status carry(ci_dataset *to, void *pointer, const void *from, size_t size) {
    if (!from)
        return CI_OK;
    char *carried = arena_unset(&to->memory, to->rows, size);
    for (size_t i = 0; carried && i < to->rows; i++)
        memcpy(carried + i * size, (const char *)from + to->sources[i] * size, size);
    memcpy(pointer, &carried, sizeof carried);
    return carried ? CI_OK : CI_ERROR_MEMORY;
}

static ci_status write_rows(void *context, const emitter *emitted) {
    const translation *by = context;
    const ci_dataset *data = by->data;
    size_t columns = data->schema.column_count;
    CI_TRY(dataset_new(&data->schema, emitted->count, true, by->output));
    ci_dataset *to = *by->output;
    to->sources = arena_unset(&to->memory, to->rows, 2 * sizeof *to->sources);
    if (!to->sources)
        return CI_ERROR_MEMORY;
    to->partners = to->sources + to->rows;
    for (size_t i = 0; i < to->rows; i++) {
        const emission *row = &emitted->rows[i];
        size_t source = to->sources[i] = frame_source(row->from, row->row);
        to->partners[i] = emission_partner(row);
        to->labels[i] = data->labels[source];
        if (to->partners[i] == NO_ROW)
            memcpy(to->values + i * columns, data->values + source * columns,
                   columns * sizeof(double));
        else
            CI_TRY(restore(by, row, i, to->values + i * columns));
    }
    CI_TRY(carry(to, &to->weights, data->weights, sizeof *data->weights));
    CI_TRY(carry(to, &to->groups, data->groups, sizeof *data->groups));
    CI_TRY(carry(to, &to->times, data->times, sizeof *data->times));
    return carry(to, &to->folds, data->folds, sizeof *data->folds);
}

static ci_status resample_noting(solo *handle, call *root, const labels *table,
                                 ci_dataset **resampled) {
    translation by = {.data = table->data, .output = resampled};
    bool blind = true;
    for (const step *at = handle->steps; at; at = at->next)
        blind &= step_has(at, CI_IGNORES_VALUES) && step_has(at, CI_ONLY_SELECTS);
    if (!blind)
        CI_TRY(prepare_fit(&root->scratch, table, table->rows, table->count, PREPARE_PLAIN,
                           &by.prepared));
    CI_TRY(
        frame_of_rows(&root->scratch, table, &by.prepared, table->rows, table->count, &by.input));
    CI_TRY(prepare_return(&root->scratch, &by));
    CI_TRY(resample_into(root, handle->steps, by.input, root->stream.state, write_rows, &by));
    return notes_add_sorted(&(*resampled)->notes, &(*resampled)->memory,
                            &root->run->notebook->notes);
}

static ci_status resample(solo *handle, call *root, const labels *table, void *output) {
    notebook book = {.lock = PTHREAD_MUTEX_INITIALIZER};
    runtime run = *root->run;
    run.notebook = &book;
    call noting = call_root(&run, NULL, root->stream.state);
    ci_status status = call_end(&noting, resample_noting(handle, &noting, table, output));
    arena_free(&book.memory);
    return status;
}

ci_status ci_resampler_new(const ci_registry *registry, const char *pipeline, const char *options,
                           ci_resampler **resampler) {
    REQUIRE_OUTPUT(resampler);
    REQUIRE(pipeline);
    return solo_new(sizeof **resampler, registry, pipeline, options, CI_RESAMPLER, resampler);
}

ci_status ci_resampler_apply(ci_resampler *resampler, const ci_dataset *data,
                             ci_dataset **resampled) {
    REQUIRE_OUTPUT(resampled);
    REQUIRE(resampler);
    REQUIRE(data);
    ci_dataset *made = NULL;
    ci_status status = solo_run(&resampler->base, data, false, resample, &made);
    if (status == CI_OK)
        *resampled = made;
    else
        ci_dataset_free(made);
    return status;
}

void ci_resampler_cancel(ci_resampler *resampler) { solo_cancel((solo *)resampler); }
void ci_resampler_free(ci_resampler *resampler) { solo_free((solo *)resampler); }
