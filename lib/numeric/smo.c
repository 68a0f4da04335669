/* Sequential minimal optimisation (Platt, 1998) in rounds, as in Joachims' decomposition (1999).
 *
 * A round takes the free multipliers and the worst violators as its working set, and steps on pairs
 * within it, in single precision on a gradient that is centred on the bias. It then brings the
 * double-precision gradient of all rows up to date, so the rounds' errors do not pile up. */
#include "numeric/smo.h"

#include "numeric/select.h"
#include "numeric/smo_start.h"
#include "numeric/smo_steps.h"

#include <math.h>

enum {
    LEAST_NEWCOMERS = 64, /* that a round takes on each side, where there are that many */
    MOST_KEPT = MAX_WORKING_ROWS * 3 / 4,
    STEPS_PER_MEMBER = 12
};

/* A round ends once it has cut the largest violation to this share. */
#define ROUND_GOAL 0.1

typedef struct solver {
    const dual_problem *problem;
    double *multipliers;
    dual_gradient gradient;
    float *diagonal;
    double top, bottom; /* the highest gradient that may rise, and the lowest that may fall */

    working_set set;
    bool whole;        /* the set is every row, in order, from now on */
    uint32_t *members; /* of the working set, newest first */
    bool *is_member;
    panels member_rows;
    float *block; /* the working set's kernel rows, in the order that they were fetched */
    size_t fetched;

    uint64_t *keys;
    uint32_t *list;
    dual_change *changes;
} solver;

static double lowest_of(double bound) { return bound < 0 ? bound : 0; }
static double highest_of(double bound) { return bound > 0 ? bound : 0; }

static bool may_rise(const solver *at, size_t i) {
    return at->multipliers[i] < highest_of(at->problem->bounds[i]);
}

static bool may_fall(const solver *at, size_t i) {
    return at->multipliers[i] > lowest_of(at->problem->bounds[i]);
}

static bool is_free(const solver *at, size_t i) {
    return (at->multipliers[i] != 0) & (at->multipliers[i] != at->problem->bounds[i]);
}

/* A row of the whole set is a row of the cache, and the block is never emptied again. */
static void fetch_whole_row(void *context, size_t row) {
    solver *at = context;
    float **slot = &at->gradient.cached[row];
    const float *query = dual_row(at->problem, row);
    if (!*slot) {
        *slot = at->block + at->fetched++ * panels_padded(at->set.count);
        SIMD_PICK(kernel_code)->rows(&at->problem->function, &at->gradient.rows, &query, 1, slot);
    }
    at->set.rows[row] = *slot;
}

static void fetch_row(void *context, size_t member) {
    enum { GATHER_FROM_COLUMNS = 8 }; /* with fewer, computing a value beats looking it up */
    solver *at = context;
    size_t count = at->set.count, padded = panels_padded(count);
    float *values = at->block + at->fetched++ * padded;
    const float *whole = at->gradient.cached[at->members[member]];
    const float *query = dual_row(at->problem, at->members[member]);
    if (whole && at->problem->columns >= GATHER_FROM_COLUMNS) {
        for (size_t k = 0; k < count; k++)
            values[k] = whole[at->members[k]];
        memset(values + count, 0, (padded - count) * sizeof *values);
    } else {
        SIMD_PICK(kernel_code)->rows(&at->problem->function, &at->member_rows, &query, 1, &values);
    }
    at->set.rows[member] = values;
}

static ci_status allocate(ci_call *call, solver *at) {
    size_t count = at->problem->count, columns = at->problem->columns;
    size_t capacity = panels_padded(smaller(count, MAX_WORKING_ROWS));
    double *wide = ci_scratch_unset(call, 3 * capacity, sizeof *wide);
    float *narrow = ci_scratch(call, 4 * capacity, sizeof *narrow);
    const float **rows = ci_scratch_unset(call, capacity, sizeof *rows);
    at->diagonal = ci_scratch_unset(call, panels_padded(count), sizeof(float));
    at->members = ci_scratch_unset(call, capacity, sizeof(uint32_t));
    at->is_member = ci_scratch(call, count, sizeof(bool));
    at->member_rows =
        (panels){0, columns, ci_scratch_unset(call, panels_size(capacity, columns), sizeof(float))};
    at->block = ci_scratch_unset(call, capacity * capacity, sizeof(float));
    at->keys = ci_scratch_unset(call, count, sizeof(uint64_t));
    at->list = ci_scratch_unset(call, capacity, sizeof(uint32_t));
    at->changes = ci_scratch_unset(call, capacity, sizeof(dual_change));
    if (!wide || !narrow || !rows || !at->diagonal || !at->members || !at->is_member ||
        !at->member_rows.values || !at->block || !at->keys || !at->list || !at->changes)
        return CI_ERROR_MEMORY;
    at->set = (working_set){.multiplier = wide,
                            .lowest = wide + capacity,
                            .highest = wide + 2 * capacity,
                            .gradient = narrow,
                            .half_diagonal = narrow + capacity,
                            .rise_barrier = narrow + 2 * capacity,
                            .fall_barrier = narrow + 3 * capacity,
                            .rows = rows,
                            .fetch = fetch_row,
                            .context = at};
    return dual_gradient_init(call, at->problem, &at->gradient);
}

static void find_extremes(solver *at) {
    static const double barrier[2] = {INFINITY, 0};
    double top = -INFINITY, bottom = INFINITY;
    for (size_t i = 0; i < at->problem->count; i++) {
        double rising = at->gradient.values[i] - barrier[may_rise(at, i)];
        double falling = at->gradient.values[i] + barrier[may_fall(at, i)];
        top = rising > top ? rising : top;
        bottom = falling < bottom ? falling : bottom;
    }
    at->top = top;
    at->bottom = bottom;
}

