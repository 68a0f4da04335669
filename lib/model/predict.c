/* Predicting and scoring. */
#include "model/model.h"

#include "base/sizes.h"

#include <string.h>

ci_status members_predict(call *working, const member *members, size_t member_count,
                          const decision *by, const float *x, size_t count, double *inner) {
    size_t classes = by->classes.count;
    if (!by->tuned)
        return fitted_predict(working, members->fitted, x, count, inner);
    size_t cells = count * classes;
    double *scores = arena_unset(&working->scratch, cells, sizeof(double) + sizeof(float));
    if (!scores)
        return CI_ERROR_MEMORY;
    float *logits = (float *)(scores + cells);
    memset(inner, 0, cells * sizeof *inner);
    for (const member *at = members; at < members + member_count; at++) {
        CI_TRY(fitted_predict(working, at->fitted, x, count, scores));
        logits_of_scores(scores, count, classes, at->floor, logits);
        logits_add(logits, count, classes, at->weight, inner);
    }
    decision_probabilities(by, inner, count);
    arena_release(&working->scratch, scores);
    return CI_OK;
}

/* A host's array of either type. */
typedef struct input {
    const double *doubles;
    const float *floats;
    size_t rows;
    ci_order order;
} input;

static ci_status read_row(const ci_model *model, const input *from, size_t row, double *values) {
    size_t columns = model->prepared.inputs;
    bool by_row = from->order == CI_ROW_MAJOR;
    size_t at = by_row ? row * columns : row, stride = by_row ? 1 : from->rows;
    for (size_t j = 0; j < columns; j++, at += stride) {
        values[j] = from->doubles ? from->doubles[at] : from->floats[at];
        if (isinf(values[j]))
            return FAIL(CI_ERROR_DATA,
                        "row %zu, column %.80s is infinite; use NaN for a missing value", row + 1,
                        model->schema.columns[j].name);
    }
    return CI_OK;
}

static ci_status predict_batches(call *working, const ci_model *model, const input *from,
                                 int *classes, double *probabilities) {
    enum { BATCH_CELLS = 1 << 18, MOST_ROWS = 8192, FEWEST_ROWS = 64 };
    const preparation *by = &model->prepared;
    const class_map *map = &model->decision.classes;
    size_t batch = larger(FEWEST_ROWS, BATCH_CELLS / (by->outputs + map->count));
    batch = smaller(smaller(batch, MOST_ROWS), from->rows);
    double *values =
        arena_unset(&working->scratch, by->inputs + batch * map->count, sizeof *values);
    float *x = arena_unset(&working->scratch, batch, by->outputs * sizeof *x);
    if (!values || !x)
        return CI_ERROR_MEMORY;
    double *inner = values + by->inputs;
    for (size_t first = 0; first < from->rows; first += batch) {
        size_t count = smaller(batch, from->rows - first);
        for (size_t i = 0; i < count; i++) {
            CI_TRY(read_row(model, from, first + i, values));
            prepare_row(by, values, x + i * by->outputs);
        }
        CI_TRY(members_predict(working, model->members, model->member_count, &model->decision, x,
                               count, inner));
        decision_apply(&model->decision, inner, count, classes ? classes + first : NULL,
                       probabilities ? probabilities + first * map->named_count : NULL);
    }
    return CI_OK;
}

static ci_status predict(const ci_model *model, input from, int *classes, double *probabilities) {
    if (from.order != CI_ROW_MAJOR && from.order != CI_COLUMN_MAJOR)
        return FAIL(CI_ERROR_ARGUMENT, "the order is CI_ROW_MAJOR or CI_COLUMN_MAJOR, not %d",
                    from.order);
    const runtime run = {.registry = model->registry};
    call root = call_root(&run, NULL, 0);
    return call_end(&root, predict_batches(&root, model, &from, classes, probabilities));
}

ci_status ci_model_predict_doubles(const ci_model *model, const double *values, size_t rows,
                                   ci_order order, int *classes, double *probabilities) {
    REQUIRE(model);
    REQUIRE(values);
    return predict(model, (input){values, NULL, rows, order}, classes, probabilities);
}

ci_status ci_model_predict_floats(const ci_model *model, const float *values, size_t rows,
                                  ci_order order, int *classes, double *probabilities) {
    REQUIRE(model);
    REQUIRE(values);
    return predict(model, (input){NULL, values, rows, order}, classes, probabilities);
}

ci_status ci_model_predict(const ci_model *model, const ci_dataset *data, int *classes,
                           double *probabilities) {
    REQUIRE(model);
    REQUIRE(data);
    ci_dataset *aligned;
    CI_TRY(dataset_align(data, &model->schema, false, &aligned));
    ci_status status = ci_model_predict_doubles(model, (aligned ? aligned : data)->values,
                                                data->rows, CI_ROW_MAJOR, classes, probabilities);
    ci_dataset_free(aligned);
    return status;
}

static ci_status score_aligned(arena *scratch, const ci_model *model, const ci_dataset *data,
                               ci_scores **scores) {
    predictions made;
    CI_TRY(predictions_init(scratch, model->decision.classes, data->rows, &made));
    double *weights = arena_unset(scratch, data->rows, sizeof *weights);
    if (!weights)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < data->rows; i++)
        weights[i] = data->weights ? data->weights[i] : 1;
    made.truth = data->labels;
    made.weights = weights;
    CI_TRY(ci_model_predict_doubles(model, data->values, data->rows, CI_ROW_MAJOR, made.predicted,
                                    made.probabilities));
    return scores_new(&made, scores);
}

ci_status ci_model_score(const ci_model *model, const ci_dataset *data, ci_scores **scores) {
    REQUIRE_OUTPUT(scores);
    REQUIRE(model);
    REQUIRE(data);
    if (!data->labels)
        return FAIL(CI_ERROR_DATA, "the rows have no labels to score against");
    ci_dataset *aligned;
    CI_TRY(dataset_align(data, &model->schema, true, &aligned));
    arena scratch = {0};
    ci_status status = score_aligned(&scratch, model, aligned ? aligned : data, scores);
    arena_free(&scratch);
    ci_dataset_free(aligned);
    return status;
}
