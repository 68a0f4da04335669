/* Reads a whole file into a dataset. */
#include "base/text.h"
#include "data/read/draft.h"

static ci_status settle_columns(draft *rows) {
    table *file = &rows->file;
    if (rows->data->rows == 0 && rows->unlabelled_rows)
        return FAIL(CI_ERROR_DATA, "no row has a label: name the column of labels with target=");
    if (rows->data->rows == 0)
        return FAIL(CI_ERROR_DATA, "the file has no rows");
    if (rows->unlabelled_rows)
        CI_TRY(table_note(file, "left out %zu row%s with no label, from line %zu on",
                          rows->unlabelled_rows, rows->unlabelled_rows > 1 ? "s" : "",
                          rows->first_unlabelled_line));
    for (draft_column *item = rows->columns; item < rows->columns + rows->width; item++) {
        item->result.name = item->source->name;
        CI_TRY(item->use == TARGET ? name_classes(rows, item) : choose_kind(rows, item));
    }
    return CI_OK;
}

static ci_status refuse_featureless(const table *file) {
    if (file->fewest_cells == 1 && file->form.separator)
        return FAIL(CI_ERROR_DATA, "the file has only one column, but needs features and a label: "
                                   "if it has more, set separator=");
    const char *cause = notes_line(&file->notes, file->notes.count - 1);
    return FAIL(CI_ERROR_DATA, "no column is left to learn from%s%s", cause ? ": " : "",
                cause ? cause : "");
}

static ci_status make_schema(draft *rows) {
    table *file = &rows->file;
    schema layout = {
        .field_count = file->fewest_cells, .named = file->named, .missing = file->options.missing};
    layout.columns = arena_unset(&file->memory, rows->width, sizeof(column));
    if (!layout.columns)
        return CI_ERROR_MEMORY;
    layout.target_field = NOT_FOUND;
    for (const draft_column *item = rows->columns; item < rows->columns + rows->width; item++) {
        if (item->use == FEATURE)
            layout.columns[layout.column_count++] = item->result;
        if (item->use == TARGET) {
            layout.target = item->result.name;
            layout.target_field = item->result.field;
            layout.classes = item->result.categories;
            layout.class_count = item->result.category_count;
        }
        if (item->use != LEFT_OUT && item->result.field >= layout.field_count)
            layout.field_count = item->result.field + 1;
    }
    if (layout.target_field == NOT_FOUND)
        layout.target_field = layout.field_count;
    if (layout.column_count == 0)
        return refuse_featureless(file);
    if (layout.column_count > MAX_COLUMNS)
        return table_set_width(file, SIZE_MAX); /* which names the limit */
    return schema_copy(&rows->data->memory, &layout, &rows->data->schema);
}

/* Copies out a column that is not a feature. */
static ci_status extract(draft *rows, const draft_column *item) {
    ci_dataset *data = rows->data;
    bool is_real = item->use == WEIGHT || item->use == TIME;
    void *values = arena_unset(&data->memory, data->rows, is_real ? sizeof(double) : sizeof(int));
    if (!values)
        return CI_ERROR_MEMORY;
    double total = 0;
    for (size_t i = 0; i < data->rows; i++) {
        double value = meaning_of(item, *draft_cell(rows, item, i));
        total += value;
        if (is_real)
            ((double *)values)[i] = value;
        else
            ((int *)values)[i] = (int)value;
    }
    if (is_real)
        *(item->use == WEIGHT ? &data->weights : &data->times) = values;
    else
        *(item->use == TARGET  ? &data->labels
          : item->use == GROUP ? &data->groups
                               : &data->folds) = values;
    if (item->use == WEIGHT && (total == 0 || isinf(total)))
        return FAIL(CI_ERROR_DATA, "the weights in column \"%s\" add up to %g",
                    SHOW(item->source->name), total);
    return CI_OK;
}

/* Closes up the features in place, so that the table is never held twice. */
static ci_status pack_features(draft *rows) {
    ci_dataset *data = rows->data;
    const double *from = data->values;
    double *to = data->values;
    for (size_t i = 0; i < data->rows; i++)
        for (const draft_column *item = rows->columns; item < rows->columns + rows->width;
             item++, from++)
            if (item->use == FEATURE)
                *to++ = meaning_of(item, *from);
    double *packed =
        arena_resize(&data->memory, data->values, (size_t)(to - data->values), sizeof *to);
    if (!packed)
        return CI_ERROR_MEMORY;
    data->values = packed;
    return CI_OK;
}

static ci_status choose_positive(ci_dataset *data, const char *label) {
    dataset_choose_positive(data);
    if (!label)
        return CI_OK;
    data->schema.positive = schema_find_class(&data->schema, label);
    if (data->schema.positive != NOT_FOUND)
        return CI_OK;
    excerpt_list labels = {0};
    for (size_t c = 0; c < data->schema.class_count; c++)
        excerpt_list_add(&labels, data->schema.classes[c]);
    return FAIL(CI_ERROR_DATA, "positive=%s: no row has that label; column \"%s\" holds %s",
                SHOW(label), SHOW(data->schema.target), labels.text);
}

static ci_status review_labels(table *file, ci_dataset *data) {
    enum { MANY_CLASSES = 20 };
    CI_TRY(choose_positive(data, file->options.positive));
    size_t classes = data->schema.class_count;
    if (classes > MANY_CLASSES && !file->options.target)
        CI_TRY(table_note(file,
                          "column \"%s\" is taken as the target, but has %zu different values; "
                          "target= names another",
                          SHOW(data->schema.target), classes));
    return note_leaks(file, data);
}

static ci_status fill_dataset(draft *rows, const origin *from, const char *options) {
    table *file = &rows->file;
    ci_dataset *data = rows->data;
    CI_TRY(table_open(file, from, options, NULL));
    if (file->fewest_cells == 1 && file->options.labels != NO)
        return refuse_featureless(file);
    CI_TRY(draft_gather(rows));
    CI_TRY(settle_columns(rows));
    CI_TRY(make_schema(rows));
    for (const draft_column *item = rows->columns; item < rows->columns + rows->width; item++)
        if (item->use != FEATURE && item->use != LEFT_OUT)
            CI_TRY(extract(rows, item));
    CI_TRY(pack_features(rows));
    if (data->labels)
        CI_TRY(review_labels(file, data));
    CI_TRY(notes_add_all(&data->notes, &data->memory, &file->notes));
    if (file->notes_left_off)
        return notes_add(&data->notes, &data->memory, "%zu more notes are left off",
                         file->notes_left_off);
    return CI_OK;
}

static ci_status read_dataset(const origin *from, const char *options, ci_dataset **data) {
    draft rows = {.data = arena_owner(sizeof(ci_dataset))};
    if (!rows.data)
        return CI_ERROR_MEMORY;
    ci_status status = add_path(fill_dataset(&rows, from, options), from->path);
    table_close(&rows.file);
    return dataset_deliver(status, rows.data, data);
}

ci_status ci_dataset_read(const char *path, const char *options, ci_dataset **data) {
    REQUIRE_OUTPUT(data);
    REQUIRE(path);
    return read_dataset(&(origin){.path = path}, options, data);
}

ci_status ci_dataset_parse(const void *bytes, size_t size, const char *options, ci_dataset **data) {
    REQUIRE_OUTPUT(data);
    REQUIRE(bytes);
    return read_dataset(&(origin){.bytes = bytes, .size = size}, options, data);
}
