/* Suppose that m votes win for the smallest class. A row is then classified rightly just when
 * k - m + 1 voters of its own class are closer than its m-th nearest row of the smallest. Those
 * distances are shared among trials, so a vote is a count of the voters within a known radius. */
#include "resamplers/condense.h"

#include "numeric/nearest_kernels.h"

typedef struct condenser {
    const ci_rows *rows; /* with indicator columns */
    row_list members;
    ci_neighbours rivals; /* each member's m nearest rows of the smallest class */
    size_t enough;
    index_level voters; /* in the order that they were kept */
    uint32_t *kept;
} condenser;

static double radius_of(const condenser *state, size_t member) {
    size_t last = member * state->rivals.stride + state->rivals.k - 1;
    return entry_of(rank_of(state->rivals.distance[last]), state->rivals.index[last]);
}

static void add_voter(condenser *state, uint32_t row) {
    size_t columns = state->rows->columns;
    slot_write(state->voters.low, state->voters.count, columns, state->rows->x + row * columns);
    state->voters.first[state->voters.count++] = row;
}

/* Counts for each of some members the voters within its radius, up to `enough`, through an index.
 * That pays once there are many voters, and leaves only later ones to be scanned. */
static ci_status count_by_index(ci_call *call, const condenser *state, size_t begin, size_t end,
                                uint32_t *counts) {
    size_t k = smaller(state->enough, state->voters.count);
    nearest_job job = {.metric = metric_of_power(2),
                       .x = state->rows->x,
                       .queries = {state->members.rows + begin, end - begin},
                       .k = k,
                       .rows = ci_scratch_unset(call, end - begin, k * sizeof(uint32_t)),
                       .distances = ci_scratch_unset(call, end - begin, k * sizeof(float))};
    if (!job.rows || !job.distances)
        return CI_ERROR_MEMORY;
    row_list voters = {state->voters.first, state->voters.count};
    CI_TRY(nearest_among(call, job.x, state->rows->columns, voters, &job));
    for (size_t member = begin, at = 0; member < end; member++)
        for (size_t i = 0; i < k; i++, at++)
            counts[member] +=
                entry_of(rank_of(job.distances[at]), job.rows[at]) < radius_of(state, member);
    ci_release(call, job.rows);
    ci_release(call, job.distances);
    return CI_OK;
}

/* Judges some members, of whose voters the first `counted` are already in `counts`. */
static ci_status judge(ci_call *call, condenser *state, size_t begin, size_t end, size_t counted,
                       const uint32_t *counts, bool growing) {
    enum { BETWEEN_CHECKS = 256 };
    const nearest_kernels *kernels = SIMD_PICK(nearest_simd);
    size_t columns = state->rows->columns;
    for (size_t member = begin; member < end; member++) {
        uint32_t row = state->members.rows[member];
        if (member % BETWEEN_CHECKS == 0)
            CI_TRY(ci_work(call, (state->voters.count - counted + BLOCK) * (columns + 4) *
                                     BETWEEN_CHECKS / 64));
        if (state->kept[row] ||
            kernels->enough_within(&state->voters, counted, columns, state->rows->x + row * columns,
                                   radius_of(state, member), state->enough - counts[member]))
            continue;
        state->kept[row] = 1;
        if (growing)
            add_voter(state, row);
    }
    return CI_OK;
}

static ci_status judge_members(ci_call *call, condenser *state, bool growing) {
    enum { MANY_VOTERS = 1024 };
    uint32_t *counts = ci_scratch(call, state->members.count, sizeof *counts);
    if (!counts)
        return CI_ERROR_MEMORY;
    for (size_t begin = 0, end; begin < state->members.count; begin = end) {
        size_t counted = state->voters.count < MANY_VOTERS ? 0 : state->voters.count;
        end = smaller(begin + larger(MANY_VOTERS, counted / 2), state->members.count);
        if (counted > 0)
            CI_TRY(count_by_index(call, state, begin, end, counts));
        CI_TRY(judge(call, state, begin, end, counted, counts, growing));
    }
    return CI_OK;
}

static ci_status condense_class(ci_call *call, const ci_rows *rows, int c, bool growing,
                                uint32_t *kept) {
    condenser state = {.rows = rows, .members = class_rows(rows, c), .kept = kept};
    int minority = minority_of(rows);
    size_t seeds = smaller(ci_count(call, "n_seeds_S"), state.members.count);
    size_t slots = round_up(growing ? state.members.count : seeds, BLOCK);
    uint32_t *sample = sample_class(call, rows, c, seeds);
    state.voters.low = ci_scratch(call, slots, rows->columns * sizeof(float));
    state.voters.first = ci_scratch(call, slots, sizeof(uint32_t));
    if (!sample || !state.voters.low || !state.voters.first)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < seeds; i++) {
        kept[sample[i]] = 1;
        add_voter(&state, sample[i]);
    }
    size_t k = smaller(ci_count(call, "n_neighbors"), seeds + rows->class_count[minority]);
    note_fewer_neighbours(call, "n_neighbors", k);
    size_t winning = c < minority ? k / 2 + 1 : (k + 1) / 2;
    if (winning > rows->class_count[minority])
        return CI_OK;
    state.enough = k - winning + 1;
    CI_TRY(ci_nearest(call, rows, c, minority, winning, &state.rivals));
    return judge_members(call, &state, growing);
}

ci_status condense(ci_call *call, const ci_rows *rows, bool growing, uint32_t **kept) {
    if (!(*kept = ci_scratch(call, rows->count, sizeof **kept)))
        return CI_ERROR_MEMORY;
    const ci_rows *encoded;
    CI_TRY(ci_one_hot(call, rows, &encoded));
    for (int c = 0; c < (int)rows->classes; c++) {
        if (c == minority_of(rows))
            keep_class(rows, c, *kept);
        else if (rows->class_count[c] > 0)
            CI_TRY(condense_class(call, encoded, c, growing, *kept));
    }
    return CI_OK;
}
