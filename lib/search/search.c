/* Opening and closing a search. */
#include "search/search.h"

#include "base/hash.h"
#include "base/sizes.h"

static uint64_t digest_data(const ci_dataset *data) {
    const schema *layout = &data->schema;
    uint64_t digest = hash_bytes(layout->positive, data->values,
                                 data->rows * layout->column_count * sizeof(double));
    for (size_t j = 0; j < layout->column_count; j++) {
        digest = hash_text(digest + layout->columns[j].kind, layout->columns[j].name);
        for (size_t c = 0; c < layout->columns[j].category_count; c++)
            digest = hash_text(digest, layout->columns[j].categories[c]);
    }
    for (size_t c = 0; c < layout->class_count; c++)
        digest = hash_text(digest, layout->classes[c]);
    digest = hash_bytes(digest, data->labels, data->rows * sizeof(int));
    digest = hash_bytes(digest, data->weights, data->rows * sizeof(double));
    digest = hash_bytes(digest, data->groups, data->rows * sizeof(int));
    digest = hash_bytes(digest, data->times, data->rows * sizeof(double));
    return hash_bytes(digest, data->folds, data->rows * sizeof(int));
}

static uint64_t digest_menu(uint64_t digest, const menu *course) {
    for (const option *at = course->options; at < course->options + course->count; at++) {
        digest = hash_text(digest, at->entry ? at->entry->component.name : NO_STEP);
        for (size_t i = 0; at->entry && i < at->entry->param_count; i++) {
            const range *values = &at->knobs[i].values;
            const double shape[] = {values->low, values->high, values->log, at->knobs[i].named};
            digest = hash_bytes(digest, shape, sizeof shape);
            for (size_t w = 0; w < values->word_count; w++)
                digest = hash_text(digest, values->words[w]);
        }
    }
    return digest;
}

static uint64_t digest_search(const ci_search *search) {
    const settings *chosen = search_settings(search);
    const objective *wanted = &search->objective;
    const double shape[] = {wanted->goal,
                            wanted->metric,
                            wanted->cost_fp,
                            wanted->cost_fn,
                            wanted->min_precision,
                            wanted->tuned,
                            (double)chosen->seed,
                            (double)chosen->window,
                            (double)search->plan.split_count,
                            (double)search->plan.repeats,
                            (double)search->plan.held,
                            (double)search->rung_count,
                            (double)search->work_limit,
                            search->share};
    uint64_t digest = hash_bytes(digest_data(search->plan.table.data), shape, sizeof shape);
    digest = hash_text(digest + search->proposer.optimizer->key, chosen->preset->name);
    digest = digest_menu(digest, &search->space.transforms);
    digest = digest_menu(digest, &search->space.resamplers);
    return digest_menu(digest, &search->space.classifiers);
}

static ci_status open_parts(ci_search *search, const ci_dataset *data) {
    const settings *chosen = search_settings(search);
    plan *folds = &search->plan;
    CI_TRY(workshop_open(&search->shop, search->cash, data, true));
    CI_TRY(settings_objective(chosen, &search->objective));
    CI_TRY(cash_parser(search->cash, &search->memory, &search->parser));
    search->plan_memory.allowance = search->shop.run.allowance;
    CI_TRY(plan_init(&search->plan_memory, &search->shop.run, chosen, data, &search->notes, folds));
    bool costs = search->objective.goal == GOAL_COST;
    if (folds->table.classes.count > 2 && (costs || search->objective.goal == GOAL_PRECISION))
        return FAIL(CI_ERROR_DATA, "%s two classes, and the rows have %zu",
                    costs ? "costs need" : "min_precision needs", folds->table.classes.count);
    return panel_init(&search->memory, folds, &search->objective, folds->held, folds->weights,
                      &search->panel);
}

ci_status search_open(ci_cash *cash, const ci_dataset *data, ci_search **search) {
    ci_search *made = *search = arena_owner(sizeof *made);
    if (!made)
        return CI_ERROR_MEMORY;
    made->cash = cash;
    made->share = 1;
    return open_parts(made, data);
}

/* A point means its pipeline, as it will behave. */
static ci_status identify(void *context, const double *point, uint64_t *digest) {
    ci_search *search = context;
    arena_free(&search->draft_memory);
    const char *text = space_text(&search->space, &search->draft_memory, point);
    if (!text)
        return CI_ERROR_MEMORY;
    parser by = search_parser(search, &search->draft_memory);
    CI_TRY(pipeline_parse(&by, text, CI_CLASSIFIER, &search->draft));
    *digest = pipeline_key(search->draft);
    return CI_OK;
}

static ci_status open_space(ci_search *search) {
    const settings *chosen = search_settings(search);
    step *optimizer;
    CI_TRY(space_init(&search->parser, chosen, &search->space));
    CI_TRY(pipeline_parse(&search->parser,
                          chosen->optimizer ? chosen->optimizer : chosen->preset->optimizer,
                          CI_OPTIMIZER, &optimizer));
    search->proposer = (proposer){.memory = &search->memory,
                                  .registry = search->cash->registry,
                                  .optimizer = optimizer,
                                  .axes = &search->space.axes,
                                  .seed = hash_text(chosen->seed, "optimizer"),
                                  .identify = identify,
                                  .context = search};
    budget_init(search);
    search->digest = digest_search(search);
    return openers_init(search);
}

ci_status ci_search_new(ci_cash *cash, const ci_dataset *data, ci_search **search) {
    REQUIRE_OUTPUT(search);
    REQUIRE(cash);
    REQUIRE(data);
    ci_search *made;
    ci_status status = search_open(cash, data, &made);
    if (status == CI_OK)
        status = open_space(made);
    if (status == CI_OK)
        *search = made;
    else
        ci_search_free(made);
    return status;
}

void ci_search_free(ci_search *search) {
    if (!search)
        return;
    for (size_t i = 0; i < search->seat_count; i++)
        ci_trial_free(search->seats[i].told);
    workshop_close(&search->shop, search->cash);
    arena_free(&search->draft_memory);
    arena_free(&search->plan_memory);
    arena_free(&search->memory);
}

uint64_t ci_search_digest(const ci_search *search) { return search ? search->digest : 0; }

ci_status ci_cash_optimize(ci_cash *cash, const ci_dataset *data, ci_result **result) {
    REQUIRE_OUTPUT(result);
    REQUIRE(cash);
    REQUIRE(data);
    ci_search *search;
    ci_status status = ci_search_new(cash, data, &search);
    if (status == CI_OK)
        status = ci_search_run(search);
    if (status == CI_OK)
        status = ci_search_finish(search, result);
    ci_search_free(search);
    return status;
}