/* Lists up to `wanted` rows outside the set that most want to rise, or to fall. */
static size_t add_violators(solver *at, bool rising, size_t wanted, uint32_t *list) {
    double middle = (at->top + at->bottom) / 2, sign = rising ? -1 : 1;
    size_t count = 0;
    for (size_t i = 0; i < at->problem->count; i++) {
        double slack = sign * (at->gradient.values[i] - middle);
        at->keys[count] = order_key((float)slack, (uint32_t)i);
        count += (rising ? may_rise(at, i) : may_fall(at, i)) & !at->is_member[i] & (slack <= 0);
    }
    select_smallest(at->keys, count, wanted);
    count = smaller(count, wanted);
    for (size_t k = 0; k < count; k++) {
        list[k] = (uint32_t)at->keys[k];
        at->is_member[list[k]] = true;
    }
    return count;
}

static void choose_members(solver *at) {
    size_t kept = 0;
    for (size_t k = 0; k < at->set.count; k++) {
        uint32_t row = at->members[kept] = at->members[k];
        at->is_member[row] = is_free(at, row) & (kept < MOST_KEPT);
        kept += at->is_member[row];
    }
    size_t wanted = smaller(larger(LEAST_NEWCOMERS, kept / 2), (MAX_WORKING_ROWS - kept) / 2);
    size_t added = add_violators(at, true, wanted, at->list);
    added += add_violators(at, false, wanted, at->list + added);
    memmove(at->members + added, at->members, kept * sizeof *at->members);
    memcpy(at->members, at->list, added * sizeof *at->members);
    at->set.count = kept + added;
}

/* Taking only some rows stops paying once they are a third of all. */
static void widen_if_cheaper(solver *at) {
    size_t count = at->problem->count;
    if (count > MAX_WORKING_ROWS || 3 * at->set.count < count)
        return;
    at->whole = true;
    at->set.count = count;
    at->set.fetch = fetch_whole_row;
    at->fetched = 0;
    for (size_t i = 0; i < count; i++)
        at->members[i] = (uint32_t)i;
}

static void load_members(solver *at) {
    working_set *set = &at->set;
    double middle = (at->top + at->bottom) / 2;
    for (size_t k = 0; k < set->count; k++) {
        size_t row = at->members[k];
        set->multiplier[k] = at->multipliers[row];
        set->lowest[k] = lowest_of(at->problem->bounds[row]);
        set->highest[k] = highest_of(at->problem->bounds[row]);
        set->gradient[k] = (float)(at->gradient.values[row] - middle);
        set->half_diagonal[k] = at->diagonal[row] / 2;
        set->rows[k] = NULL;
        at->list[k] = at->problem->rows[row];
    }
    if (at->whole)
        return;
    at->member_rows.count = set->count;
    panels_fill(&at->member_rows, at->problem->x, at->list);
    at->fetched = 0;
}

/* Copies the working set's multipliers back, lists those that moved, and returns their count. */
static size_t collect_changes(solver *at) {
    size_t count = 0;
    for (size_t k = 0; k < at->set.count; k++) {
        uint32_t row = at->members[k];
        double amount = at->set.multiplier[k] - at->multipliers[row];
        at->multipliers[row] = at->set.multiplier[k];
        at->changes[count] =
            (dual_change){.row = row, .free = at->whole || is_free(at, row), .amount = amount};
        count += amount != 0;
    }
    return count;
}

/* At the optimum every free row's gradient is the bias. */
static double bias_of(const solver *at) {
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < at->problem->count; i++) {
        sum += is_free(at, i) * at->gradient.values[i];
        count += is_free(at, i);
    }
    return count ? sum / (double)count : (at->top + at->bottom) / 2;
}

static ci_status run_rounds(ci_call *call, solver *at, size_t steps_left, bool *capped) {
    const dual_problem *problem = at->problem;
    *capped = false;
    for (find_extremes(at); at->top - at->bottom >= problem->tolerance; find_extremes(at)) {
        if ((*capped = steps_left == 0))
            break;
        if (!at->whole) {
            choose_members(at);
            widen_if_cheaper(at);
        }
        load_members(at);
        size_t size = at->set.count, fetched_before = at->fetched;
        double goal = fmax(0.9 * problem->tolerance, ROUND_GOAL * (at->top - at->bottom));
        size_t steps = SIMD_PICK(smo_code)->run(&at->set, (float)goal,
                                                smaller(steps_left, STEPS_PER_MEMBER * size));
        steps_left -= steps;
        size_t changed = collect_changes(at), fetched = at->fetched - fetched_before;
        if (changed == 0)
            break; /* the steps that remain are too small to represent */
        CI_TRY(ci_work(call, steps * (40 + size / 10) + 8 * problem->count +
                                 kernel_cost(2 * fetched * size, problem->columns)));
        CI_TRY(dual_gradient_apply(call, &at->gradient, at->changes, changed));
    }
    return CI_OK;
}

ci_status smo_solve(ci_call *call, const dual_problem *problem, dual_solution *solution) {
    solver at = {.problem = problem, .multipliers = solution->multipliers};
    CI_TRY(allocate(call, &at));
    SIMD_PICK(kernel_code)->diagonal(&problem->function, &at.gradient.rows, at.diagonal);
    size_t alone = smaller(smo_steps_before_warm_start(problem), problem->max_steps);
    CI_TRY(run_rounds(call, &at, alone, &solution->capped));
    if (solution->capped && alone < problem->max_steps) {
        CI_TRY(smo_warm_start(call, &at.gradient, at.multipliers));
        CI_TRY(run_rounds(call, &at, problem->max_steps - alone, &solution->capped));
    }
    solution->bias = bias_of(&at);
    return CI_OK;
}
