/* On a large table, trials train on a sample. The best of each classifier then gets as many rows as
 * the budget allows, and is scored on the same held-out rows. */
#include "search/result.h"

#include <string.h>

/* Work that promotions may take together where no time budget is set. */
#define OPEN_BUDGET 40e9

typedef struct promoter {
    finale *end;
    double budget; /* in work, where there is no deadline */
    double owed;   /* seconds that final fits and the estimate will take */
} promoter;

/* How many times its cost a candidate may take, given that it gets this part of what is left. */
static double affordable_growth(const promoter *by, const candidate *small, double part) {
    const ci_search *search = by->end->search;
    double threads = fmin((double)search->shop.threads, (double)search->plan.split_count);
    double seconds = small->spent.seconds / threads + final_fit_seconds(search, small->spent);
    if (by->end->run.deadline > 0)
        return part * (time_left(by->end) - by->owed) / seconds;
    return part * by->budget / ((double)small->spent.work + 1);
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
    step *steps;
    CI_TRY(steps_on_sample(search, &end->scratch, small->steps->next, share, &steps));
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
        return status == CI_STOPPED || is_pipeline_failure(&job.run, status) ? CI_OK : status;
    end->count++;
    by->owed += final_fit_seconds(search, grown->spent);
    return notes_add(&end->result->notes, &end->result->memory,
                     "trials trained on a sample of the rows; the best were then tried on more");
}

ci_status promote(finale *end) {
    const ci_search *search = end->search;
    promoter by = {end, OPEN_BUDGET, closing_seconds(search)};
    const candidate *chosen[MOST_PROMOTED];
    size_t count = 0;
    for (size_t i = 0; i < end->count && count < MOST_PROMOTED; i++) {
        bool first_of_kind = true;
        for (size_t j = 0; j < count; j++)
            first_of_kind &= candidate_family(chosen[j]) != candidate_family(&end->candidates[i]);
        if (!first_of_kind)
            continue;
        chosen[count++] = &end->candidates[i];
        by.owed += final_fit_seconds(search, end->candidates[i].spent);
    }
    for (size_t i = 0; i < count; i++)
        CI_TRY(promote_one(&by, chosen[i], i + 1 < count ? 0.6 : 0.9));
    return CI_OK;
}
