/* On a large table, trials train on a sample. The best then get as many rows as the budget allows,
 * one after another, and are scored on the same held-out rows. */
#include "search/result.h"

#include "base/sizes.h"

/* Work that promotions may take together where no time budget is set. */
#define OPEN_BUDGET 40e9

/* A candidate whose loss is this many times the best will not catch up. */
#define HOPELESS 1.25

typedef struct promoter {
    finale *end;
    double budget; /* in work, where there is no deadline */
    double owed;   /* seconds that final fits and the estimate will take */
    digest_set tried;
} promoter;

/* How many times its cost a candidate may take, given that it gets this part of what is left. */
static double affordable_growth(const promoter *by, const candidate *small, double part) {
    const ci_search *search = by->end->search;
    if (by->end->run.deadline > 0)
        return part * (time_left(by->end) - by->owed) / seconds_to_promote(search, small->spent);
    return part * by->budget / ((double)small->spent.work + 1);
}

/* Resamplers add little where rare rows are many, and their cost grows faster than the rows. So
 * they stay behind with the sampler, unless the user chose them. */
static ci_status steps_to_grow(finale *end, const candidate *small, step **steps) {
    bool chosen =
        menu_find(&end->search->space.resamplers, NO_STEP) == end->search->space.resamplers.count ||
        end->search->space.resamplers.named;
    for (const step *at = small->steps->next; at; at = at->next) {
        if (at->entry->component.role == CI_RESAMPLER && at->entry->built_in && !chosen)
            continue;
        if (!(*steps = arena_copy(&end->scratch, at, 1, sizeof *at)))
            return CI_ERROR_MEMORY;
        steps = &(*steps)->next;
    }
    return CI_OK;
}

static double share_for(const ci_search *search, double *growth) {
    const labels *table = &search->plan.table;
    double now = rows_kept(table, search->share), share = search->share;
    while (share < 1 && rows_kept(table, share * 1.1) <= *growth * now)
        share *= 1.1;
    *growth = rows_kept(table, share) / now;
    return share;
}

static ci_status promote_one(promoter *by, const candidate *small, double part) {
    finale *end = by->end;
    const ci_search *search = end->search;
    double growth = affordable_growth(by, small, part), share = share_for(search, &growth);
    if (growth < 1.4)
        return CI_OK;
    step *steps = NULL;
    bool fresh;
    CI_TRY(steps_to_grow(end, small, &steps));
    CI_TRY(digest_set_add(&by->tried, &end->scratch, pipeline_key(steps), &fresh));
    if (!fresh)
        return CI_OK;
    CI_TRY(steps_on_sample(search, &end->scratch, steps, share, &steps));
    validation job = validation_for(search, steps);
    /* One whose cost grows much faster than its rows stays where it is. */
    job.limit =
        (uint64_t)(2.5 * growth * (double)small->spent.work / (double)search->plan.split_count +
                   1e8);
    if (job.run.deadline > 0)
        job.run.deadline -= by->owed;
    by->budget -= growth * (double)small->spent.work;
    candidate *grown = &end->candidates[end->count];
    ci_status status = candidate_evaluate(search, &end->scratch, job, grown);
    if (status != CI_OK)
        return may_do_without(&job.run, status) ? CI_OK : status;
    end->count++;
    by->owed += waiting_seconds(search, grown->spent);
    return notes_add(&end->result->notes, &end->result->memory,
                     "trials trained on a sample of the rows; the best were then tried on more");
}

ci_status promote(finale *end) {
    promoter by = {end, OPEN_BUDGET, closing_seconds(end->search), {0}};
    size_t count = 0;
    for (; count < smaller(end->count, MOST_PROMOTED); count++) {
        if (objective_is_smooth(&end->search->objective) &&
            end->candidates[count].loss > HOPELESS * end->candidates[0].loss + 0.01)
            break;
        by.owed += waiting_seconds(end->search, end->candidates[count].spent) / 2;
    }
    for (size_t i = 0; i < count; i++)
        CI_TRY(promote_one(&by, &end->candidates[i], i + 1 < count ? 0.45 : 0.9));
    return CI_OK;
}
