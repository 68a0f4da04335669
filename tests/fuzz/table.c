/* The table readers. An input is a line of options and then a file, in which a form feed may start
 * a second file, to be read for a model of the first. */
#include "fuzz.h"

#include "data/dataset.h"
#include "data/read/stream.h"

#include <math.h>

static bool is_text(const char *text) {
    return valid_text_length(text, strlen(text)) == strlen(text);
}

static void check_dataset(const ci_dataset *data) {
    size_t columns = ci_dataset_columns(data);
    for (size_t j = 0; j < columns; j++) {
        EXPECT(is_text(ci_dataset_column_name(data, j)));
        for (size_t i = 0; i < data->rows; i++) {
            double value = data->values[i * columns + j];
            EXPECT(!isinf(value));
            if (!isnan(value) && ci_dataset_column_kind(data, j) == CI_NOMINAL)
                EXPECT(value == floor(value) &&
                       is_text(ci_dataset_category(data, j, (size_t)value)));
        }
    }
    for (size_t i = 0; i < data->rows; i++) {
        EXPECT(!data->labels || is_text(ci_dataset_class_name(data, (size_t)data->labels[i])));
        EXPECT(!data->weights || (isfinite(data->weights[i]) && data->weights[i] >= 0));
        EXPECT(!data->times || isfinite(data->times[i]));
    }
    for (size_t i = 0; ci_dataset_note(data, i); i++)
        EXPECT(is_text(ci_dataset_note(data, i)));
}

static void check_saving(ci_dataset *data) {
    archive saved = {0};
    arena memory = {0};
    schema loaded = {0};
    EXPECT(schema_store(&saved, &data->schema) == CI_OK);
    archive file = archive_reader(&memory, saved.output, saved.at);
    EXPECT(schema_store(&file, &loaded) == CI_OK);
    free(saved.output);
    arena_free(&memory);
}

static void read_for_model(const schema *layout, const origin *from, const char *options) {
    ci_reader *reader;
    const ci_dataset *batch;
    if (reader_open_origin(layout, from, options, &reader) != CI_OK)
        return;
    while (ci_reader_next(reader, 3, &batch) == CI_OK && batch) {
        check_dataset(batch);
        const char *kept = ci_reader_kept(reader, batch->rows - 1, 0);
        EXPECT(!kept || is_text(kept));
    }
    ci_reader_free(reader);
}

static void align_with_model(const schema *layout, const origin *from) {
    ci_dataset *data, *aligned = NULL;
    if (ci_dataset_parse(from->bytes, from->size, NULL, &data) == CI_OK &&
        dataset_align(data, layout, true, &aligned) == CI_OK && aligned)
        check_dataset(aligned);
    ci_dataset_free(aligned);
    ci_dataset_free(data);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const uint8_t *end = bytes + size, *start = memchr(bytes, '\n', size);
    char options[200] = "";
    if (!start || (size_t)(start - bytes) >= sizeof options)
        return 0;
    memcpy(options, bytes, (size_t)(start++ - bytes));
    const uint8_t *feed = memchr(start, '\f', (size_t)(end - start));
    origin first = {.bytes = start, .size = (size_t)((feed ? feed : end) - start)};
    origin second = feed ? (origin){.bytes = feed + 1, .size = (size_t)(end - feed - 1)} : first;
    ci_dataset *data;
    ci_status status = ci_dataset_parse(first.bytes, first.size, options, &data);
    if (status != CI_OK) {
        EXPECT(status == CI_ERROR_ARGUMENT ||
               (status == CI_ERROR_DATA && (*options || is_text(ci_error()))));
        return 0;
    }
    check_dataset(data);
    check_saving(data);
    read_for_model(&data->schema, &second, options);
    read_for_model(&data->schema, &second, "labels=true, keep=first");
    align_with_model(&data->schema, &second);
    ci_dataset_free(data);
    return 0;
}
