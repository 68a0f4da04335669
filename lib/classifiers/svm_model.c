#include "classifiers/svm_model.h"

#include "classifiers/margins.h"

#include <math.h>
#include <string.h>

enum { MAX_DEGREE = 100, QUERY_BLOCK = 64, VECTOR_BLOCK = 512 };

/* Writes the margins of up to QUERY_BLOCK rows. Blocks keep the vectors in the CPU's cache. */
static ci_status margins_of(ci_call *call, const svm_model *model, const machine *by,
                            const float *x, size_t count, double *margins) {
    const kernel_routines *code = SIMD_PICK(kernel_code);
    _Alignas(64) float values[KERNEL_BATCH][VECTOR_BLOCK];
    float *const out[KERNEL_BATCH] = {values[0], values[1], values[2], values[3]};
    for (size_t i = 0; i < count; i++)
        margins[i] = model->biases[by - model->machines];
    for (size_t first = 0; first < by->vectors.count; first += VECTOR_BLOCK) {
        panels block = panels_slice(&by->vectors, first, VECTOR_BLOCK);
        for (size_t i = 0; i < count; i += KERNEL_BATCH) {
            const float *queries[KERNEL_BATCH];
            size_t batch = smaller(KERNEL_BATCH, count - i);
            for (size_t q = 0; q < batch; q++)
                queries[q] = x + (i + q) * block.columns;
            code->rows(&model->function, &block, queries, batch, out);
            for (size_t q = 0; q < batch; q++)
                margins[i + q] +=
                    code->combine(values[q], by->factors + first, panels_padded(block.count));
        }
        CI_TRY(ci_work(call, kernel_cost(count * panels_padded(block.count), block.columns)));
    }
    return CI_OK;
}

static ci_status predict_two(ci_call *call, const svm_model *model, const float *x, size_t count,
                             double *scores) {
    const machine *only = model->machines;
    double margins[QUERY_BLOCK];
    CI_TRY(margins_of(call, model, only, x, count, margins));
    for (size_t i = 0; i < count; i++, scores += call->classes) {
        scores[only->first] = 0;
        scores[only->second] = margins[i];
    }
    return CI_OK;
}

/* A class gets its votes, plus the sum of its margins squeezed within 1/3, which only breaks ties.
 */
static ci_status predict_by_vote(ci_call *call, const svm_model *model, const float *x,
                                 size_t count, double *votes) {
    size_t classes = call->classes;
    double *leans = ci_scratch(call, count * classes, sizeof *leans), margins[QUERY_BLOCK];
    if (!leans)
        return CI_ERROR_MEMORY;
    for (const machine *by = model->machines; by < model->machines + model->machine_count; by++) {
        CI_TRY(margins_of(call, model, by, x, count, margins));
        for (size_t i = 0; i < count; i++) {
            size_t first = i * classes + by->first, second = i * classes + by->second;
            double margin = isfinite(margins[i]) ? margins[i] : 0;
            votes[first] = (votes[first] > 0 ? votes[first] : 0) + (margin <= 0);
            votes[second] = (votes[second] > 0 ? votes[second] : 0) + (margin > 0);
            leans[first] -= margin;
            leans[second] += margin;
        }
    }
    for (size_t i = 0; i < count * classes; i++)
        votes[i] += leans[i] / (3 * (fabs(leans[i]) + 1));
    ci_release(call, leans);
    return CI_OK;
}

ci_status svm_model_predict(ci_call *call, const void *state, const float *x, size_t count,
                            double *scores) {
    const svm_model *model = state;
    for (size_t i = 0; i < count * call->classes; i++)
        scores[i] = -INFINITY; /* as it stays for a class that had no rows */
    for (size_t first = 0; first < count; first += QUERY_BLOCK)
        CI_TRY((model->machine_count == 1 ? predict_two : predict_by_vote)(
            call, model, x + first * call->columns, smaller(QUERY_BLOCK, count - first),
            scores + first * call->classes));
    margins_to_scores(scores, count, call->classes);
    return CI_OK;
}

static ci_status store_machine(ci_call *call, machine *stored) {
    CI_TRY(ci_store_size(call, &stored->first, call->classes - 1));
    CI_TRY(ci_store_size(call, &stored->second, call->classes - 1));
    CI_TRY(ci_store_size(call, &stored->vectors.count, UINT32_MAX));
    if (ci_loading(call))
        stored->vectors.columns = call->columns;
    size_t count = stored->vectors.count;
    CI_TRY(ci_store_array(call, &stored->factors, panels_padded(count), sizeof(double)));
    return ci_store_array(call, &stored->vectors.values, panels_size(count, call->columns),
                          sizeof(float));
}

ci_status svm_model_store(ci_call *call, void *state) {
    svm_model *model = state;
    CI_TRY(ci_store_size(call, &model->function.kind, KERNEL_KINDS - 1));
    CI_TRY(ci_store_size(call, &model->function.degree, MAX_DEGREE));
    CI_TRY(ci_store_values(call, &model->function.gamma, 1, sizeof(double)));
    CI_TRY(ci_store_values(call, &model->function.coef0, 1, sizeof(double)));
    CI_TRY(ci_store_size(call, &model->support_count, UINT32_MAX));
    CI_TRY(ci_store_array(call, &model->support, model->support_count, sizeof(double)));
    CI_TRY(ci_store_size(call, &model->machine_count, call->classes * (call->classes - 1) / 2));
    CI_TRY(ci_store_array(call, &model->biases, model->machine_count, sizeof(double)));
    if (ci_loading(call) &&
        !(model->machines = ci_keep(call, model->machine_count, sizeof(machine))))
        return CI_ERROR_MEMORY;
    for (size_t m = 0; m < model->machine_count; m++)
        CI_TRY(store_machine(call, &model->machines[m]));
    return CI_OK;
}

size_t svm_model_inspect(const void *state, const char *name, const double **values) {
    const svm_model *model = state;
    if (strcmp(name, "support") != 0)
        return 0;
    *values = model->support;
    return model->support_count;
}
