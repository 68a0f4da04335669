/* The model loader, behind its checksum. Whatever loads must predict, and save again. */
#include "fuzz.h"

#include "base/arena.h"

#include <math.h>
#include <zlib.h>

enum { CHECKSUM_BYTES = 4 };

static void predict(arena *memory, const ci_model *model) {
    static const double samples[] = {0, 1, -2.5, NAN, 2, 1e30, 0.25};
    enum { SAMPLES = sizeof samples / sizeof *samples, ROWS = 19 };
    size_t columns = ci_model_columns(model), classes = ci_model_classes(model);
    double *values = arena_unset(memory, ROWS * columns, sizeof *values);
    double *probabilities = arena_unset(memory, ROWS * classes, sizeof *probabilities);
    for (size_t i = 0; i < ROWS * columns; i++)
        values[i] = samples[(i + i / SAMPLES) % SAMPLES];
    int predicted[ROWS];
    for (size_t rows = 1; rows <= ROWS; rows += ROWS - 1) {
        if (ci_model_predict_doubles(model, values, rows, CI_ROW_MAJOR, predicted, probabilities) !=
            CI_OK)
            continue;
        for (size_t i = 0; i < rows; i++)
            EXPECT(ci_model_class_name(model, (size_t)predicted[i]) != NULL);
        for (size_t i = 0; i < rows * classes; i++)
            EXPECT(probabilities[i] >= 0 && probabilities[i] <= 1);
    }
}

static void save_and_load(const ci_registry *registry, const ci_model *model) {
    void *bytes;
    size_t size;
    ci_model *again;
    EXPECT(ci_model_to_bytes(model, &bytes, &size) == CI_OK);
    EXPECT(ci_model_from_bytes(registry, bytes, size, &again) == CI_OK);
    ci_model_free(again);
    ci_free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static ci_registry *registry;
    EXPECT(registry || ci_registry_new(&registry) == CI_OK);
    if (size < CHECKSUM_BYTES)
        return 0;
    arena memory = {0};
    uint8_t *file = arena_copy(&memory, bytes, size, 1);
    unsigned long checksum = crc32_z(0, file, size - CHECKSUM_BYTES);
    for (size_t i = 0; i < CHECKSUM_BYTES; i++)
        file[size - CHECKSUM_BYTES + i] = (uint8_t)(checksum >> 8 * i);
    ci_model *model;
    if (ci_model_from_bytes(registry, file, size, &model) == CI_OK) {
        const double *ratios;
        EXPECT(ci_model_class_name(model, ci_model_positive(model)) != NULL);
        (void)ci_model_inspect(model, "ratios", &ratios);
        predict(&memory, model);
        save_and_load(registry, model);
        ci_model_free(model);
    }
    arena_free(&memory);
    return 0;
}
