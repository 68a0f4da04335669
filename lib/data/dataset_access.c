/* A dataset's public setters and accessors. */
#include "data/dataset.h"
#include "data/dictionary.h"

#include <math.h>
#include <string.h>

static ci_status check_index(const char *what, size_t index, size_t count) {
    if (index >= count)
        return FAIL(CI_ERROR_ARGUMENT, "there is no %s %zu: the table has %zu", what, index, count);
    return CI_OK;
}

static ci_status rename_to(ci_dataset *data, const char **place, const char *name) {
    const char *copy = arena_text(&data->memory, name);
    if (!copy)
        return CI_ERROR_MEMORY;
    *place = copy;
    return CI_OK;
}

ci_status ci_dataset_set_column_name(ci_dataset *data, size_t column_index, const char *name) {
    REQUIRE(data);
    REQUIRE(name);
    CI_TRY(check_index("column", column_index, data->schema.column_count));
    return rename_to(data, &data->schema.columns[column_index].name, name);
}

ci_status ci_dataset_set_class_name(ci_dataset *data, size_t index, const char *name) {
    REQUIRE(data);
    REQUIRE(name);
    CI_TRY(check_index("class", index, data->schema.class_count));
    return rename_to(data, &data->schema.classes[index], name);
}

ci_status ci_dataset_set_positive(ci_dataset *data, size_t index) {
    REQUIRE(data);
    CI_TRY(check_index("class", index, data->schema.class_count));
    data->schema.positive = index;
    return CI_OK;
}

static ci_status check_codes(const ci_dataset *data, size_t column_index, size_t count) {
    for (size_t i = 0; i < data->rows; i++) {
        double code = data->values[i * data->schema.column_count + column_index];
        if (!isnan(code) && (code < 0 || code >= (double)count || code != floor(code)))
            return FAIL(CI_ERROR_DATA,
                        "row %zu, column %zu is %g, but a category is a whole number below %zu", i,
                        column_index, code, count);
    }
    return CI_OK;
}

static ci_status copy_distinct(arena *memory, const char *const *names, size_t count,
                               const char ***copies) {
    dictionary seen = {0};
    for (size_t i = 0; i < count; i++) {
        if (!names[i])
            return FAIL(CI_ERROR_ARGUMENT, "the name of category %zu is NULL", i);
        CI_TRY(dictionary_add(&seen, memory, names[i], strlen(names[i]), NULL));
        if (seen.count == i)
            return FAIL(CI_ERROR_ARGUMENT, "two categories are named \"%s\"", names[i]);
    }
    *copies = arena_unset(memory, count, sizeof **copies);
    for (size_t i = 0; *copies && i < count; i++)
        (*copies)[i] = dictionary_text(&seen, i);
    return *copies ? CI_OK : CI_ERROR_MEMORY;
}

ci_status ci_dataset_set_categories(ci_dataset *data, size_t column_index, const char *const *names,
                                    size_t count) {
    REQUIRE(data);
    REQUIRE(names);
    CI_TRY(check_index("column", column_index, data->schema.column_count));
    if (count == 0 || count > MAX_CATEGORIES)
        return FAIL(CI_ERROR_ARGUMENT, "a column has 1 to %d categories, not %zu", MAX_CATEGORIES,
                    count);
    CI_TRY(check_codes(data, column_index, count));
    const char **copies;
    CI_TRY(copy_distinct(&data->memory, names, count, &copies));
    column *item = &data->schema.columns[column_index];
    item->kind = CI_NOMINAL;
    item->categories = copies;
    item->category_count = count;
    return CI_OK;
}

/* Replaces the per-row array whose pointer is at `pointer`. */
static ci_status replace_rows(ci_dataset *data, void *pointer, const void *values, size_t size) {
    void *old, *copy = values ? arena_copy(&data->memory, values, data->rows, size) : NULL;
    if (values && !copy)
        return CI_ERROR_MEMORY;
    memcpy(&old, pointer, sizeof old);
    arena_release(&data->memory, old);
    memcpy(pointer, &copy, sizeof copy);
    return CI_OK;
}

