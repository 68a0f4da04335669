/* Permutation importance (Breiman, 2001): how far the ROC AUC of held-out rows falls when one
 * column is shuffled among them. The model's pipelines are fitted again on each fold for this. */
#include "search/result.h"

#include "base/sizes.h"

#include <string.h>

/* One fold's model, and a sample of the rows that it did not train on. */
typedef struct probe {
    const finale *end;
    member members[MAX_MEMBERS];
    preparation prepared;
    size_t count;
    uint32_t *rows, *donors; /* of the dataset */
    int *truth;
    double *weights;
    double *areas; /* per column, and last with none shuffled */
} probe;

static ci_status predict_shuffled(ci_call *api, void *context, size_t shuffled) {
    const probe *with = context;
    const blend *mix = &with->end->blend;
    const double *values = with->end->search->plan.table.data->values;
    size_t inputs = with->prepared.inputs, outputs = with->prepared.outputs;
    call *working = call_of(api);
    predictions made;
    CI_TRY(predictions_init(&working->scratch, mix->decision.classes, with->count, &made));
    double *row = ci_scratch_unset(api, inputs, sizeof *row);
    double *inner = ci_scratch_unset(api, with->count, made.classes * sizeof *inner);
    float *x = ci_scratch_unset(api, with->count, outputs * sizeof *x);
    if (!row || !inner || !x)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < with->count; i++) {
        memcpy(row, values + with->rows[i] * inputs, inputs * sizeof *row);
        if (shuffled < inputs)
            row[shuffled] = values[with->donors[i] * inputs + shuffled];
        prepare_rows(&with->prepared, row, NULL, 1, x + i * outputs);
    }
    CI_TRY(
        members_predict(working, with->members, mix->count, &mix->decision, x, with->count, inner));
    decision_apply(&mix->decision, inner, with->count, made.predicted, made.probabilities);
    made.truth = with->truth;
    made.weights = with->weights;
    return metric_of(METRIC_ROC_AUC, &made, &with->areas[shuffled]);
}

/* Takes evenly spaced rows of each class, few enough that a wide table stays affordable. */
static ci_status sample_rows(call *root, const split *fold, probe *made) {
    const plan *folds = &made->end->search->plan;
    const ci_rows *test = &fold->test->rows;
    size_t most = larger(100, 20000 / made->prepared.inputs);
    made->rows = arena_unset(&root->scratch, test->count, 2 * sizeof *made->rows);
    made->truth = arena_unset(&root->scratch, test->count, sizeof *made->truth);
    made->weights = arena_unset(&root->scratch, test->count, sizeof *made->weights);
    if (!made->rows || !made->truth || !made->weights)
        return CI_ERROR_MEMORY;
    made->donors = made->rows + test->count;
    for (size_t c = 0; c < test->classes; c++) {
        size_t stride = divide_up(test->class_count[c], most);
        for (size_t at = 0; at < test->class_count[c]; at += stride, made->count++) {
            size_t held = fold->offset + test->members[c][at];
            made->rows[made->count] = folds->rows[held];
            made->donors[made->count] =
                folds->rows[fold->offset + rng_below(&root->stream, test->count)];
            made->truth[made->count] = folds->truth[held];
            made->weights[made->count] = folds->weights[held] * (double)stride;
        }
    }
    return CI_OK;
}

static ci_status probe_fold(call *root, const finale *end, const split *fold, double *areas) {
    probe with = {.end = end, .prepared = fold->prepared, .areas = areas};
    const ci_model *model = end->result->model;
    for (size_t m = 0; m < end->blend.count; m++) {
        with.members[m] = model->members[m];
        CI_TRY(fitted_new(root, end->blend.members[m]->steps, fold->train, root->stream.state,
                          &with.members[m].fitted));
    }
    CI_TRY(sample_rows(root, fold, &with));
    return call_parallel(root, with.prepared.inputs + 1, predict_shuffled, &with);
}

ci_status measure_importance(finale *end) {
    enum { ENOUGH_ROWS = 5000 };
    const ci_search *search = end->search;
    const plan *folds = &search->plan;
    ci_result *result = end->result;
    size_t columns = folds->table.data->schema.column_count, probed = 0;
    double *areas = arena_unset(&end->scratch, columns + 1, sizeof *areas);
    double *falls = arena_zeroed(&result->memory, columns, sizeof *falls);
    if (!areas || !falls)
        return CI_ERROR_MEMORY;
    for (size_t s = 0;
         s < folds->split_count / folds->repeats && folds->splits[s].offset < ENOUGH_ROWS; s++) {
        call root = call_root(&search->shop.run, NULL, seed_for(search_settings(search)->seed, s));
        ci_status status = call_end(&root, probe_fold(&root, end, &folds->splits[s], areas));
        if (may_do_without(root.run, status))
            break;
        CI_TRY(status);
        if (isnan(areas[columns]))
            continue;
        probed++;
        for (size_t j = 0; j < columns; j++)
            falls[j] += (areas[columns] - areas[j] - falls[j]) / (double)probed;
    }
    result->importance = probed ? falls : NULL;
    return probed ? CI_OK
                  : notes_add(&result->notes, &result->memory,
                              "the budget left no room to measure which columns matter");
}
