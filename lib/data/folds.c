#include "data/folds.h"

#include "base/digest_set.h"
#include "base/order.h"
#include "base/rng.h"
#include "base/sizes.h"

enum { MAX_OWN_FOLDS = 100 };

static size_t class_at(const labels *table, size_t place) {
    return (size_t)table->y[table->rows[place]];
}

/* Numbers the distinct values of a per-row array from the lowest up, into `ranks`. */
static ci_status rank_values(arena *memory, const labels *table, const int *values, int *ranks,
                             size_t *distinct) {
    double *keys = arena_unset(memory, table->count, sizeof *keys);
    for (size_t i = 0; keys && i < table->count; i++)
        keys[i] = values[table->rows[i]];
    const uint32_t *order = keys ? order_of(memory, keys, table->count) : NULL;
    if (!order)
        return CI_ERROR_MEMORY;
    *distinct = 0;
    for (size_t i = 0; i < table->count; i++) {
        *distinct += i == 0 || keys[order[i]] != keys[order[i - 1]];
        ranks[order[i]] = (int)*distinct - 1;
    }
    return CI_OK;
}

static ci_status follow_own(arena *memory, folding *made) {
    CI_TRY(rank_values(memory, made->table, made->table->data->folds, made->fold_of, &made->count));
    if (made->count < 2 || made->count > MAX_OWN_FOLDS)
        return FAIL(CI_ERROR_DATA, "the rows name %zu fold%s; give from 2 to %d", made->count,
                    made->count == 1 ? "" : "s", MAX_OWN_FOLDS);
    return CI_OK;
}

/* Cuts time into stretches with equal shares of the rarest class. Equal times stay together. */
static ci_status cut_by_time(arena *memory, folding *made) {
    const labels *table = made->table;
    size_t rarest = table->classes.count - 1, rare_rows = table->class_rows[rarest];
    double *times = arena_unset(memory, table->count, sizeof *times);
    for (size_t i = 0; times && i < table->count; i++)
        times[i] = table->data->times[table->rows[i]];
    const uint32_t *order = times ? order_of(memory, times, table->count) : NULL;
    if (!order)
        return CI_ERROR_MEMORY;
    size_t stretches = smaller(made->count + 1, rare_rows), stretch = 0, seen = 0, before = 0;
    for (size_t i = 0; i < table->count; i++) {
        bool full =
            seen > before && seen < rare_rows && seen * stretches >= (stretch + 1) * rare_rows;
        if (full && i > 0 && times[order[i]] > times[order[i - 1]]) {
            stretch++;
            before = seen;
        }
        made->fold_of[order[i]] = (int)stretch - 1;
        seen += class_at(table, order[i]) == rarest;
    }
    made->count = stretch;
    made->forward = true;
    if (stretch == 0)
        return FAIL(CI_ERROR_DATA,
                    "all rows of class \"%.80s\" have the same time, so none is later "
                    "than another to test on",
                    labels_class_name(table, rarest));
    return CI_OK;
}

typedef struct grouping {
    size_t count;
    size_t *starts;   /* of each group in `places`, and the end */
    uint32_t *places; /* in table->rows */
    double *bulk;     /* minus the sum over its rows of one over their class's size */
} grouping;

static ci_status gather_groups(arena *memory, const folding *folds, rng *stream, grouping *made) {
    const labels *table = folds->table;
    CI_TRY(rank_values(memory, table, table->data->groups, folds->fold_of, &made->count));
    made->starts = arena_zeroed(memory, made->count + 1, sizeof *made->starts);
    made->places = arena_unset(memory, table->count, sizeof *made->places);
    made->bulk = arena_zeroed(memory, made->count, sizeof *made->bulk);
    if (!made->starts || !made->places || !made->bulk)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < table->count; i++) {
        made->starts[folds->fold_of[i]]++;
        made->bulk[folds->fold_of[i]] -= 1 / (double)table->class_rows[class_at(table, i)];
    }
    for (size_t g = 0; g < made->count; g++) {
        made->starts[g + 1] += made->starts[g];
        made->bulk[g] *= 1 + rng_unit(stream); /* so that repeats differ */
    }
    for (size_t i = table->count; i-- > 0;)
        made->places[--made->starts[folds->fold_of[i]]] = (uint32_t)i;
    return CI_OK;
}

static ci_status limit_by_groups(const grouping *groups, folding *made) {
    const labels *table = made->table;
    size_t holders[MAX_CLASSES] = {0}, last_holder[MAX_CLASSES] = {0};
    for (size_t g = 0; g < groups->count; g++) {
        for (size_t i = groups->starts[g]; i < groups->starts[g + 1]; i++) {
            size_t c = class_at(table, groups->places[i]);
            holders[c] += last_holder[c] != g + 1;
            last_holder[c] = g + 1;
        }
    }
    for (size_t c = 0; c < table->classes.count; c++)
        if (holders[c] < 2)
            return FAIL(CI_ERROR_DATA,
                        "all rows of class \"%.80s\" are in one group, so they cannot "
                        "be both trained and tested on",
                        labels_class_name(table, c));
    made->count = smaller(made->count, smaller(holders[0], holders[1]));
    return CI_OK;
}

