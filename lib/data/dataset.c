/* Making datasets from arrays and from other datasets. */
#include "data/dataset.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static ci_status allocate_rows(ci_dataset *data, bool labelled) {
    size_t row_size = data->schema.column_count * sizeof(double);
    data->values = arena_unset(&data->memory, data->rows, row_size);
    if (data->values && labelled)
        data->labels = arena_unset(&data->memory, data->rows, sizeof(int));
    return data->values && (data->labels || !labelled) ? CI_OK : CI_ERROR_MEMORY;
}

ci_status dataset_deliver(ci_status status, ci_dataset *made, ci_dataset **data) {
    if (status != CI_OK)
        ci_dataset_free(made);
    *data = status == CI_OK ? made : NULL;
    return status;
}

ci_status dataset_new(const schema *layout, size_t rows, bool labelled, ci_dataset **data) {
    ci_dataset *made = arena_owner(sizeof *made);
    if (!made)
        return dataset_deliver(CI_ERROR_MEMORY, NULL, data);
    made->rows = rows;
    ci_status status = schema_copy(&made->memory, layout, &made->schema);
    return dataset_deliver(status == CI_OK ? allocate_rows(made, labelled) : status, made, data);
}

void ci_dataset_free(ci_dataset *data) {
    if (data)
        arena_free(&data->memory);
}

void dataset_choose_positive(ci_dataset *data) {
    size_t counts[MAX_CLASSES] = {0}, fewest = SIZE_MAX;
    for (size_t i = 0; data->labels && i < data->rows; i++)
        counts[data->labels[i]]++;
    for (size_t c = 0; c < data->schema.class_count; c++)
        if (counts[c] && counts[c] <= fewest) {
            fewest = counts[c];
            data->schema.positive = c;
        }
}

/* ---- From arrays ---- */

typedef struct array {
    const void *values;
    bool floats;
    size_t rows, columns;
    ci_order order;
    const int *labels;
} array;

static ci_status copy_values(const array *from, double *to) {
    size_t row_step = from->order == CI_ROW_MAJOR ? from->columns : 1;
    size_t column_step = from->order == CI_ROW_MAJOR ? 1 : from->rows;
    for (size_t i = 0; i < from->rows; i++)
        for (size_t j = 0; j < from->columns; j++, to++) {
            size_t at = i * row_step + j * column_step;
            *to = from->floats ? ((const float *)from->values)[at]
                               : ((const double *)from->values)[at];
            if (isinf(*to))
                return FAIL(CI_ERROR_DATA,
                            "row %zu, column %zu is infinite: use NaN for a missing value", i, j);
        }
    return CI_OK;
}

