#include "numeric/trees/ranks.h"

#include "base/sizes.h"
#include "numeric/transpose.h"
#include "numeric/trees/keys.h"

#include <string.h>

enum {
    VALUES_PER_TASK = 1 << 16,
    MAX_TASKS = 16,
    WORK_PER_VALUE = 10,    /* twice that where ranks are shared */
    WIDE_DIGITS_FROM = 1500 /* rows */
};

typedef struct entry {
    uint32_t key; /* rises with the value, as an unsigned number */
    uint32_t row;
} entry;

typedef struct ranking {
    const ci_rows *rows;
    ranked_column *columns;
    size_t tasks;
} ranking;

typedef struct workspace {
    float *values; /* of a few columns, each in one piece */
    entry *entries, *spare;
    float *class_mass; /* what one row of each class adds to its value's mass */
    float *mass;       /* per distinct value */
    uint16_t *run;     /* per distinct value */
} workspace;

static const uint32_t SIGN = 0x80000000U;

static float value_in(entry one) { return value_of(one.key ^ SIGN); }

/* A radix sort from the lowest digit up. Returns whichever of the two arrays holds the result. */
static inline __attribute__((always_inline)) const entry *
sort_by_digits(const float *values, size_t count, unsigned bits, entry *from, entry *to) {
    const unsigned digits = (31 + bits) / bits, radix = 1U << bits;
    uint32_t places[3 << 11];
    memset(places, 0, (size_t)digits * radix * sizeof *places);
    for (size_t i = 0; i < count; i++) {
        uint32_t key = key_of(values[i]) ^ SIGN;
        from[i] = (entry){key, (uint32_t)i};
        for (unsigned digit = 0; digit < digits; digit++)
            places[digit * radix + (key >> bits * digit) % radix]++;
    }
    uint32_t before[4] = {0};
    for (unsigned at = 0; at < radix; at++)
        for (unsigned digit = 0; digit < digits; digit++) {
            uint32_t here = places[digit * radix + at];
            places[digit * radix + at] = before[digit];
            before[digit] += here;
        }
    for (unsigned digit = 0; digit < digits; digit++) {
        for (size_t i = 0; i < count; i++) {
            entry moved = from[i];
            to[places[digit * radix + (moved.key >> bits * digit) % radix]++] = moved;
        }
        entry *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

static const entry *sort_column(const float *values, size_t count, const workspace *space) {
    return count < WIDE_DIGITS_FROM
               ? sort_by_digits(values, count, 8, space->entries, space->spare)
               : sort_by_digits(values, count, 11, space->entries, space->spare);
}

size_t group_by_mass(const float *mass, size_t count, size_t limit, uint16_t *run) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += mass[i];
    /* Heavy items take one run each, however heavy, so the others share what is left. */
    double heavy = total / (double)limit, light_mass = total;
    size_t heavy_left = 0;
    for (size_t i = 0; i < count; i++)
        if (mass[i] >= heavy) {
            light_mass -= mass[i];
            heavy_left++;
        }
    size_t current = 0;
    double held = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        run[i] = (uint16_t)current;
        if (mass[i] >= heavy)
            heavy_left--;
        else
            held += mass[i];
        size_t runs_left = limit - current;
        bool full = held * ((double)runs_left - (double)heavy_left) >= light_mass;
        bool alone = mass[i] >= heavy || mass[i + 1] >= heavy || count - i <= runs_left;
        if ((full || alone) && runs_left > 1) {
            current++;
            light_mass -= held;
            held = 0;
        }
    }
    run[count - 1] = (uint16_t)current;
    return current + 1;
}

static void rank_exactly(const entry *sorted, size_t count, ranked_column *column) {
    size_t rank = 0;
    for (size_t i = 0; i < count; i++) {
        rank += i > 0 && sorted[i].key != sorted[i - 1].key;
        column->rank[sorted[i].row] = (uint16_t)rank;
        column->low[rank] = value_in(sorted[i]);
    }
    column->high = column->low;
    column->levels = rank + 1;
}

