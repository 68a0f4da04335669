#include "search/plan.h"

#include "base/sizes.h"
#include "data/folds.h"
#include "model/model.h"

enum {
    DEFAULT_FOLDS = 5,
    LARGE_ROWS = 20000,   /* from here a table is not held out whole */
    ENOUGH_RARE = 2000,   /* held-out rows of the rarest class that make further folds needless */
    MOST_TESTED = 24000,  /* held-out rows of one class */
    HUGE_CELLS = 10000000 /* from here, the folds' copies of the table are what memory goes on */
};

typedef struct planner {
    arena *memory, scratch;
    const runtime *run;
    const settings *chosen;
    plan *made;
    row_split *rows;
    bool thinned; /* whether the table is large, and the folds are ours to choose */
    preparation whole;
    pthread_mutex_t lock;
} planner;

/* Repeats steady the scores of few rare rows, where the table is small enough to afford them. */
static size_t default_repeats(const labels *table) {
    enum { WANTED_RARE = 200, MOST = 4, AFFORDABLE_CELLS = 60000 };
    size_t cells = table->count * (table->data->schema.column_count + 4);
    size_t wanted = divide_up(WANTED_RARE, table->class_rows[table->classes.count - 1]);
    return smaller(smaller(wanted, MOST), larger(1, AFFORDABLE_CELLS / cells));
}

static ci_status split_rows(planner *by, notes *remarks) {
    const settings *chosen = by->chosen;
    plan *made = by->made;
    const labels *table = &made->table;
    const ci_dataset *data = table->data;
    bool published = chosen->preset->published, fixed = published || data->folds || data->times;
    bool huge = by->thinned && table->count * data->schema.column_count > HUGE_CELLS;
    fold_request asked = {chosen->folds ? chosen->folds : huge ? 3 : DEFAULT_FOLDS, !published, 0};
    made->repeats = fixed ? 1 : chosen->repeats ? chosen->repeats : default_repeats(table);
    if (fixed && chosen->repeats > 1)
        CI_TRY(notes_add(remarks, by->memory, "these folds are fixed, so they are not repeated"));
    for (size_t repeat = 0, capacity = 0; repeat < made->repeats; repeat++) {
        folding folds;
        asked.seed = seed_for(~(uint64_t)chosen->seed, repeat);
        CI_TRY(folds_assign(&by->scratch, table, asked, &folds));
        if (folds.count < asked.count && !data->folds)
            CI_TRY(notes_add(remarks, by->memory, "the rare rows fill only %zu fold%s, not %zu",
                             folds.count, folds.count == 1 ? "" : "s", asked.count));
        size_t used = folds.count, rare = table->class_rows[table->classes.count - 1];
        if (by->thinned && !fixed)
            used = smaller(used, larger(2, divide_up(ENOUGH_RARE * folds.count, rare)));
        CI_TRY(arena_reserve(&by->scratch, &by->rows, &capacity, made->split_count + used,
                             sizeof *by->rows));
        for (size_t fold = 0; fold < used; fold++) {
            CI_TRY(folds_split(&by->scratch, &folds, fold, &by->rows[made->split_count]));
            made->split_count += by->rows[made->split_count].test_count > 0;
        }
    }
    return CI_OK;
}

/* Of a class with more test rows than scoring needs, keeps a random share at a higher weight. */
static void hold_out(planner *by, const size_t *tested) {
    plan *made = by->made;
    const labels *table = &made->table;
    rng stream = {seed_for(by->chosen->seed, SIZE_MAX)};
    for (size_t s = 0; s < made->split_count; s++) {
        row_split *rows = &by->rows[s];
        made->splits[s].offset = made->held;
        made->train_rows = larger(made->train_rows, rows->train_count);
        for (size_t i = 0; i < rows->test_count; i++) {
            size_t row = rows->test[i], c = (size_t)table->y[row];
            double share = by->thinned ? fmin(1, MOST_TESTED / (double)tested[c]) : 1;
            if (share < 1 && i > 0 && rng_unit(&stream) >= share)
                continue;
            made->rows[made->held] = (uint32_t)row;
            made->y[made->held] = (int)c;
            made->truth[made->held] = table->data->labels[row];
            made->weights[made->held++] = (table->data->weights ? table->data->weights[row] : 1) /
                                          share / (double)made->repeats;
        }
    }
    made->splits[made->split_count].offset = made->held;
}

