/* Asking and telling. Trial t is proposed from the trials up to t - window and from no others, so
 * neither the number of workers nor the order in which they finish changes it. */
#include "search/search.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/sizes.h"

#include <string.h>

static ci_status reach_seat(ci_search *search, size_t number) {
    CI_TRY(arena_reserve(&search->memory, &search->seats, &search->seat_capacity, number + 1,
                         sizeof(seat)));
    while (search->seat_count <= number)
        search->seats[search->seat_count++] = (seat){0};
    return CI_OK;
}

static void rank_leader(ci_search *search, const ci_trial *trial) {
    size_t at = search->leader_count;
    search->leader_count += at < LEADERS;
    for (; at > 0 && trial_beats(trial, search->leaders[at - 1]); at--)
        if (at < LEADERS)
            search->leaders[at] = search->leaders[at - 1];
    if (at < LEADERS)
        search->leaders[at] = trial;
}

/* Lets the optimizer hear of the trials that the next one is proposed from, if all are told. */
static ci_status catch_up(ci_search *search, bool *ready) {
    size_t window = search_settings(search)->window;
    for (*ready = false; search->heard + window <= search->asked; search->heard++) {
        seat *next = &search->seats[search->heard];
        if (!next->told)
            return CI_OK;
        CI_TRY(proposer_record(&search->proposer, next->point, next->told->loss));
        arena_release(&search->memory, next->point);
        next->point = NULL;
        if (next->told->state == CI_TRIAL_COMPLETE)
            rank_leader(search, next->told);
    }
    *ready = true;
    return CI_OK;
}

/* A trial is hopeless when it is doing worse than every leader did at the same stage. */
static void set_cutoffs(const ci_search *search, ci_trial *trial) {
    if (search->leader_count < LEADERS || search->opened < search->opener_count)
        return;
    for (size_t r = 0; r < search->rung_count; r++) {
        double worst = 0;
        for (size_t i = 0; i < LEADERS; i++)
            worst = fmax(worst, search->leaders[i]->rungs[r].loss);
        trial->rungs[r].cutoff = 1.05 * worst;
        trial->rungs[r].shift = search->leaders[LEADERS - 1]->loss - worst;
    }
}

/* Leaves the pipeline in search->draft. */
static ci_status draft_next(ci_search *search, double *point, bool *found) {
    for (*found = false; !*found && search->opened < search->opener_count;) {
        const opener *next = &search->openers[search->opened++];
        arena_free(&search->draft_memory);
        parser by = search_parser(search, &search->draft_memory);
        CI_TRY(pipeline_parse(&by, next->text, CI_CLASSIFIER, &search->draft));
        CI_TRY(digest_set_add(&search->proposer.seen, &search->memory, pipeline_key(search->draft),
                              found));
        memcpy(point, next->point, search->space.axes.count * sizeof *point);
    }
    return *found ? CI_OK : proposer_next(&search->proposer, point, found);
}

static ci_status propose(ci_search *search, ci_trial **trial) {
    CI_TRY(reach_seat(search, search->asked));
    seat *place = &search->seats[search->asked];
    if (!(place->point = arena_unset(&search->memory, search->space.axes.count, sizeof(double))))
        return CI_ERROR_MEMORY;
    bool found;
    CI_TRY(draft_next(search, place->point, &found));
    search->exhausted = !found;
    if (!found)
        return CI_OK;
    step *steps;
    CI_TRY(steps_on_sample(search, &search->draft_memory, search->draft, search->share, &steps));
    CI_TRY(trial_new(&steps, 1, search->digest, trial));
    if (steps != search->draft && !pipeline_find(search->draft, CI_RESAMPLER))
        (*trial)->components[CI_RESAMPLER - 1] = NO_STEP;
    (*trial)->number = search->asked++;
    (*trial)->proposed = true;
    (*trial)->limit = search->work_limit;
    set_cutoffs(search, *trial);
    place->text_hash = hash_text(0, (*trial)->pipeline);
    return CI_OK;
}

