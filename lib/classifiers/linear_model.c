#include "classifiers/linear_model.h"

#include "classifiers/class_weight.h"
#include "classifiers/margins.h"

#include <math.h>
#include <string.h>

enum { BLOCK_VALUES = 1 << 20 }; /* about a millisecond's work */

static size_t block_rows(size_t columns) {
    return panels_padded(BLOCK_VALUES / (columns + 32) + 1);
}

typedef struct copying {
    const panels *into;
    const float *x;
} copying;

static ci_status copy_block(ci_call *call, void *context, size_t index) {
    const copying *job = context;
    size_t columns = job->into->columns, first = index * block_rows(columns);
    panels block = panels_slice(job->into, first, block_rows(columns));
    panels_fill(&block, job->x + first * columns, NULL);
    return ci_work(call, block.count * columns / 2);
}

ci_status linear_model_begin(ci_call *call, const ci_rows *rows, linear_model *model,
                             linear_problem *problem) {
    size_t count = rows->count, columns = rows->columns;
    if (!(model->classes = ci_keep(call, rows->classes, sizeof *model->classes)))
        return CI_ERROR_MEMORY;
    for (size_t c = 0; c < rows->classes; c++)
        if (rows->class_count[c] > 0)
            model->classes[model->present++] = (uint32_t)c;
    model->size = linear_outputs(model) * (columns + 1);
    model->coefficients = ci_keep(call, model->size, sizeof(double));

    const float *weights = class_weighted(call, rows);
    float *padded = ci_scratch(call, panels_padded(count), sizeof *padded);
    *problem = (linear_problem){
        .rows = {count, columns,
                 ci_scratch_unset(call, panels_size(count, columns), sizeof(float))},
        .weights = padded,
        .outputs = 1,
        .tolerance = ci_real(call, "tol"),
        .max_steps = ci_count(call, "max_iter")};
    if (!model->coefficients || !weights || !padded || !problem->rows.values)
        return CI_ERROR_MEMORY;
    memcpy(padded, weights, count * sizeof *padded);
    return ci_parallel(call, divide_up(count, block_rows(columns)), copy_block,
                       &(copying){&problem->rows, rows->x});
}

static ci_status solve(ci_call *call, const linear_problem *problem, double *coefficients) {
    bool capped;
    CI_TRY(linear_fit(call, problem, coefficients, &capped));
    if (capped)
        ci_note(call, "stopped at max_iter before converging: raise max_iter or tol");
    return CI_OK;
}

ci_status linear_model_fit_output(ci_call *call, const ci_rows *rows, linear_problem problem,
                                  const linear_model *model, size_t output) {
    int favoured = (int)model->classes[model->present == 2 ? 1 : output];
    float *targets = ci_scratch(call, panels_padded(rows->count), sizeof *targets);
    if (!(problem.targets = targets))
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < rows->count; i++)
        targets[i] = rows->y[i] == favoured ? 1 : -1;
    return solve(call, &problem, model->coefficients + output * (rows->columns + 1));
}

ci_status linear_model_fit_jointly(ci_call *call, const ci_rows *rows, linear_problem problem,
                                   const linear_model *model) {
    float *targets = ci_scratch(call, panels_padded(rows->count), sizeof *targets);
    if (!(problem.targets = targets))
        return CI_ERROR_MEMORY;
    for (size_t k = 0; k < model->present; k++)
        for (size_t i = 0; i < rows->class_count[model->classes[k]]; i++)
            targets[rows->members[model->classes[k]][i]] = (float)k;
    problem.loss = LOSS_SOFTMAX;
    problem.outputs = model->present;
    return solve(call, &problem, model->coefficients);
}

ci_status linear_model_predict(ci_call *call, const void *state, const float *x, size_t count,
                               double *scores) {
    const linear_model *model = state;
    const margin_routines *code = SIMD_PICK(margin_code);
    size_t columns = call->columns, classes = call->classes, outputs = linear_outputs(model);
    const uint32_t *favoured = model->classes + model->present - outputs;
    for (size_t i = 0; model->present < classes && i < count * classes; i++)
        scores[i] = -INFINITY;
    for (size_t i = 0; i < count; i++)
        scores[i * classes + model->classes[0]] = 0;
    for (size_t k = 0; k < outputs; k++)
        code->linear(model->coefficients + k * (columns + 1), x, count, columns,
                     scores + favoured[k], classes);
    margins_to_scores(scores, count, classes);
    return ci_work(call, count * (model->size / 8 + 4 * outputs));
}

ci_status linear_model_store(ci_call *call, void *state) {
    linear_model *model = state;
    CI_TRY(ci_store_size(call, &model->present, call->classes));
    CI_TRY(ci_store_array(call, &model->classes, model->present, sizeof *model->classes));
    bool sound = model->present >= 2;
    for (size_t k = 0; k < model->present; k++)
        sound &= model->classes[k] < call->classes;
    if (!sound)
        return ci_fail(call, CI_ERROR_FORMAT, "its saved classes are out of range");
    if (ci_loading(call))
        model->size = linear_outputs(model) * (call->columns + 1);
    return ci_store_array(call, &model->coefficients, model->size, sizeof(double));
}

size_t linear_model_inspect(const void *state, const char *name, const double **values) {
    const linear_model *model = state;
    if (strcmp(name, "coefficients") != 0)
        return 0;
    *values = model->coefficients;
    return model->size;
}
