/* Predicting and scoring. */
#include "model/model.h"

#include "base/sizes.h"

#include <string.h>

enum { READ_ROWS = 32, BATCH_ROWS = 4096, BATCH_CELLS = 1 << 16, SMALL_ROOM = 512 };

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

/* Rows as row-major doubles, copied into `room` unless they are that already. */
static const double *read_rows(const input *from, size_t columns, size_t first, size_t count,
                               double *room) {
    if (from->order == CI_COLUMN_MAJOR) {
        for (size_t j = 0; j < columns; j++)
            for (size_t i = 0, at = j * from->rows + first; i < count; i++, at++)
                room[i * columns + j] = from->floats ? from->floats[at] : from->doubles[at];
    } else if (!from->floats) {
        return from->doubles + first * columns;
    } else {
        for (size_t at = 0; at < count * columns; at++)
            room[at] = from->floats[first * columns + at];
    }
    return room;
}

static ci_status refuse_infinity(const ci_model *model, const double *values, size_t first) {
    size_t at = 0, columns = model->prepared.inputs;
    while (!isinf(values[at]))
        at++;
    return FAIL(CI_ERROR_DATA, "row %zu, column %.80s is infinite; use NaN for a missing value",
                first + at / columns + 1, model->schema.columns[at % columns].name);
}

static ci_status prepare_batch(const ci_model *model, const input *from, size_t first, size_t count,
                               double *room, float *x) {
    const preparation *by = &model->prepared;
    if (from->floats && from->order == CI_ROW_MAJOR &&
        prepare_plain_floats(by, from->floats + first * by->inputs, count, x))
        return CI_OK;
    for (size_t i = 0; i < count; i += READ_ROWS) {
        size_t some = smaller(READ_ROWS, count - i);
        const double *values = read_rows(from, by->inputs, first + i, some, room);
        if (!prepare_rows(by, values, NULL, some, x + i * by->outputs))
            return refuse_infinity(model, values, first + i);
    }
    return CI_OK;
}

static ci_status predict_batches(call *working, const ci_model *model, const input *from,
                                 int *classes, double *probabilities) {
    const preparation *by = &model->prepared;
    const class_map *map = &model->decision.classes;
    size_t batch = larger(READ_ROWS, BATCH_CELLS / (by->outputs + map->count));
    batch = smaller(smaller(batch, BATCH_ROWS), from->rows);
    size_t read = smaller(batch, READ_ROWS) * by->inputs;
    size_t needed = read + batch * map->count + divide_up(batch * by->outputs, 2);

    /* A single row is worth sparing an allocation. */
    union {
        double doubles[SMALL_ROOM];
        float floats[2 * SMALL_ROOM];
    } small;
    double *room =
        needed <= SMALL_ROOM ? small.doubles : arena_unset(&working->scratch, needed, sizeof *room);
    if (!room)
        return CI_ERROR_MEMORY;
    double *inner = room + read;
    float *x = (float *)(inner + batch * map->count);
    for (size_t first = 0; first < from->rows; first += batch) {
        size_t count = smaller(batch, from->rows - first);
        CI_TRY(prepare_batch(model, from, first, count, room, x));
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
