/* Learning a preparation from training rows. */
#include "data/prepare_kernels.h"

#include "base/order.h"
#include "base/sizes.h"

#include <math.h>

enum { QUICK_SAMPLE = 31, FULL_SAMPLE = 1024, FEWEST_GAPS = 3 };

typedef struct learner {
    arena *memory, scratch;
    const labels *table;
    const uint32_t *rows;
    size_t count, columns;
    preparation *made;
} learner;

static const double *row_at(const learner *from, size_t i) {
    return from->table->data->values + from->rows[i] * from->columns;
}

/* Takes up to `most` known values, evenly spaced among about `known` of them. */
static size_t sample_column(const learner *from, size_t j, size_t known, size_t most,
                            double *sample) {
    size_t stride = larger(1, divide_up(known, most)), count = 0;
    for (size_t i = 0; i < from->count && count < most; i += stride)
        if (!isnan(row_at(from, i)[j]))
            sample[count++] = row_at(from, i)[j];
    return count;
}

/* Sums are taken about a rough median, so that one pass is accurate, and in a power of two near the
 * values' size, so that none overflows. */
static ci_status learn_moments(learner *from, moments *made) {
    size_t columns = from->columns;
    double *room = arena_zeroed(&from->scratch, columns, 5 * sizeof *room);
    if (!room)
        return CI_ERROR_MEMORY;
    *made =
        (moments){room, room + columns, room + 2 * columns, room + 3 * columns, room + 4 * columns};
    for (size_t j = 0; j < columns; j++) {
        double sample[QUICK_SAMPLE], size = 0;
        size_t count = sample_column(from, j, from->count, QUICK_SAMPLE, sample);
        for (size_t i = 0; i < count; i++)
            size = fabs(sample[i]) > size ? fabs(sample[i]) : size;
        made->shifts[j] = count ? select_rank(sample, count, count / 2) : 0;
        made->units[j] = size > 1e-290 ? ldexp(1, -ilogb(size)) : 1;
    }
    SIMD_PICK(preparing)->add_moments(from->table->data->values, columns, from->rows, from->count,
                                      made);
    return CI_OK;
}

/* Outliers can carry the mean so far off that, as floats, the other values would merge. */
static bool is_crowded(const learner *from, size_t j, double median, double scale) {
    double sample[QUICK_SAMPLE];
    size_t count = sample_column(from, j, from->count, QUICK_SAMPLE, sample), near = 0;
    for (size_t i = 0; i < count; i++)
        near += sample[i] != median && fabs(sample[i] - median) * scale < 1e-4;
    return near > count / 4;
}

static double median_with_gaps(const learner *from, size_t j, size_t known, double rough) {
    double sample[FULL_SAMPLE];
    size_t count = sample_column(from, j, known, FULL_SAMPLE, sample);
    if (count == 0)
        return rough;
    return select_rank(sample, count, count / 2) / 2 +
           select_rank(sample, count, (count - 1) / 2) / 2;
}

static void learn_number(const learner *from, const moments *of, size_t j) {
    preparation *made = from->made;
    double known = fmax(of->known[j], 1), mean = of->sums[j] / known, median = of->shifts[j];
    double variance = of->squares[j] / known - mean * mean;
    double scale = variance > 0 ? of->units[j] / sqrt(variance) : 0;
    if (of->known[j] < (double)from->count)
        median = median_with_gaps(from, j, (size_t)known, median);
    made->scales[j] = isfinite(scale) ? scale : 0;
    made->centres[j] = (of->shifts[j] * of->units[j] + mean) / of->units[j];
    if (is_crowded(from, j, median, scale))
        made->centres[j] = median;
    made->medians[j] = median;
    made->fills[j] = (float)(2 * ((median / 2 - made->centres[j] / 2) * made->scales[j]));
}

/* Rows per category, and those of the rarest class. A missing value is the last category. */
typedef struct tally {
    size_t count;
    double *rows, *rare;
} tally;

static ci_status tally_categories(learner *from, const nominal_map *map, tally *made) {
    made->count = map->count + 1;
    if (!(made->rows = arena_zeroed(&from->scratch, made->count, 2 * sizeof(double))))
        return CI_ERROR_MEMORY;
    made->rare = made->rows + made->count;
    for (size_t i = 0; i < from->count; i++) {
        double value = row_at(from, i)[map->column];
        size_t category = isnan(value) ? map->count : (size_t)value;
        made->rows[category]++;
        made->rare[category] +=
            from->table->y[from->rows[i]] + 1 == (int)from->table->classes.count;
    }
    return CI_OK;
}

