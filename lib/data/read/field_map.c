/* Finds a model's columns in a file: by name, or, where there are no names to go by, by position.
 */
#include "data/read/stream.h"

#include <string.h>

static bool maps_by_name(const table *file, size_t *columns) {
    const schema *model = file->model;
    size_t found = 0;
    for (size_t j = 0; j < model->column_count; j++) {
        columns[j] = table_find(file, model->columns[j].name);
        found += columns[j] != NOT_FOUND;
    }
    return file->named && (found || !has_placeholder_names(model));
}

static ci_status check_names(const table *file, const size_t *columns) {
    excerpt_list lacking = {0};
    for (size_t j = 0; j < file->model->column_count; j++)
        if (columns[j] == NOT_FOUND)
            excerpt_list_add(&lacking, file->model->columns[j].name);
    if (lacking.count == 0)
        return CI_OK;
    return FAIL(CI_ERROR_DATA, "the file lacks %s that the model needs: %s",
                lacking.count > 1 ? "columns" : "a column", lacking.text);
}

/* Whether the rows have `count` columns, apart from empty ones at the end. */
static bool has_width(const table *file, size_t count) {
    return count && count >= file->fewest_cells && count <= file->width;
}

/* `target` comes in as what the option names, if anything. */
static ci_status map_by_position(table *file, bool labelled, size_t *columns, size_t *target) {
    const schema *model = file->model;
    size_t count = model->column_count, trained = model->field_count;
    bool had_target = model->target_field < trained;
    bool as_trained =
        has_width(file, trained) && (*target == NOT_FOUND || *target == model->target_field);
    bool less_target = !as_trained && !labelled && had_target && *target == NOT_FOUND &&
                       has_width(file, trained - 1) &&
                       (trained - 1 == count || file->width != count);
    bool only_features = !labelled && *target == NOT_FOUND && has_width(file, count);
    if (!as_trained && !less_target && !only_features && !has_width(file, count + 1))
        return FAIL(CI_ERROR_DATA,
                    "the file has %zu columns and no names to match, but the model needs %zu%s: "
                    "give it a header, or the columns of the training file",
                    file->fewest_cells, count, labelled ? " and a label" : "");
    if (*target == NOT_FOUND && as_trained && had_target)
        *target = model->target_field;
    if (*target == NOT_FOUND && !as_trained && !less_target && !only_features)
        *target = schema_target_position(model);
    for (size_t j = 0; j < count; j++) {
        size_t at = model->columns[j].field;
        columns[j] = as_trained    ? at
                     : less_target ? at - (at > model->target_field)
                                   : j + (j >= *target);
        if (columns[j] >= file->width)
            return FAIL(CI_ERROR_DATA, "the file lacks column \"%s\"",
                        SHOW(model->columns[j].name));
    }
    if (less_target && trained - 1 > count)
        return table_note(file,
                          "the columns are taken to be the training file's, without its target");
    return CI_OK;
}

static ci_status map_options(table *file, field_map *map) {
    const read_options *options = &file->options;
    map->kept = arena_unset(&file->memory, options->keep.count, sizeof *map->kept);
    if (!map->kept)
        return CI_ERROR_MEMORY;
    for (size_t k = 0; k < options->keep.count; k++)
        CI_TRY(table_resolve(file, "keep", options->keep.items[k], &map->kept[k]));
    if (options->weight && options->labels == YES)
        CI_TRY(table_resolve(file, "weight", options->weight, &map->weight));
    if (options->target && (options->labels == YES || !file->named))
        CI_TRY(table_resolve(file, "target", options->target, &map->target));
    return CI_OK;
}

ci_status map_fields(table *file, field_map *map) {
    const schema *model = file->model;
    bool labelled = file->options.labels == YES;
    *map = (field_map){.target = NOT_FOUND, .weight = NOT_FOUND};
    map->columns = arena_unset(&file->memory, model->column_count, sizeof *map->columns);
    if (!map->columns)
        return CI_ERROR_MEMORY;
    CI_TRY(map_options(file, map));
    if (maps_by_name(file, map->columns)) {
        CI_TRY(check_names(file, map->columns));
        if (map->target == NOT_FOUND)
            map->target = table_find(file, model->target);
    } else {
        CI_TRY(map_by_position(file, labelled, map->columns, &map->target));
    }
    if (labelled && map->target == NOT_FOUND)
        return FAIL(CI_ERROR_DATA,
                    "the file lacks the column of labels, \"%s\": name another with target=",
                    SHOW(model->target));
    map->target = labelled ? map->target : NOT_FOUND;
    return CI_OK;
}
