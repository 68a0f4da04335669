#include "classifiers/forest.h"

#include "base/sizes.h"
#include "classifiers/class_weight.h"
#include "numeric/trees/leaves.h"

#include <string.h>

/* Rows, summed over its trees, that make a task worth its grower. Trees on the same rows share
 * their work within a task, so theirs are larger. */
enum { ROWS_PER_TASK = 1 << 15, SHARED_ROWS_PER_TASK = 1 << 18, MAX_TASKS = 64 };

typedef struct planting {
    const ci_rows *rows;
    const ranked_column *columns;
    const forest_plan *plan;
    tree_list *forest;
    uint64_t seed;
    size_t tasks;
} planting;

/* Class weights stay apart from the rows' own, so that unweighted rows keep small tallies. */
ci_status read_forest_weights(ci_call *call, const ci_rows *rows, forest_plan *plan) {
    plan->weights.row_weights = rows->weights;
    plan->weights.balance = ci_is(call, "class_weight", "balanced_subsample");
    if (plan->weights.balance || ci_is(call, "class_weight", "none"))
        return CI_OK;
    float *weighted = class_weighted(call, rows);
    double *factors = ci_scratch(call, rows->classes, sizeof *factors);
    if (!weighted || !factors)
        return CI_ERROR_MEMORY;
    for (size_t c = 0; c < rows->classes; c++)
        if (rows->class_count[c]) {
            size_t row = rows->members[c][0];
            factors[c] = (double)weighted[row] / (rows->weights ? rows->weights[row] : 1);
        }
    plan->weights.class_weights = factors;
    ci_release(call, weighted);
    return CI_OK;
}

/* Each tree has its own random stream, so how trees are shared out changes none of them. */
static ci_status grow_some_trees(ci_call *call, void *context, size_t task) {
    const planting *job = context;
    const forest_plan *plan = job->plan;
    const ci_rows *rows = job->rows;
    grower *engine;
    CI_TRY(
        grower_new(call, rows, job->columns, &plan->rules, draw_size(&plan->draw, rows), &engine));
    if (!draws_at_random(&plan->draw) && plan->trees > job->tasks)
        CI_TRY(grower_remember_cuts(engine));
    uint32_t *copies = ci_scratch_unset(call, rows->count, sizeof *copies);
    if (!copies)
        return CI_ERROR_MEMORY;
    for (size_t t = task; t < plan->trees; t += job->tasks) {
        rng stream = {seed_for(job->seed, t)};
        tree_sample sample = plan->weights;
        sample.copies = draw_rows(&plan->draw, rows, &stream, copies);
        const tree *grown;
        CI_TRY(grow_tree(engine, &sample, &stream, &grown));
        CI_TRY(keep_tree(call, grown, leaf_width(rows->classes), &job->forest->trees[t]));
    }
    return CI_OK;
}

ci_status fit_forest(ci_call *call, const ci_rows *rows, const forest_plan *plan,
                     tree_list *forest) {
    planting job = {.rows = rows, .plan = plan, .forest = forest, .seed = ci_random(call)};
    CI_TRY(rank_columns(call, rows, &job.columns));
    *forest = (tree_list){plan->trees, ci_keep(call, plan->trees, sizeof(tree))};
    if (!forest->trees)
        return CI_ERROR_MEMORY;
    bool sharing = !draws_at_random(&plan->draw) && !plan->rules.random_cuts;
    job.tasks = divide_up(plan->trees * draw_size(&plan->draw, rows),
                          sharing ? SHARED_ROWS_PER_TASK : ROWS_PER_TASK);
    job.tasks = smaller(job.tasks, smaller(plan->trees, MAX_TASKS));
    return ci_parallel(call, job.tasks, grow_some_trees, &job);
}

ci_status fit_plain_forest(ci_call *call, const ci_rows *rows, bool random_cuts,
                           tree_list *forest) {
    forest_plan plan = {.trees = ci_count(call, "n_estimators"),
                        .rules = read_tree_rules(call, random_cuts),
                        .draw.replacement = ci_is(call, "bootstrap", "true")};
    CI_TRY(read_forest_weights(call, rows, &plan));
    return fit_forest(call, rows, &plan, forest);
}

ci_status predict_forest(ci_call *call, const void *state, const float *x, size_t count,
                         double *scores) {
    const tree_list *forest = state;
    size_t classes = call->classes, width = leaf_width(classes);
    memset(scores, 0, count * classes * sizeof *scores);
    CI_TRY(add_leaves(call, forest, width, x, count, scores + (classes - width), classes));
    for (double *row = scores; row < scores + count * classes; row += classes) {
        if (width < classes)
            row[0] = (double)forest->count - row[1];
        double total = 0;
        for (size_t c = 0; c < classes; c++)
            total += row[c];
        for (size_t c = 0; c < classes; c++)
            row[c] /= total;
    }
    return CI_OK;
}

ci_status store_forest(ci_call *call, void *state) {
    tree_list *forest = state;
    CI_TRY(store_trees(call, forest, leaf_width(call->classes), 0, 1));
    return forest->count ? CI_OK : ci_fail(call, CI_ERROR_FORMAT, "a saved forest has no trees");
}
