#include "core/emission.h"

#include <string.h>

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

static void interpolate(const emission *row, float *restrict out) {
    const ci_rows *from = &row->from->rows;
    const float *a = from->x + row->row * from->columns,
                *b = from->x + row->partner * from->columns;
    float share = row->share;
    for (size_t j = 0; j < from->columns; j++)
        out[j] = a[j] + share * (b[j] - a[j]);
    for (size_t j = 0; row->from->nominal && j < from->columns; j++)
        if (from->categories[j])
            out[j] = share > 0.5F ? b[j] : a[j];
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

ci_status emission_values(const emission *row, float *x) {
    size_t columns = row->from->rows.columns;
    if (row->partner == NO_ROW) {
        memcpy(x, row->from->x + row->row * columns, columns * sizeof *x);
        return CI_OK;
    }
    if (row->point)
        memcpy(x, row->point, columns * sizeof *x);
    else
        interpolate(row, x);
    return !row->from->nominal && all_finite(x, columns) ? CI_OK : check_values(row->from, x);
}

ci_status emitter_check_classes(const emitter *output) {
    const ci_rows *input = &output->input->rows;
    bool seen[MAX_CLASSES] = {0};
    for (const emission *row = output->rows; row < output->rows + output->count; row++)
        seen[row->from->y[row->row]] = true;
    for (size_t c = 0; c < input->classes; c++)
        if (input->class_count[c] && !seen[c])
            return FAIL(CI_ERROR_PLUGIN, "it lost a class: none of the %zu rows of one is left",
                        input->class_count[c]);
    return CI_OK;
}
