/* From a search's trials to the candidates for its model. */
#include "search/result.h"

#include "base/sizes.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 56 };

static int compare_trials(const void *a, const void *b) {
    const ci_trial *first = *(const ci_trial *const *)a, *second = *(const ci_trial *const *)b;
    return trial_beats(second, first) - trial_beats(first, second);
}

static ci_status copy_trials(const ci_search *search, ci_result *result) {
    result->trials = arena_unset(&result->memory, search->told, sizeof(ci_trial *));
    result->leaders = arena_unset(&result->memory, search->told, sizeof(ci_trial *));
    if (!result->trials || !result->leaders)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < search->seat_count; i++) {
        if (!search->seats[i].told)
            continue;
        CI_TRY(trial_copy(search->seats[i].told, false, &result->trials[result->trial_count]));
        const ci_trial *copy = result->trials[result->trial_count++];
        if (copy->state == CI_TRIAL_COMPLETE)
            result->leaders[result->leader_count++] = copy;
    }
    qsort(result->leaders, result->leader_count, sizeof(ci_trial *), compare_trials);
    return CI_OK;
}

/* A plugin's author needs to hear of a broken contract, even when other trials make a model. */
static ci_status note_failures(ci_result *result) {
    enum { MOST_NOTES = 5 };
    size_t before = result->notes.count;
    for (size_t i = 0; i < result->trial_count && result->notes.count < before + MOST_NOTES; i++) {
        const ci_trial *trial = result->trials[i];
        if (trial->state == CI_TRIAL_FAILED && trial->failure != CI_STOPPED)
            CI_TRY(notes_add(&result->notes, &result->memory, "a trial failed: %s", trial->error));
    }
    return CI_OK;
}

static ci_status parse_trial(finale *end, const ci_trial *trial, step **steps) {
    parser by = search_parser(end->search, &end->scratch);
    return pipeline_parse(&by, trial->pipeline, CI_CLASSIFIER, steps);
}

/* With no complete trial, a costly pipeline is better than none. */
static ci_status last_resort(finale *end) {
    const ci_result *result = end->result;
    if (result->trial_count == 0)
        return FAIL(CI_STOPPED, "%s before any trial finished",
                    result->ending == CI_ENDED_BY_CANCEL ? "cancelled" : "the time budget ran out");
    for (size_t i = 0; i < result->trial_count; i++) {
        if (result->trials[i]->failure != CI_STOPPED)
            continue;
        step *steps;
        CI_TRY(parse_trial(end, result->trials[i], &steps));
        return candidate_evaluate(end->search, &end->scratch, validation_for(end->search, steps),
                                  &end->candidates[end->count++]);
    }
    const ci_trial *first = result->trials[0];
    return FAIL(first->failure ? first->failure : CI_ERROR_FIT, "every trial failed; the first: %s",
                first->error);
}

static bool are_relatives(const ci_trial *a, const ci_trial *b) {
    return strcmp(ci_trial_component(a, CI_CLASSIFIER), ci_trial_component(b, CI_CLASSIFIER)) == 0;
}

typedef struct roster {
    const ci_search *search;
    const ci_trial *listed[MOST_LISTED];
    size_t count;
    size_t quota; /* of one classifier: an average needs pipelines that differ */
    bool wary;
} roster;

static bool is_opener(const roster *list, const ci_trial *trial) {
    return trial->number < list->search->opener_count;
}

/* The loss of the best opener with this trial's classifier, or else with any. */
static double opening_loss(const roster *list, const ci_trial *trial) {
    const ci_search *search = list->search;
    double related = INFINITY, any = INFINITY;
    for (size_t i = 0; i < smaller(search->opener_count, search->seat_count); i++) {
        const ci_trial *other = search->seats[i].told;
        if (!other || other->state != CI_TRIAL_COMPLETE)
            continue;
        any = fmin(any, other->loss);
        related = are_relatives(other, trial) ? fmin(related, other->loss) : related;
    }
    return isinf(related) ? any : related;
}

/* An optimizer that has few rare rows to go by mostly tunes to their luck. So its trials get places
 * in proportion to those rows, and beyond that only by beating the openers by more than the noise.
 */
static bool is_admitted(const roster *list, const ci_trial *trial) {
    enum { RARE_ROWS_PER_PLACE = 40, PLACES_BY_MERIT = 2 };
    size_t relatives = 0, tuned = 0;
    for (size_t i = 0; i < list->count; i++) {
        bool related = are_relatives(list->listed[i], trial);
        relatives += related;
        tuned += related && !is_opener(list, list->listed[i]);
    }
    if (trial->logit_count == 0 || relatives == list->quota)
        return false;
    double rare = list->search->panel.smooth.rarest;
    return !list->wary || is_opener(list, trial) ||
           (double)(tuned + 1) * RARE_ROWS_PER_PLACE <= rare ||
           (tuned < PLACES_BY_MERIT &&
            trial->loss < opening_loss(list, trial) * (1 - 1 / sqrt(rare)));
}

ci_status shortlist(finale *end) {
    enum { FEWEST = 12, AFFORDABLE_LOGITS = 300000 };
    const ci_search *search = end->search;
    ci_result *result = end->result;
    CI_TRY(copy_trials(search, result));
    CI_TRY(note_failures(result));
    size_t room = AFFORDABLE_LOGITS / plan_logits(&search->plan, search->plan.held);
    room = larger(smaller(larger(room, FEWEST), MOST_LISTED), end->most);
    if (!(end->candidates = arena_zeroed(&end->scratch, room + MOST_PROMOTED, sizeof(candidate))))
        return CI_ERROR_MEMORY;
    roster list = {.search = search, .quota = room};
    if (end->most > 1) {
        list.quota = room / smaller(search->space.classifiers.count, 5);
        list.wary = objective_is_smooth(&search->objective) && !search_settings(search)->space &&
                    search->opener_count >= FEWEST;
    }
    for (size_t rank = 0; rank < result->leader_count && end->count < room; rank++) {
        const ci_trial *trial = search->seats[result->leaders[rank]->number].told;
        if (!is_admitted(&list, trial))
            continue;
        step *steps;
        CI_TRY(parse_trial(end, trial, &steps));
        list.listed[list.count++] = trial;
        end->candidates[end->count++] =
            (candidate){steps, trial->logits, trial->loss, trial->spent};
    }
    return end->count ? CI_OK : last_resort(end);
}