static ci_status check_weights(const double *weights, size_t rows) {
    double total = 0;
    for (size_t i = 0; i < rows; i++) {
        if (!isfinite(weights[i]) || weights[i] < 0)
            return FAIL(CI_ERROR_DATA, "row %zu has weight %g: a weight is finite and not negative",
                        i, weights[i]);
        total += weights[i];
    }
    if (total == 0 || isinf(total))
        return FAIL(CI_ERROR_DATA, "the weights add up to %g: the sum must be finite and above 0",
                    total);
    return CI_OK;
}

ci_status ci_dataset_set_weights(ci_dataset *data, const double *weights) {
    REQUIRE(data);
    if (weights)
        CI_TRY(check_weights(weights, data->rows));
    return replace_rows(data, &data->weights, weights, sizeof *weights);
}

ci_status ci_dataset_set_groups(ci_dataset *data, const int *groups) {
    REQUIRE(data);
    return replace_rows(data, &data->groups, groups, sizeof *groups);
}

ci_status ci_dataset_set_times(ci_dataset *data, const double *times) {
    REQUIRE(data);
    for (size_t i = 0; times && i < data->rows; i++)
        if (!isfinite(times[i]))
            return FAIL(CI_ERROR_DATA, "row %zu has time %g: a time is finite", i, times[i]);
    return replace_rows(data, &data->times, times, sizeof *times);
}

ci_status ci_dataset_set_folds(ci_dataset *data, const int *folds) {
    REQUIRE(data);
    return replace_rows(data, &data->folds, folds, sizeof *folds);
}

size_t ci_dataset_rows(const ci_dataset *data) { return data ? data->rows : 0; }
size_t ci_dataset_columns(const ci_dataset *data) { return data ? data->schema.column_count : 0; }

const char *ci_dataset_column_name(const ci_dataset *data, size_t column_index) {
    return schema_column_name(data ? &data->schema : NULL, column_index);
}

ci_column_kind ci_dataset_column_kind(const ci_dataset *data, size_t column_index) {
    return schema_column_kind(data ? &data->schema : NULL, column_index);
}

const char *ci_dataset_category(const ci_dataset *data, size_t column_index, size_t index) {
    return schema_category(data ? &data->schema : NULL, column_index, index);
}

const double *ci_dataset_values(const ci_dataset *data) { return data ? data->values : NULL; }
const int *ci_dataset_labels(const ci_dataset *data) { return data ? data->labels : NULL; }
const char *ci_dataset_target_name(const ci_dataset *data) {
    return data ? data->schema.target : NULL;
}

size_t ci_dataset_target_position(const ci_dataset *data) {
    return data ? schema_target_position(&data->schema) : 0;
}

size_t ci_dataset_classes(const ci_dataset *data) { return data ? data->schema.class_count : 0; }

const char *ci_dataset_class_name(const ci_dataset *data, size_t index) {
    return index < ci_dataset_classes(data) ? data->schema.classes[index] : NULL;
}

size_t ci_dataset_class_rows(const ci_dataset *data, size_t index) {
    size_t count = 0;
    for (size_t i = 0; data && data->labels && i < data->rows; i++)
        count += (size_t)data->labels[i] == index;
    return count;
}

size_t ci_dataset_positive(const ci_dataset *data) { return data ? data->schema.positive : 0; }

const char *ci_dataset_note(const ci_dataset *data, size_t index) {
    return data ? notes_line(&data->notes, index) : NULL;
}

bool ci_dataset_origin(const ci_dataset *data, size_t row, size_t *source, size_t *partner) {
    if (!data || !data->sources || row >= data->rows)
        return false;
    if (source)
        *source = data->sources[row];
    if (partner)
        *partner = data->partners && data->partners[row] != NO_ROW ? data->partners[row] : SIZE_MAX;
    return true;
}
