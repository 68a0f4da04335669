#include "data/labels.h"

#include "base/order.h"

#include <math.h>

static ci_status list_rows(arena *memory, const double *weights, labels *made) {
    size_t rows = made->data->rows;
    if (!(made->rows = arena_unset(memory, rows, sizeof *made->rows)))
        return CI_ERROR_MEMORY;
    double heaviest = 0, lightest = INFINITY;
    for (size_t i = 0; i < rows; i++) {
        double weight = weights ? weights[i] : 1;
        if (weight == 0)
            continue;
        made->rows[made->count++] = (uint32_t)i;
        heaviest = weight > heaviest ? weight : heaviest;
        lightest = weight < lightest ? weight : lightest;
    }
    if (!weights || heaviest <= lightest)
        return CI_OK;
    if (!(made->weights = arena_unset(memory, rows, sizeof *made->weights)))
        return CI_ERROR_MEMORY;
    double mean = 0;
    for (size_t i = 0; i < rows; i++)
        mean += weights[i] / heaviest / (double)made->count;
    for (size_t i = 0; i < rows; i++)
        made->weights[i] = (float)fmax(weights[i] / heaviest / mean, 1e-20);
    return CI_OK;
}

static ci_status number_classes(arena *memory, labels *made) {
    const ci_dataset *data = made->data;
    size_t named = made->classes.named_count = data->schema.class_count;
    double *keys = arena_zeroed(memory, named, sizeof *keys);
    int *inner = arena_zeroed(memory, named, sizeof *inner);
    made->classes.named = arena_zeroed(memory, named, sizeof(size_t));
    made->class_rows = arena_zeroed(memory, named, sizeof(size_t));
    made->y = arena_unset(memory, data->rows, sizeof *made->y);
    if (!keys || !inner || !made->classes.named || !made->class_rows || !made->y)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < made->count; i++)
        keys[data->labels[made->rows[i]]]--;
    keys[data->schema.positive] += 0.5; /* last among its equals */
    const uint32_t *order = order_of(memory, keys, named);
    if (!order)
        return CI_ERROR_MEMORY;
    size_t count = 0;
    for (; count < named && keys[order[count]] < 0; count++) {
        made->classes.named[count] = order[count];
        made->class_rows[count] = (size_t)ceil(-keys[order[count]]);
        inner[order[count]] = (int)count;
    }
    made->classes.count = count;
    made->classes.positive =
        keys[data->schema.positive] < 0 ? (size_t)inner[data->schema.positive] : count - 1;
    for (size_t i = 0; i < data->rows; i++)
        made->y[i] = inner[data->labels[i]];
    return CI_OK;
}

ci_status labels_init(arena *memory, const ci_dataset *data, bool weighted, labels *made) {
    *made = (labels){.data = data};
    if (!data->labels)
        return FAIL(CI_ERROR_DATA, "the rows have no labels to learn from");
    if (data->schema.column_count == 0)
        return FAIL(CI_ERROR_DATA, "there is no column to learn from, besides the target");
    CI_TRY(list_rows(memory, weighted ? data->weights : NULL, made));
    if (made->count == 0)
        return FAIL(CI_ERROR_DATA,
                    data->rows ? "every row has a weight of zero" : "there are no rows");
    CI_TRY(number_classes(memory, made));
    if (made->classes.count < 2)
        return FAIL(CI_ERROR_DATA, "there is only one class, \"%.80s\"; at least two are needed",
                    labels_class_name(made, 0));
    return CI_OK;
}
