#include "data/read/stream.h"

#include "base/text.h"
#include "data/dataset.h"

#include <math.h>
#include <string.h>

typedef struct model_column {
    category_index categories;
    bool has_strangers; /* categories that the model never saw */
} model_column;

struct ci_reader {
    arena memory;
    table file;
    const char *path;
    field_map map;
    model_column *columns;
    category_index classes;
    ci_status failure; /* which every later call repeats */
    char message[MESSAGE_SIZE];

    ci_dataset batch; /* borrows the model's schema and the table's notes */
    size_t value_capacity, label_capacity, weight_capacity;
    size_t notes_given;
    builder kept_text;
    size_t *kept_starts;
    size_t kept_capacity;
};

static ci_status read_category(ci_reader *reader, size_t j, cell value, double *code) {
    table *file = &reader->file;
    model_column *known = &reader->columns[j];
    *code = category_of_text(&known->categories, value.text, value.length);
    if (!isnan(*code) || is_missing(&file->style, value))
        return CI_OK;
    CI_TRY(table_check_text(file, reader->map.columns[j], value));
    if (known->has_strangers)
        return CI_OK;
    known->has_strangers = true;
    return table_note(
        file,
        "column \"%s\" has categories that the model never saw, such as \"%s\" on line "
        "%zu; they count as missing",
        SHOW(file->model->columns[j].name), SHOW_CELL(value), file->here.line);
}

static ci_status read_value(ci_reader *reader, size_t j, double *number) {
    table *file = &reader->file;
    const column *item = &file->model->columns[j];
    const field *source = &file->fields[reader->map.columns[j]];
    cell value = cell_trimmed(file->cells[reader->map.columns[j]]);
    if (item->kind == CI_NOMINAL)
        return read_category(reader, j, value, number);
    *number = NAN;
    if (is_placeholder(&file->style, value))
        return CI_OK;
    if (item->kind == CI_DATE && !source->date_pattern)
        return table_date(file, file->here, source->name, value,
                          file->options.order ? file->options.order : item->order, number);
    quantity amount;
    if (!read_cell_quantity(&file->style, value, &amount) ||
        (*amount.unit && strcmp(amount.unit, item->unit) != 0))
        return refuse_value(file, file->here, source->name, value, KIND_NUMERIC);
    *number = amount.value;
    return CI_OK;
}

static ci_status read_features(ci_reader *reader) {
    ci_dataset *batch = &reader->batch;
    size_t width = batch->schema.column_count;
    CI_TRY(arena_reserve(&reader->memory, &batch->values, &reader->value_capacity, batch->rows + 1,
                         width * sizeof(double)));
    double *row = batch->values + batch->rows * width;
    bool numbers_are_plain = reader->file.style.missing.numbers.count == 0;
    for (size_t j = 0; j < width; j++) {
        row[j] = reader->file.cells[reader->map.columns[j]].number;
        if (isnan(row[j]) || batch->schema.columns[j].kind != CI_NUMERIC || !numbers_are_plain)
            CI_TRY(read_value(reader, j, &row[j]));
    }
    return CI_OK;
}

static ci_status read_label(ci_reader *reader, cell value, int *label) {
    table *file = &reader->file;
    double known = category_of_text(&reader->classes, value.text, value.length);
    size_t index = isnan(known) ? schema_find_class(file->model, SHOW_CELL(value)) : (size_t)known;
    if (index == NOT_FOUND)
        return FAIL_AT(file->here, file->fields[reader->map.target].name,
                       "the model never saw the label \"%s\"", SHOW_CELL(value));
    *label = (int)index;
    return CI_OK;
}

static ci_status read_label_and_weight(ci_reader *reader, bool *wanted) {
    table *file = &reader->file;
    ci_dataset *batch = &reader->batch;
    cell value = cell_trimmed(file->cells[reader->map.target]);
    *wanted = !isnan(category_of_text(&reader->classes, value.text, value.length)) ||
              !is_missing(&file->style, value);
    if (!*wanted)
        return table_note(file, "rows with no label are left out");
    CI_TRY(arena_reserve(&reader->memory, &batch->labels, &reader->label_capacity, batch->rows + 1,
                         sizeof(int)));
    CI_TRY(read_label(reader, value, &batch->labels[batch->rows]));
    if (reader->map.weight == NOT_FOUND)
        return CI_OK;
    CI_TRY(arena_reserve(&reader->memory, &batch->weights, &reader->weight_capacity,
                         batch->rows + 1, sizeof(double)));
    return table_weight(file, reader->map.weight, &batch->weights[batch->rows]);
}