static void rank_in_runs(const ci_rows *rows, const entry *sorted, const workspace *space,
                         ranked_column *column) {
    size_t value = 0;
    memset(space->mass, 0, rows->count * sizeof *space->mass);
    for (size_t i = 0; i < rows->count; i++) {
        value += i > 0 && sorted[i].key != sorted[i - 1].key;
        space->mass[value] += space->class_mass[rows->y[sorted[i].row]];
    }
    column->levels = group_by_mass(space->mass, value + 1, MAX_RANKS, space->run);
    for (size_t i = rows->count, previous = SIZE_MAX; i-- > 0;) {
        size_t rank = space->run[value];
        column->rank[sorted[i].row] = (uint16_t)rank;
        column->low[rank] = value_in(sorted[i]);
        if (rank != previous)
            column->high[rank] = column->low[rank];
        previous = rank;
        value -= i > 0 && sorted[i].key != sorted[i - 1].key;
    }
}

/* Half of the mass is spread evenly over the rows and half over the classes, so that ranks stay
 * fine where a rare class lies. */
static ci_status prepare_runs(ci_call *call, const ci_rows *rows, workspace *space) {
    space->class_mass = ci_scratch(call, rows->classes, sizeof *space->class_mass);
    space->mass = ci_scratch_unset(call, rows->count, sizeof *space->mass);
    space->run = ci_scratch_unset(call, rows->count, sizeof *space->run);
    if (!space->class_mass || !space->mass || !space->run)
        return CI_ERROR_MEMORY;
    for (size_t c = 0; c < rows->classes; c++)
        if (rows->class_count[c])
            space->class_mass[c] =
                1 + (float)rows->count / (float)(rows->classes * rows->class_count[c]);
    return CI_OK;
}

static ci_status rank_some_columns(ci_call *call, void *context, size_t task) {
    const ranking *job = context;
    const ci_rows *rows = job->rows;
    workspace space = {.values =
                           ci_scratch_unset(call, rows->count, TRANSPOSED_TOGETHER * sizeof(float)),
                       .entries = ci_scratch_unset(call, rows->count, sizeof(entry)),
                       .spare = ci_scratch_unset(call, rows->count, sizeof(entry))};
    if (!space.values || !space.entries || !space.spare)
        return CI_ERROR_MEMORY;
    bool may_merge = rows->count > MAX_RANKS;
    if (may_merge)
        CI_TRY(prepare_runs(call, rows, &space));
    size_t first = rows->columns * task / job->tasks, end = rows->columns * (task + 1) / job->tasks;
    for (size_t j = first; j < end; j++) {
        size_t place = (j - first) % TRANSPOSED_TOGETHER;
        if (place == 0)
            transpose_rows(rows->x + j, rows->columns, (row_list){NULL, rows->count},
                           smaller(TRANSPOSED_TOGETHER, end - j), space.values, rows->count);
        const entry *sorted = sort_column(space.values + place * rows->count, rows->count, &space);
        if (may_merge)
            rank_in_runs(rows, sorted, &space, &job->columns[j]);
        else
            rank_exactly(sorted, rows->count, &job->columns[j]);
        CI_TRY(ci_work(call, rows->count * WORK_PER_VALUE * (1 + may_merge)));
    }
    return CI_OK;
}

static ci_status compute_ranks(ci_call *call, const void *context, const void **result) {
    const ci_rows *rows = context;
    size_t bounds_each = rows->count > MAX_RANKS ? 2 * (size_t)MAX_RANKS : rows->count;
    ranked_column *columns = ci_keep(call, rows->columns, sizeof *columns);
    uint16_t *ranks = ci_keep(call, rows->columns, rows->count * sizeof *ranks);
    float *bounds = ci_keep(call, rows->columns, bounds_each * sizeof *bounds);
    if (!columns || !ranks || !bounds)
        return CI_ERROR_MEMORY;
    for (size_t j = 0; j < rows->columns; j++) {
        float *own = bounds + j * bounds_each;
        columns[j] = (ranked_column){0, ranks + j * rows->count, own, own + bounds_each / 2};
    }
    size_t tasks = divide_up(rows->count * rows->columns, VALUES_PER_TASK);
    ranking job = {
        rows, columns,
        smaller(tasks, smaller(divide_up(rows->columns, TRANSPOSED_TOGETHER), MAX_TASKS))};
    *result = columns;
    return ci_parallel(call, job.tasks, rank_some_columns, &job);
}

ci_status rank_columns(ci_call *call, const ci_rows *rows, const ranked_column **columns) {
    const void *result = NULL;
    ci_status status = ci_cached(call, rows, "column ranks", 0, compute_ranks, rows, &result);
    *columns = result;
    return status;
}
