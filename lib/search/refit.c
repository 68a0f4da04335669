/* Fitting the chosen pipelines on all rows. */
#include "search/result.h"

typedef struct muster {
    finale *end;
    const frame *rows;
    recruit recruits[MAX_MEMBERS];
} muster;

static ci_status fit_member(void *context, size_t index) {
    muster *all = context;
    const finale *end = all->end;
    runtime run = end->run;
    run.cache = NULL; /* a cached step would leave no note */
    bool needed = index == 0 || end->most == 0;
    if (index == 0 && end->most) /* a late model is better than none */
        run.deadline = 0;
    ci_status status = recruit_fit(run, end->blend.members[index]->steps, all->rows,
                                   search_settings(end->search)->seed, &all->recruits[index]);
    bool dispensable = !needed && may_do_without(&run, status);
    return dispensable ? CI_OK : status;
}

static ci_status assemble(muster *all, ci_model *model) {
    finale *end = all->end;
    blend *mix = &end->blend;
    recruit *fitted[MAX_MEMBERS];
    size_t count = 0, chosen = mix->count;
    for (size_t m = 0; m < chosen; m++) {
        fitted[count] = &all->recruits[m];
        mix->members[count] = mix->members[m];
        count += all->recruits[m].fitted != NULL;
    }
    if (count < chosen) {
        mix->count = count;
        CI_TRY(blend_fit(&end->scratch, &end->search->panel, mix));
        CI_TRY(
            notes_add(&end->result->notes, &end->result->memory,
                      "%zu of the %zu chosen pipelines could not be fitted on all rows within the "
                      "budget, and the model does without",
                      chosen - count, chosen));
    }
    decision_copy(&mix->decision, &model->decision);
    for (size_t m = 0; m < count; m++)
        CI_TRY(model_enlist(model, fitted[m], mix->members[m]->steps, mix->weights[m]));
    return notes_add_all(&end->result->notes, &end->result->memory, &model->notes);
}

ci_status refit(finale *end) {
    const ci_search *search = end->search;
    arena rows_memory = {.allowance = end->run.allowance};
    muster all = {.end = end};
    ci_status status =
        model_start(&rows_memory, search->cash->registry, &search->plan.table,
                    settings_style(search_settings(search)), &end->result->model, &all.rows);
    if (status == CI_OK)
        status = pool_for(end->run.pool, end->blend.count, fit_member, &all);
    arena_free(&rows_memory);
    if (status == CI_OK)
        status = assemble(&all, end->result->model);
    for (size_t m = 0; m < MAX_MEMBERS; m++)
        recruit_free(&all.recruits[m]);
    return status;
}
