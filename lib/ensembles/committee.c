#include "ensembles/committee.h"

#include "base/sizes.h"
#include "numeric/dense.h"

#include <string.h>

ci_status committee_init(ci_call *call, size_t count, committee *made) {
    *made = (committee){count, ci_keep(call, count, sizeof *made->members),
                        ci_keep(call, count, sizeof *made->shares)};
    if (!made->members || !made->shares)
        return CI_ERROR_MEMORY;
    for (size_t m = 0; m < count; m++)
        made->shares[m] = 1 / (double)count;
    return CI_OK;
}

ci_status committee_predict(ci_call *call, const void *state, const float *x, size_t count,
                            double *scores) {
    enum { BLOCK_ROWS = 2048 };
    const committee *model = state;
    size_t classes = call->classes;
    double *own = ci_scratch_unset(call, smaller(count, BLOCK_ROWS) * classes, sizeof *own);
    if (!own)
        return CI_ERROR_MEMORY;
    memset(scores, 0, count * classes * sizeof *scores);
    for (size_t first = 0; first < count; first += BLOCK_ROWS) {
        size_t rows = smaller(BLOCK_ROWS, count - first);
        for (size_t m = 0; m < model->count; m++) {
            CI_TRY(ci_predict(call, model->members[m], x + first * call->columns, rows, own));
            dense_add(scores + first * classes, model->shares[m], own, rows * classes);
        }
    }
    return CI_OK;
}

ci_status committee_store(ci_call *call, void *state) {
    committee *model = state;
    CI_TRY(ci_store_size(call, &model->count, UINT32_MAX));
    CI_TRY(ci_store_array(call, &model->shares, model->count, sizeof *model->shares));
    if (ci_loading(call) && !(model->members = ci_keep(call, model->count, sizeof *model->members)))
        return CI_ERROR_MEMORY;
    for (size_t m = 0; m < model->count; m++)
        CI_TRY(ci_store_fitted(call, &model->members[m]));
    return CI_OK;
}