static ci_status check_pipeline(const seat *place, const ci_trial *told) {
    if (place->text_hash == hash_text(0, told->pipeline))
        return CI_OK;
    return FAIL(CI_ERROR_ARGUMENT,
                "trial %zu is not the one that this search proposes; another "
                "release or plugin may have made it",
                told->number);
}

static bool may_ask(const ci_search *search) {
    return !search->exhausted && search->asked < search->budget && search->cash->cancels == 0 &&
           (search->stop_at == 0 || clock_seconds() < search->stop_at);
}

ci_status ci_search_ask(ci_search *search, ci_trial **trial) {
    REQUIRE_OUTPUT(trial);
    REQUIRE(search);
    while (!*trial && may_ask(search)) {
        bool ready;
        CI_TRY(catch_up(search, &ready));
        if (!ready)
            break;
        CI_TRY(propose(search, trial));
        const seat *place = *trial ? &search->seats[(*trial)->number] : NULL;
        if (place && place->told) {
            ci_trial_free(*trial);
            *trial = NULL;
            CI_TRY(check_pipeline(place, place->told));
        }
    }
    return CI_OK;
}

/* Keeps the logits of the openers, and of the best other trials that fit in a fixed number of
 * bytes. */
static void ration_logits(ci_search *search, const ci_trial *added) {
    enum { BYTES = 32 << 20, FEWEST = 16, MOST = 1000 };
    if (added->logit_count == 0 || added->number < search->opener_count)
        return;
    size_t room = smaller(larger(BYTES / (added->logit_count * sizeof(float)), FEWEST), MOST);
    if (++search->with_logits <= room)
        return;
    ci_trial *worst = search->seats[added->number].told;
    for (size_t i = search->opener_count; i < search->seat_count; i++) {
        ci_trial *other = search->seats[i].told;
        if (other && other->logit_count && trial_beats(worst, other))
            worst = other;
    }
    trial_drop_logits(worst);
    search->with_logits--;
}

static ci_status check_told(const ci_search *search, const ci_trial *trial) {
    size_t logits =
        trial->state == CI_TRIAL_COMPLETE ? plan_logits(&search->plan, search->plan.held) : 0;
    if (!trial->proposed)
        return FAIL(CI_ERROR_ARGUMENT, "only a trial from ci_search_ask can be told");
    if (trial->state == CI_TRIAL_PENDING)
        return FAIL(CI_ERROR_ARGUMENT, "trial %zu has not been evaluated", trial->number);
    if (trial->digest != search->digest)
        return FAIL(CI_ERROR_ARGUMENT, "trial %zu is from a search of other data or settings",
                    trial->number);
    if (trial->logit_count != logits)
        return FAIL(CI_ERROR_ARGUMENT, "trial %zu lacks its predictions, as a result's trials do",
                    trial->number);
    if (trial->number < search->seat_count && search->seats[trial->number].told)
        return FAIL(CI_ERROR_ARGUMENT, "trial %zu has been told already", trial->number);
    return trial->number < search->asked ? check_pipeline(&search->seats[trial->number], trial)
                                         : CI_OK;
}

ci_status ci_search_tell(ci_search *search, const ci_trial *trial) {
    REQUIRE(search);
    REQUIRE(trial);
    CI_TRY(check_told(search, trial));
    if (trial->number >= search->budget)
        return CI_OK;
    CI_TRY(reach_seat(search, trial->number));
    CI_TRY(trial_copy(trial, true, &search->seats[trial->number].told));
    search->told++;
    ration_logits(search, trial);
    budget_update(search, trial);
    ci_cash *cash = search->cash;
    if (trial->number < search->asked && cash->progress &&
        !cash->progress(cash->progress_context, trial, budget_spent(search)))
        atomic_compare_exchange_strong(&cash->cancels, &(int){0}, 1);
    return CI_OK;
}