static void code_by_rank(const tally *seen, nominal_map *map) {
    double rank = 0, rows = 0, sum = 0, squares = 0;
    for (size_t c = 0; c < map->count; c++) {
        map->codes[c] = (float)rank;
        rows += seen->rows[c];
        sum += seen->rows[c] * rank;
        squares += seen->rows[c] * rank * rank;
        rank += seen->rows[c] > 0;
    }
    double mean = sum / fmax(rows, 1), variance = squares / fmax(rows, 1) - mean * mean;
    for (size_t c = 0; c < map->count; c++)
        map->codes[c] = variance > 0 ? (float)((map->codes[c] - mean) / sqrt(variance)) : 0;
}

/* Codes rise with the rare class's share, so that one cut of a tree finds the best two groups of
 * categories (Breiman, Friedman, Olshen and Stone, 1984). */
static ci_status code_by_rate(learner *from, tally *seen, nominal_map *map) {
    const double prior_rows = 10;
    const uint32_t *by_size = order_of(&from->scratch, seen->rows, seen->count);
    if (!by_size)
        return CI_ERROR_MEMORY;
    double rows[MAX_CODES] = {0}, rates[MAX_CODES] = {0}, rare = 0;
    size_t groups = 0;
    for (size_t i = 0; i < seen->count && seen->rows[by_size[seen->count - 1 - i]] > 0; i++) {
        size_t category = by_size[seen->count - 1 - i];
        groups = smaller(i + 1, MAX_CODES);
        rows[groups - 1] += seen->rows[category];
        rates[groups - 1] += seen->rare[category];
        rare += seen->rare[category];
    }
    for (size_t g = 0; g < groups; g++)
        rates[g] = (rates[g] + prior_rows * rare / (double)from->count) / (rows[g] + prior_rows);
    const uint32_t *by_rate = order_of(&from->scratch, rates, groups);
    if (!by_rate)
        return CI_ERROR_MEMORY;
    float codes[MAX_CODES] = {0};
    for (size_t g = 0; g < groups; g++)
        codes[by_rate[g]] = (float)g;

    /* A category with no rows joins the rare ones if they are pooled, else the most frequent. */
    for (size_t i = 0; i < seen->count; i++) {
        size_t category = by_size[seen->count - 1 - i];
        float code = codes[i < groups ? i : groups == MAX_CODES ? groups - 1 : 0];
        if (category < map->count)
            map->codes[category] = code;
        else
            from->made->fills[map->column] = code;
    }
    from->made->categories[map->column] = (uint32_t)groups;
    return CI_OK;
}

static ci_status learn_nominal(learner *from, size_t j, prepare_style style) {
    nominal_map *map = &from->made->nominals[from->made->nominal_count++];
    *map = (nominal_map){j, from->table->data->schema.columns[j].category_count, NULL};
    if (!(map->codes = arena_zeroed(from->memory, map->count, sizeof *map->codes)))
        return CI_ERROR_MEMORY;
    tally seen;
    CI_TRY(tally_categories(from, map, &seen));
    if (style != PREPARE_RANKED)
        return code_by_rate(from, &seen, map);
    code_by_rank(&seen, map);
    return CI_OK;
}

static ci_status learn_columns(learner *from, prepare_style style) {
    preparation *made = from->made;
    moments sums;
    CI_TRY(learn_moments(from, &sums));
    for (size_t j = 0; j < from->columns; j++) {
        if (from->table->data->schema.columns[j].kind == CI_NOMINAL) {
            CI_TRY(learn_nominal(from, j, style));
            continue;
        }
        size_t values = (size_t)sums.known[j];
        learn_number(from, &sums, j);
        if (style == PREPARE_FULL && values > 0 && from->count - values >= FEWEST_GAPS) {
            made->marked[made->outputs - made->inputs] = (uint32_t)j;
            made->categories[made->outputs++] = 2;
        }
    }
    return CI_OK;
}

ci_status prepare_fit(arena *memory, const labels *table, const uint32_t *rows, size_t count,
                      prepare_style style, preparation *made) {
    size_t columns = table->data->schema.column_count;
    *made = (preparation){.inputs = columns, .outputs = columns};
    made->centres = arena_zeroed(memory, columns, sizeof *made->centres);
    made->scales = arena_zeroed(memory, columns, sizeof *made->scales);
    made->fills = arena_zeroed(memory, columns, sizeof *made->fills);
    made->medians = arena_zeroed(memory, columns, sizeof *made->medians);
    made->nominals = arena_zeroed(memory, columns, sizeof *made->nominals);
    made->marked = arena_zeroed(memory, columns, sizeof *made->marked);
    made->categories = arena_zeroed(memory, 2 * columns, sizeof *made->categories);
    if (!made->centres || !made->scales || !made->fills || !made->medians || !made->nominals ||
        !made->marked || !made->categories)
        return CI_ERROR_MEMORY;
    learner from = {memory, {.allowance = memory->allowance}, table, rows, count, columns, made};
    ci_status status = learn_columns(&from, style);
    arena_free(&from.scratch);
    return status;
}
