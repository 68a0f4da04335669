#include "classifiers/additive.h"

#include "classifiers/margins.h"
#include "numeric/trees/leaves.h"

#include <float.h>
#include <math.h>
#include <string.h>

ci_status additive_init(ci_call *call, const ci_rows *rows, size_t rounds, additive *model) {
    model->constants = ci_keep(call, rows->classes, sizeof *model->constants);
    model->lists = ci_keep(call, rows->classes, sizeof *model->lists);
    model->round_weights = ci_keep(call, rounds, sizeof *model->round_weights);
    if (!model->constants || !model->lists || !model->round_weights)
        return CI_ERROR_MEMORY;
    for (size_t c = 0; c < rows->classes; c++) {
        model->constants[c] = rows->class_count[c] ? 0 : -INFINITY;
        model->lists[c].trees = ci_keep(call, additive_grows(rows, c) ? rounds : 0, sizeof(tree));
        if (!model->lists[c].trees)
            return CI_ERROR_MEMORY;
    }
    return CI_OK;
}

size_t classes_with_rows(const ci_rows *rows) {
    size_t present = 0;
    for (size_t c = 0; c < rows->classes; c++)
        present += rows->class_count[c] > 0;
    return present;
}

ci_status additive_predict(ci_call *call, const void *state, const float *x, size_t count,
                           double *scores) {
    const additive *model = state;
    size_t classes = call->classes;
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < classes; c++)
            scores[i * classes + c] = model->constants[c];
    for (size_t c = 0; c < classes; c++)
        if (model->lists[c].count)
            CI_TRY(add_leaves(call, &model->lists[c], 1, x, count, scores + c, classes));
    margins_to_scores(scores, count, classes);
    return CI_OK;
}

ci_status additive_store(ci_call *call, void *state) {
    additive *model = state;
    CI_TRY(ci_store_size(call, &model->rounds, UINT32_MAX));
    CI_TRY(ci_store_array(call, &model->round_weights, model->rounds, sizeof(double)));
    CI_TRY(ci_store_array(call, &model->constants, call->classes, sizeof(double)));
    if (ci_loading(call))
        model->lists = ci_keep(call, call->classes, sizeof *model->lists);
    if (!model->lists)
        return CI_ERROR_MEMORY;
    for (size_t c = 0; c < call->classes; c++) {
        if (!(model->constants[c] <= FLT_MAX))
            return ci_fail(call, CI_ERROR_FORMAT, "a saved class's margin is damaged");
        CI_TRY(store_trees(call, &model->lists[c], 1, -FLT_MAX, FLT_MAX));
    }
    return CI_OK;
}

size_t additive_inspect(const void *state, const char *name, const double **values) {
    const additive *model = state;
    if (strcmp(name, "member_weights") != 0)
        return 0;
    *values = model->round_weights;
    return model->rounds;
}
