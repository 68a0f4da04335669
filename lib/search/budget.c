/* What a search can afford: trials, rows per trial, work per fit, and time. */
#include "search/search.h"

#include "base/clock.h"
#include "base/sizes.h"
#include "base/text.h"

#include <string.h>

/* What a row costs a typical pipeline, in columns. */
static double row_cost(const plan *folds) { return (double)folds->splits->train->rows.columns + 4; }

double rows_kept(const labels *table, double share) {
    double kept = 0;
    for (size_t c = 0; c < table->classes.count; c++)
        kept += fmin((double)table->class_rows[c] / (double)table->count, share);
    return kept;
}

static double choose_share(const plan *folds) {
    double wanted = fmin(fmax(150000 / row_cost(folds), 2000), 8000) / (double)folds->train_rows;
    if (wanted > 0.66)
        return 1;
    static const double steps[] = {0.5, 0.3, 0.2, 0.15, 0.1, 0.07};
    for (int decade = 0;; decade++)
        for (size_t i = 0; i < COUNT_OF(steps); i++)
            if (rows_kept(&folds->table, steps[i] / pow(10, decade)) <= wanted)
                return steps[i] / pow(10, decade);
}

static void choose_rungs(ci_search *search) {
    const plan *folds = &search->plan;
    size_t per_repeat = folds->split_count / folds->repeats, early = divide_up(per_repeat, 3);
    double rare_rows = search->panel.smooth.rarest * (double)early / (double)per_repeat;
    if (early < per_repeat && rare_rows >= 8)
        search->rung_splits[search->rung_count++] = early;
    if (folds->repeats > 1)
        search->rung_splits[search->rung_count++] = per_repeat;
}

void budget_init(ci_search *search) {
    const settings *chosen = search_settings(search);
    const plan *folds = &search->plan;
    bool published = chosen->preset->published;
    if (!published)
        search->share = choose_share(folds);
    double cells =
        (double)folds->train_rows * rows_kept(&folds->table, search->share) * row_cost(folds);
    double affordable = 8e6 / (cells * (double)folds->split_count);
    search->budget = chosen->trials           ? chosen->trials
                     : chosen->time > 0       ? MAX_TRIALS
                     : chosen->preset->trials ? chosen->preset->trials
                                              : (size_t)fmin(fmax(affordable, 50), 100);
    /* Components that the user asked for by name get more room. */
    if (!published)
        search->work_limit = (uint64_t)((30e6 + 2000 * cells) * (chosen->space ? 20 : 1));
    bool prunes = chosen->prune == UNSET ? !published : chosen->prune == ON;
    if (prunes && objective_is_smooth(&search->objective))
        choose_rungs(search);
    if (chosen->time > 0)
        search->stop_at = search->shop.run.deadline - 0.2 * chosen->time;
}

double final_fit_seconds(const ci_search *search, expense spent) {
    const plan *folds = &search->plan;
    double trained = 0;
    for (size_t s = 0; s < folds->split_count; s++)
        trained += (double)folds->splits[s].train->rows.count;
    return spent.seconds *
           pow((double)folds->table.count * (double)folds->split_count / trained, 1.5) /
           (double)folds->split_count;
}

/* Members are fitted side by side, but the slowest may well be alone at the end. */
double waiting_seconds(const ci_search *search, expense spent) {
    return final_fit_seconds(search, spent) / (search->shop.threads > 1 ? 1.5 : 1);
}

double seconds_to_promote(const ci_search *search, expense spent) {
    double threads = fmin((double)search->shop.threads, (double)search->plan.split_count);
    return spent.seconds / threads + waiting_seconds(search, spent);
}

double closing_seconds(const ci_search *search) {
    const plan *folds = &search->plan;
    return 0.03 * search_settings(search)->time + 0.05 +
           8e-6 * (double)plan_logits(folds, folds->held) +
           1e-8 * (double)folds->table.count * row_cost(folds);
}

/* Half as much again as typical trials would take to be tried on all rows, and then fitted. */
static double promotion_seconds(const ci_search *search) {
    expense typical = {.seconds = search->complete_seconds / (double)search->complete};
    double growth = 1 / rows_kept(&search->plan.table, search->share);
    return 1.5 * MOST_PROMOTED * growth * seconds_to_promote(search, typical);
}

/* Trials stop early enough to fit the leaders, and on a large table to try them on more rows. */
void budget_update(ci_search *search, const ci_trial *told) {
    double time = search_settings(search)->time;
    if (told->state == CI_TRIAL_COMPLETE) {
        search->complete++;
        search->complete_seconds += told->spent.seconds;
    }
    if (time == 0 || search->complete == 0)
        return;
    double reserve = closing_seconds(search);
    for (size_t i = 0; i < search->leader_count; i++)
        reserve += final_fit_seconds(search, search->leaders[i]->spent);
    if (search->share < 1)
        reserve += fmin(0.45 * time, promotion_seconds(search));
    search->stop_at = search->shop.run.deadline - fmin(reserve, 0.6 * time);
}

double budget_spent(const ci_search *search) {
    double time = search_settings(search)->time,
           spent = (double)search->told / (double)search->budget;
    return fmin(1, time > 0 ? fmax(spent, (clock_seconds() - search->shop.started) / time) : spent);
}

ci_status steps_on_sample(const ci_search *search, arena *memory, const step *steps, double share,
                          step **sampled) {
    *sampled = (step *)steps;
    if (rows_kept(&search->plan.table, share) > 0.999)
        return CI_OK;
    const preset *protocol = search_settings(search)->preset;
    const char *text = arena_format(memory, "%s(share=%.3g)", protocol->sampler, share);
    if (!text)
        return CI_ERROR_MEMORY;
    parser by = search_parser(search, memory);
    CI_TRY(step_parse(&by, slice_of(text), sampled));
    (*sampled)->next = (step *)steps;
    return CI_OK;
}