static ci_status list_held_out(planner *by) {
    plan *made = by->made;
    const labels *table = &made->table;
    size_t tested[MAX_CLASSES] = {0}, total = 0;
    for (size_t s = 0; s < made->split_count; s++)
        for (size_t i = 0; i < by->rows[s].test_count; i++, total++)
            tested[table->y[by->rows[s].test[i]]]++;
    for (size_t c = 0; c < table->classes.count; c++)
        if (tested[c] == 0 && (c < 2 || total == 0))
            return FAIL(CI_ERROR_DATA,
                        "no fold tests a row of class \"%.80s\": each is among the "
                        "earliest, or in a group that has earlier rows",
                        labels_class_name(table, c));
    made->splits = arena_zeroed(by->memory, made->split_count + 1, sizeof *made->splits);
    made->rows = arena_unset(by->memory, total, sizeof *made->rows);
    made->y = arena_unset(by->memory, total, sizeof *made->y);
    made->truth = arena_unset(by->memory, total, sizeof *made->truth);
    made->weights = arena_unset(by->memory, total, sizeof *made->weights);
    if (!made->splits || !made->rows || !made->y || !made->truth || !made->weights)
        return CI_ERROR_MEMORY;
    hold_out(by, tested);
    return CI_OK;
}

static ci_status prepare_in(planner *by, size_t index, arena *kept) {
    const plan *made = by->made;
    const row_split *rows = &by->rows[index];
    split *into = &made->splits[index];
    into->prepared = by->whole;
    if (!by->chosen->preset->published)
        CI_TRY(prepare_fit(kept, &made->table, rows->train, rows->train_count, PREPARE_FULL,
                           &into->prepared));
    CI_TRY(frame_of_rows(kept, &made->table, &into->prepared, rows->train, rows->train_count,
                         &into->train));
    return frame_of_rows(kept, &made->table, &into->prepared, made->rows + into->offset,
                         into[1].offset - into->offset, &into->test);
}

static ci_status prepare_split(void *context, size_t index) {
    planner *by = context;
    CI_TRY(runtime_check(by->run));
    arena kept = {.allowance = by->run->allowance};
    ci_status status = prepare_in(by, index, &kept);
    pthread_mutex_lock(&by->lock);
    arena_merge(by->memory, &kept);
    pthread_mutex_unlock(&by->lock);
    return status;
}

static ci_status make_plan(planner *by, notes *remarks) {
    const labels *table = &by->made->table;
    bool published = by->chosen->preset->published;
    by->thinned =
        table->count > LARGE_ROWS && !published && !by->chosen->folds && !table->data->folds;
    CI_TRY(split_rows(by, remarks));
    CI_TRY(list_held_out(by));
    if (by->thinned && !table->data->times && by->made->held < table->count)
        CI_TRY(notes_add(remarks, by->memory,
                         "the table is large, so scores come from %zu of its "
                         "rows, each held out in one of %zu folds",
                         by->made->held, by->made->split_count));
    if (published)
        CI_TRY(
            prepare_fit(by->memory, table, table->rows, table->count, PREPARE_RANKED, &by->whole));
    return pool_for(by->run->pool, by->made->split_count, prepare_split, by);
}

ci_status plan_init(arena *memory, const runtime *run, const settings *chosen,
                    const ci_dataset *data, notes *remarks, plan *made) {
    *made = (plan){0};
    CI_TRY(labels_init(memory, data, true, &made->table));
    planner by = {.memory = memory,
                  .scratch.allowance = run->allowance,
                  .run = run,
                  .chosen = chosen,
                  .made = made,
                  .lock = PTHREAD_MUTEX_INITIALIZER};
    ci_status status = make_plan(&by, remarks);
    arena_free(&by.scratch);
    return status;
}
