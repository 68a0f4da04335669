/* Applying and storing a preparation. */
#include "data/prepare_kernels.h"

#include <math.h>

static bool is_plain(const preparation *by) {
    return by->nominal_count == 0 && by->outputs == by->inputs;
}

bool prepare_plain_floats(const preparation *by, const float *values, size_t count, float *out) {
    return is_plain(by) && SIMD_PICK(preparing)->standardise_floats(by, values, count, out);
}

bool prepare_rows(const preparation *by, const double *values, const uint32_t *rows, size_t count,
                  float *out) {
    bool finite = SIMD_PICK(preparing)->standardise(by, values, rows, count, out);
    for (size_t i = 0; i < count && !is_plain(by); i++, out += by->outputs) {
        const double *row = values + (rows ? rows[i] : i) * by->inputs;
        for (const nominal_map *map = by->nominals; map < by->nominals + by->nominal_count; map++) {
            double category = row[map->column];
            bool known = category >= 0 && category < (double)map->count;
            out[map->column] = known ? map->codes[(size_t)category] : (float)by->fills[map->column];
        }
        for (size_t j = by->inputs; j < by->outputs; j++)
            out[j] = isnan(row[by->marked[j - by->inputs]]) ? 1 : 0;
    }
    return finite;
}

static bool is_output(const preparation *of, size_t j, double output) {
    uint32_t codes = of->categories[j];
    return codes ? output >= 0 && output < codes && output == floor(output) : fabs(output) < 1e30;
}

static ci_status check_loaded(const preparation *loaded) {
    bool sound = true;
    size_t next = 0;
    for (size_t j = 0; j < loaded->inputs; j++) {
        const nominal_map *map = &loaded->nominals[next];
        bool mapped = next < loaded->nominal_count && map->column == j;
        next += mapped;
        sound &= loaded->categories[j] <= (mapped ? MAX_CODES : 0);
        sound &= is_output(loaded, j, loaded->fills[j]);
        for (size_t c = 0; mapped && c < map->count; c++)
            sound &= is_output(loaded, j, map->codes[c]);
    }
    for (size_t j = loaded->inputs; j < loaded->outputs; j++)
        sound &= loaded->marked[j - loaded->inputs] < loaded->inputs && loaded->categories[j] == 2;
    return sound && next == loaded->nominal_count ? CI_OK : DAMAGED("a column's coding is wrong");
}

ci_status prepare_store(archive *file, size_t inputs, preparation *stored) {
    size_t marked = stored->outputs - stored->inputs;
    CI_TRY(archive_size(file, &marked, inputs));
    if (file->loading) {
        stored->inputs = inputs;
        stored->outputs = inputs + marked;
    }
    CI_TRY(archive_array(file, &stored->centres, inputs, sizeof(double)));
    CI_TRY(archive_array(file, &stored->scales, inputs, sizeof(double)));
    CI_TRY(archive_array(file, &stored->fills, inputs, sizeof(double)));
    CI_TRY(archive_array(file, &stored->marked, marked, sizeof(uint32_t)));
    CI_TRY(archive_array(file, &stored->categories, stored->outputs, sizeof(uint32_t)));
    CI_TRY(archive_size(file, &stored->nominal_count, inputs));
    CI_TRY(archive_structs(file, &stored->nominals, stored->nominal_count, sizeof(nominal_map)));
    for (size_t i = 0; i < stored->nominal_count; i++) {
        nominal_map *map = &stored->nominals[i];
        CI_TRY(archive_size(file, &map->column, inputs - 1));
        CI_TRY(archive_size(file, &map->count, MAX_CATEGORIES));
        CI_TRY(archive_array(file, &map->codes, map->count, sizeof(float)));
    }
    return file->loading ? check_loaded(stored) : CI_OK;
}