/* How many of the sorted `values` are below `value`. */
static size_t rank_among(const int *values, size_t count, int value) {
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (values[middle] < value)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static ci_status number_classes(ci_dataset *data, const int *labels) {
    int distinct[MAX_CLASSES];
    size_t count = 0;
    for (size_t i = 0; i < data->rows; i++) {
        size_t rank = rank_among(distinct, count, labels[i]);
        if (rank < count && distinct[rank] == labels[i])
            continue;
        if (count == MAX_CLASSES)
            return FAIL(CI_ERROR_DATA, "the labels have more than %d classes, which is the limit",
                        MAX_CLASSES);
        memmove(distinct + rank + 1, distinct + rank, (count++ - rank) * sizeof *distinct);
        distinct[rank] = labels[i];
    }
    for (size_t i = 0; i < data->rows; i++)
        data->labels[i] = (int)rank_among(distinct, count, labels[i]);
    const char **names = arena_unset(&data->memory, count, sizeof *names);
    for (size_t c = 0; names && c < count; c++) {
        names[c] = arena_format(&data->memory, "%d", distinct[c]);
        if (!names[c])
            return CI_ERROR_MEMORY;
    }
    data->schema.classes = names;
    data->schema.class_count = count;
    dataset_choose_positive(data);
    return names ? CI_OK : CI_ERROR_MEMORY;
}

static ci_status fill_from_array(ci_dataset *data, const array *from) {
    column *columns = arena_zeroed(&data->memory, from->columns, sizeof *columns);
    if (!columns)
        return CI_ERROR_MEMORY;
    for (size_t j = 0; j < from->columns; j++) {
        columns[j].name = placeholder_name(&data->memory, j);
        if (!columns[j].name)
            return CI_ERROR_MEMORY;
    }
    data->schema = (schema){.column_count = from->columns, .columns = columns, .target = "class"};
    data->rows = from->rows;
    data->from_array = true;
    CI_TRY(allocate_rows(data, from->labels != NULL));
    CI_TRY(copy_values(from, data->values));
    return from->labels ? number_classes(data, from->labels) : CI_OK;
}

static ci_status from_array(const array *from, ci_dataset **data) {
    if (from->order != CI_ROW_MAJOR && from->order != CI_COLUMN_MAJOR)
        return FAIL(CI_ERROR_ARGUMENT, "the order is CI_ROW_MAJOR or CI_COLUMN_MAJOR, not %d",
                    (int)from->order);
    if (from->rows == 0 || from->rows > MAX_ROWS)
        return FAIL(CI_ERROR_DATA, "a table has 1 to %d rows, not %zu", MAX_ROWS, from->rows);
    if (from->columns == 0 || from->columns > MAX_COLUMNS)
        return FAIL(CI_ERROR_DATA, "a table has 1 to %d columns, not %zu", MAX_COLUMNS,
                    from->columns);
    ci_dataset *made = arena_owner(sizeof *made);
    return made ? dataset_deliver(fill_from_array(made, from), made, data) : CI_ERROR_MEMORY;
}

ci_status ci_dataset_from_doubles(const double *values, size_t rows, size_t columns, ci_order order,
                                  const int *labels, ci_dataset **data) {
    REQUIRE_OUTPUT(data);
    REQUIRE(values);
    return from_array(&(array){values, false, rows, columns, order, labels}, data);
}

ci_status ci_dataset_from_floats(const float *values, size_t rows, size_t columns, ci_order order,
                                 const int *labels, ci_dataset **data) {
    REQUIRE_OUTPUT(data);
    REQUIRE(values);
    return from_array(&(array){values, true, rows, columns, order, labels}, data);
}

/* ---- From another dataset ---- */

/* Points `pointer` at the listed items of `from`, which may be NULL. No list means every row. */
static ci_status gather(ci_dataset *to, void *pointer, const void *from, size_t size,
                        const size_t *rows) {
    if (!from)
        return CI_OK;
    char *items = arena_unset(&to->memory, to->rows, size);
    if (!items)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < to->rows; i++)
        memcpy(items + i * size, (const char *)from + (rows ? rows[i] : i) * size, size);
    memcpy(pointer, &items, sizeof items);
    return CI_OK;
}

ci_status dataset_copy_extras(ci_dataset *to, const ci_dataset *from, const size_t *rows) {
    to->from_array = from->from_array;
    CI_TRY(gather(to, &to->weights, from->weights, sizeof *to->weights, rows));
    CI_TRY(gather(to, &to->groups, from->groups, sizeof *to->groups, rows));
    CI_TRY(gather(to, &to->times, from->times, sizeof *to->times, rows));
    CI_TRY(gather(to, &to->folds, from->folds, sizeof *to->folds, rows));
    CI_TRY(gather(to, &to->sources, from->sources, sizeof *to->sources, rows));
    return gather(to, &to->partners, from->partners, sizeof *to->partners, rows);
}

ci_status ci_dataset_subset(const ci_dataset *data, const size_t *rows, size_t count,
                            ci_dataset **subset) {
    REQUIRE_OUTPUT(subset);
    REQUIRE(data);
    REQUIRE(rows);
    if (count == 0 || count > MAX_ROWS)
        return FAIL(CI_ERROR_ARGUMENT, "a subset has 1 to %d rows, not %zu", MAX_ROWS, count);
    for (size_t i = 0; i < count; i++)
        if (rows[i] >= data->rows)
            return FAIL(CI_ERROR_ARGUMENT, "there is no row %zu: the table has %zu rows", rows[i],
                        data->rows);
    ci_dataset *made;
    CI_TRY(dataset_new(&data->schema, count, data->labels != NULL, &made));
    size_t width = data->schema.column_count;
    for (size_t i = 0; i < count; i++) {
        memcpy(made->values + i * width, data->values + rows[i] * width, width * sizeof(double));
        if (data->labels)
            made->labels[i] = data->labels[rows[i]];
    }
    return dataset_deliver(dataset_copy_extras(made, data, rows), made, subset);
}