static ci_status read_kept(ci_reader *reader) {
    size_t count = reader->file.options.keep.count, first = reader->batch.rows * count;
    CI_TRY(arena_reserve(&reader->memory, &reader->kept_starts, &reader->kept_capacity,
                         first + count, sizeof(size_t)));
    for (size_t k = 0; k < count; k++) {
        cell value = reader->file.cells[reader->map.kept[k]];
        CI_TRY(table_check_text(&reader->file, reader->map.kept[k], value));
        reader->kept_starts[first + k] = reader->kept_text.length;
        builder_add_slice(&reader->kept_text, value.text, value.length);
        builder_add_slice(&reader->kept_text, "", 1);
    }
    return builder_text(&reader->kept_text) ? CI_OK : CI_ERROR_MEMORY;
}

static ci_status fill_batch(ci_reader *reader, size_t most) {
    table *file = &reader->file;
    ci_dataset *batch = &reader->batch;
    reader->kept_text.length = 0;
    for (batch->rows = 0; batch->rows < most && batch->rows < MAX_ROWS;) {
        CI_TRY(table_next(file));
        if (!file->cells)
            break;
        bool wanted = true;
        if (reader->map.target != NOT_FOUND)
            CI_TRY(read_label_and_weight(reader, &wanted));
        if (!wanted)
            continue;
        if (file->sparse)
            CI_TRY(table_check_sparse_size(batch->rows + 1, batch->schema.column_count));
        CI_TRY(read_features(reader));
        CI_TRY(read_kept(reader));
        batch->rows++;
    }
    batch->notes = (notes){.count = file->notes.count - reader->notes_given};
    if (batch->notes.count)
        batch->notes.lines = file->notes.lines + reader->notes_given;
    reader->notes_given = file->notes.count;
    return CI_OK;
}

ci_status ci_reader_next(ci_reader *reader, size_t rows, const ci_dataset **batch) {
    REQUIRE_OUTPUT(batch);
    REQUIRE(reader);
    if (rows == 0)
        return FAIL(CI_ERROR_ARGUMENT, "a batch has at least 1 row");
    if (reader->failure != CI_OK)
        return FAIL(reader->failure, "%s", reader->message);
    reader->failure = add_path(fill_batch(reader, rows), reader->path);
    if (reader->failure != CI_OK) {
        format_into(reader->message, sizeof reader->message, "%s", ci_error());
        reader->batch.rows = 0;
    }
    *batch = reader->batch.rows ? &reader->batch : NULL;
    return reader->failure;
}

const char *ci_reader_kept(const ci_reader *reader, size_t row, size_t index) {
    if (!reader || row >= reader->batch.rows || index >= reader->file.options.keep.count)
        return NULL;
    return reader->kept_text.text +
           reader->kept_starts[row * reader->file.options.keep.count + index];
}

const char *ci_reader_kept_name(const ci_reader *reader, size_t index) {
    if (!reader || index >= reader->file.options.keep.count)
        return NULL;
    return dictionary_text(&reader->file.names, reader->map.kept[index]);
}

static ci_status start(ci_reader *reader, const schema *layout, const origin *from,
                       const char *options) {
    arena *memory = &reader->memory;
    reader->batch.schema = *layout;
    reader->kept_text.memory = memory;
    reader->columns = arena_zeroed(memory, layout->column_count, sizeof *reader->columns);
    reader->path = from->path ? arena_text(memory, from->path) : NULL;
    if (!reader->columns || (from->path && !reader->path))
        return CI_ERROR_MEMORY;
    for (size_t j = 0; j < layout->column_count; j++)
        CI_TRY(category_index_build(&reader->columns[j].categories, memory,
                                    layout->columns[j].categories,
                                    layout->columns[j].category_count));
    CI_TRY(category_index_build(&reader->classes, memory, layout->classes, layout->class_count));
    CI_TRY(table_open(&reader->file, from, options, layout));
    return map_fields(&reader->file, &reader->map);
}

ci_status reader_open_origin(const schema *layout, const origin *from, const char *options,
                             ci_reader **reader) {
    ci_reader *made = arena_owner(sizeof *made);
    ci_status status =
        made ? add_path(start(made, layout, from, options), from->path) : CI_ERROR_MEMORY;
    if (status != CI_OK)
        ci_reader_free(made);
    *reader = status == CI_OK ? made : NULL;
    return status;
}

ci_status reader_open(const schema *layout, const char *path, const char *options,
                      ci_reader **reader) {
    return reader_open_origin(layout, &(origin){.path = path}, options, reader);
}

void ci_reader_free(ci_reader *reader) {
    if (!reader)
        return;
    table_close(&reader->file);
    arena_free(&reader->memory);
}