/* Bulky groups first, each goes to the fold that holds the least of its classes. */
static ci_status spread_groups(arena *memory, rng *stream, folding *made) {
    const labels *table = made->table;
    size_t classes = table->classes.count;
    grouping groups;
    CI_TRY(gather_groups(memory, made, stream, &groups));
    CI_TRY(limit_by_groups(&groups, made));
    const uint32_t *order = order_of(memory, groups.bulk, groups.count);
    double *shares = arena_zeroed(memory, made->count, classes * sizeof *shares);
    if (!order || !shares)
        return CI_ERROR_MEMORY;
    for (size_t g = 0; g < groups.count; g++) {
        const uint32_t *first = groups.places + groups.starts[order[g]];
        const uint32_t *end = groups.places + groups.starts[order[g] + 1];
        size_t best = 0;
        double least = INFINITY;
        for (size_t f = 0; f < made->count; f++) {
            double overlap = 0;
            for (const uint32_t *at = first; at < end; at++)
                overlap += shares[f * classes + class_at(table, *at)] /
                           (double)table->class_rows[class_at(table, *at)];
            best = overlap < least ? f : best;
            least = fmin(overlap, least);
        }
        for (const uint32_t *at = first; at < end; at++) {
            size_t c = class_at(table, *at);
            shares[best * classes + c] += 1 / (double)table->class_rows[c];
            made->fold_of[*at] = (int)best;
        }
    }
    return CI_OK;
}

/* Classes line up by first appearance and are dealt round the folds, which sets how many rows of
 * each class a fold gets. A class's rows then fill the folds in order. */
static ci_status stratify(arena *memory, rng *stream, folding *made) {
    const labels *table = made->table;
    uint32_t **seats = arena_zeroed(memory, table->classes.count, sizeof *seats);
    uint32_t *next = arena_unset(memory, table->count, sizeof *next);
    if (!seats || !next)
        return CI_ERROR_MEMORY;
    for (size_t i = 0, dealt = 0; i < table->count; i++) {
        size_t c = class_at(table, i), rows = table->class_rows[c], folds = made->count;
        if (!seats[c]) {
            seats[c] = next;
            for (size_t f = 0; f < folds; f++)
                for (size_t at = (f + folds - dealt % folds) % folds; at < rows; at += folds)
                    *next++ = (uint32_t)f;
            if (stream)
                rng_sample(stream, seats[c], rows, rows);
            dealt += rows;
        }
        made->fold_of[i] = (int)*seats[c]++;
    }
    return CI_OK;
}

ci_status folds_assign(arena *memory, const labels *table, fold_request asked, folding *made) {
    size_t rarest = table->classes.count - 1;
    if (table->class_rows[rarest] < 2)
        return FAIL(CI_ERROR_DATA,
                    "class \"%.80s\" has only one row, and cross-validation needs two; "
                    "add rows, or remove that one",
                    labels_class_name(table, rarest));
    /* Held-out rows are scored together, so a class past the second may miss a fold. */
    *made = (folding){.table = table, .count = smaller(asked.count, table->class_rows[1])};
    if (!(made->fold_of = arena_unset(memory, table->count, sizeof *made->fold_of)))
        return CI_ERROR_MEMORY;
    rng stream = {asked.seed};
    if (table->data->folds)
        return follow_own(memory, made);
    if (table->data->times)
        return cut_by_time(memory, made);
    if (table->data->groups)
        return spread_groups(memory, &stream, made);
    return stratify(memory, asked.shuffled ? &stream : NULL, made);
}

/* Where time sets the folds, a group's later rows are not tested against its earlier ones. */
static ci_status drop_trained_groups(arena *memory, const int *groups, row_split *made) {
    digest_set trained = {0};
    bool fresh;
    for (size_t i = 0; i < made->train_count; i++)
        CI_TRY(digest_set_add(&trained, memory, seed_for(0, (uint32_t)groups[made->train[i]]),
                              &fresh));
    size_t kept = 0;
    for (size_t i = 0; i < made->test_count; i++)
        if (!digest_set_has(&trained, seed_for(0, (uint32_t)groups[made->test[i]])))
            made->test[kept++] = made->test[i];
    made->test_count = kept;
    return CI_OK;
}

ci_status folds_split(arena *memory, const folding *folds, size_t fold, row_split *made) {
    const labels *table = folds->table;
    size_t tested = 0;
    for (size_t i = 0; i < table->count; i++)
        tested += folds->fold_of[i] == (int)fold;
    *made = (row_split){.test = arena_unset(memory, table->count, sizeof *made->test)};
    if (!made->test)
        return CI_ERROR_MEMORY;
    made->train = made->test + tested;
    for (size_t i = 0; i < table->count; i++) {
        if (folds->fold_of[i] == (int)fold)
            made->test[made->test_count++] = table->rows[i];
        else if (!folds->forward || folds->fold_of[i] < (int)fold)
            made->train[made->train_count++] = table->rows[i];
    }
    const int *groups = table->data->groups;
    return folds->forward && groups ? drop_trained_groups(memory, groups, made) : CI_OK;
}
