/* Finds features that all but give the positive class away, which were most likely recorded after
 * it. A rule on one column is telling if 95% of the rows that it picks are positive, and either it
 * picks nearly all of them, or it is a single value that picks a tenth of a rare class. */
#include "base/sizes.h"
#include "data/read/draft.h"

enum { FEWEST_POSITIVES = 10, FEWEST_FLAGGED = 20, PROBES = 48, CONTROLS = 64 };

typedef struct evidence {
    const ci_dataset *data;
    size_t positives;
    size_t probes[PROBES]; /* positive rows, evenly spread */
    size_t probe_count;
    size_t controls[CONTROLS]; /* other rows, likewise */
    size_t control_count;
} evidence;

typedef struct picked {
    size_t positives, others;
} picked;

static bool is_positive(const ci_dataset *data, size_t row) {
    return (size_t)data->labels[row] == data->schema.positive;
}

static double value_at(const ci_dataset *data, size_t row, size_t j) {
    return data->values[row * data->schema.column_count + j];
}

static bool is_pure(picked rows) { return 19 * rows.others <= rows.positives; }

static bool is_telling(const evidence *facts, picked rows, bool one_value) {
    bool rare = 4 * facts->positives <= facts->data->rows;
    return is_pure(rows) && (20 * rows.positives >= 17 * facts->positives ||
                             (one_value && rare && rows.positives >= FEWEST_FLAGGED &&
                              10 * rows.positives >= facts->positives));
}

/* NaN bounds pick the missing values. */
static bool is_within(double value, double low, double high) {
    return isnan(low) ? isnan(value) : value >= low && value <= high;
}

/* An ordinary column picks a good share of the controls, which spares reading the rest of it. */
static picked pick_range(const evidence *facts, size_t j, double low, double high) {
    picked rows = {0};
    size_t controls = 0;
    for (size_t c = 0; c < facts->control_count; c++)
        controls += is_within(value_at(facts->data, facts->controls[c], j), low, high);
    if (controls > CONTROLS / 5)
        return rows;
    for (size_t i = 0; i < facts->data->rows && 19 * rows.others <= facts->positives; i++)
        if (is_within(value_at(facts->data, i, j), low, high))
            ++*(is_positive(facts->data, i) ? &rows.positives : &rows.others);
    return rows;
}

static picked probe_numbers(const evidence *facts, size_t j) {
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY}; /* the two extremes */
    size_t missing = 0;
    for (size_t p = 0; p < facts->probe_count; p++) {
        double value = value_at(facts->data, facts->probes[p], j);
        missing += isnan(value) != 0;
        if (value < low[1]) {
            low[1] = fmax(value, low[0]);
            low[0] = fmin(value, low[0]);
        }
        if (value > high[1]) {
            high[1] = fmin(value, high[0]);
            high[0] = fmax(value, high[0]);
        }
    }
    const struct {
        bool worth_trying;
        double low, high;
    } rules[] = {{low[0] <= high[0], low[0], high[0]},
                 {low[1] <= high[1], low[1], high[1]},
                 {low[0] == low[1] && isfinite(low[0]), low[0], low[0]},
                 {high[0] == high[1] && isfinite(high[0]), high[0], high[0]},
                 {missing > 1, NAN, NAN}};
    for (size_t r = 0; r < COUNT_OF(rules); r++) {
        if (!rules[r].worth_trying)
            continue;
        picked rows = pick_range(facts, j, rules[r].low, rules[r].high);
        if (is_telling(facts, rows, !(rules[r].low < rules[r].high)))
            return rows;
    }
    return (picked){0};
}

static picked pick_categories(const evidence *facts, const picked *counts, size_t count) {
    enum { FEWEST_ROWS = 5 };
    picked all = {0}, best = {0};
    for (const picked *rows = counts; rows < counts + count; rows++) {
        if (rows->positives < FEWEST_ROWS || !is_pure(*rows))
            continue;
        all.positives += rows->positives;
        all.others += rows->others;
        best = rows->positives > best.positives ? *rows : best;
    }
    if (is_telling(facts, all, false))
        return all;
    return is_telling(facts, best, true) ? best : (picked){0};
}

/* Counts every nominal column in one pass. Each has a last count for its missing values. */
static picked *count_categories(arena *memory, const ci_dataset *data) {
    const column *columns = data->schema.columns;
    size_t total = 0;
    for (size_t j = 0; j < data->schema.column_count; j++)
        total += columns[j].kind == CI_NOMINAL ? columns[j].category_count + 1 : 0;
    picked *counts = arena_zeroed(memory, total, sizeof *counts);
    for (size_t i = 0; counts && total && i < data->rows; i++) {
        bool positive = is_positive(data, i);
        picked *first = counts;
        for (size_t j = 0; j < data->schema.column_count; j++) {
            if (columns[j].kind != CI_NOMINAL)
                continue;
            double value = value_at(data, i, j);
            picked *rows = first + (isnan(value) ? columns[j].category_count : (size_t)value);
            ++*(positive ? &rows->positives : &rows->others);
            first += columns[j].category_count + 1;
        }
    }
    return counts;
}

/* Lists up to `most` of the `total` rows that are positive, or that are not. Returns their count.
 */
static size_t spread_rows(const ci_dataset *data, bool positive, size_t total, size_t *rows,
                          size_t most) {
    size_t count = 0;
    for (size_t i = 0, seen = 0; i < data->rows && count < most; i++)
        if (is_positive(data, i) == positive && seen++ * most >= count * total)
            rows[count++] = i;
    return count;
}

ci_status note_leaks(table *file, const ci_dataset *data) {
    evidence facts = {.data = data,
                      .positives = ci_dataset_class_rows(data, data->schema.positive)};
    if (facts.positives < FEWEST_POSITIVES || 3 * facts.positives > 2 * data->rows)
        return CI_OK;
    facts.probe_count = spread_rows(data, true, facts.positives, facts.probes, PROBES);
    facts.control_count =
        spread_rows(data, false, data->rows - facts.positives, facts.controls, CONTROLS);
    const picked *counts = count_categories(&file->memory, data);
    if (!counts)
        return CI_ERROR_MEMORY;
    for (size_t j = 0; j < data->schema.column_count; j++) {
        const column *item = &data->schema.columns[j];
        size_t count = item->kind == CI_NOMINAL ? item->category_count + 1 : 0;
        picked rows = count ? pick_categories(&facts, counts, count) : probe_numbers(&facts, j);
        counts += count;
        if (rows.positives)
            CI_TRY(
                table_note(file,
                           "column \"%s\" may give the target away: alone it picks out %zu of the "
                           "%zu rows of class \"%s\", and %zu others; if it is not known "
                           "beforehand, set drop=%s",
                           SHOW(item->name), rows.positives, facts.positives,
                           SHOW(data->schema.classes[data->schema.positive]), rows.others,
                           column_reference(item->name, item->field).text));
    }
    return CI_OK;
}
