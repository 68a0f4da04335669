/* Turning trials, or one given pipeline, into a result. */
#include "search/result.h"

#include "base/clock.h"

#include <string.h>

enum { DEFAULT_MEMBERS = 10 };

double time_left(const finale *end) {
    return end->run.deadline > 0 ? end->run.deadline - clock_seconds() : INFINITY;
}

static ci_status finale_open(const ci_search *search, finale *end) {
    *end = (finale){.search = search, .run = search->shop.run};
    end->run.cancels_ignored = 1;
    if (!(end->result = arena_owner(sizeof *end->result)))
        return CI_ERROR_MEMORY;
    end->result->metric = objective_name(&search->objective);
    end->result->baseline = NAN;
    return notes_add_all(&end->result->notes, &end->result->memory, &search->notes);
}

static ci_status finale_close(finale *end, ci_status status, ci_result **result) {
    arena_free(&end->scratch);
    if (status == CI_OK)
        *result = end->result;
    else
        ci_result_free(end->result);
    return status;
}

/* Explains a result that would otherwise puzzle. */
static ci_status note_shortfalls(const objective *wanted, ci_result *result) {
    double precision = ci_scores_metric(result->scores, "precision");
    if (precision < wanted->min_precision)
        return notes_add(&result->notes, &result->memory,
                         "no threshold reaches a precision of %g; this one gives the most, %.3f",
                         wanted->min_precision, precision);
    size_t classes = ci_model_classes(result->model);
    for (size_t c = 0; c < classes && classes > 2 && strcmp(result->metric, "gmean") == 0; c++)
        if (ci_scores_class_metric(result->scores, c, "recall") == 0)
            return notes_add(
                &result->notes, &result->memory,
                "no held-out row of class \"%.80s\" was recognised, which makes G-mean 0; "
                "metric=balanced_accuracy still tells models apart",
                ci_model_class_name(result->model, c));
    return CI_OK;
}

static ci_status score_held_out(finale *end) {
    const ci_search *search = end->search;
    ci_result *result = end->result;
    predictions held_out;
    CI_TRY(blend_predict(&end->scratch, &search->plan, &end->blend, search->plan.held, &held_out));
    CI_TRY(scores_new(&held_out, &result->scores));
    CI_TRY(panel_score(&search->panel, held_out, scores_per_fold(search), &result->cv_score));
    CI_TRY(note_shortfalls(&search->objective, result));
    CI_TRY(estimate_unseen(end, &held_out));
    return search_settings(search)->importance == ON ? measure_importance(end) : CI_OK;
}

/* The baseline keeps its own decision, as someone who ignored the imbalance would have it. */
static ci_status score_baseline(const ci_search *search, arena *scratch, ci_result *result) {
    const preset *protocol = search_settings(search)->preset;
    const plan *folds = &search->plan;
    const char *text = search->share < 1 ? protocol->large_baseline : protocol->baseline;
    size_t splits = folds->split_count / folds->repeats;
    objective plain = search->objective;
    plain.tuned = false;
    parser by = search_parser(search, scratch);
    step *steps;
    panel seen;
    CI_TRY(pipeline_parse(&by, text, CI_CLASSIFIER, &steps));
    CI_TRY(panel_init(scratch, folds, &plain, folds->splits[splits].offset, folds->weights, &seen));
    validation job = validation_for(search, steps);
    job.tuned = false;
    if (!(job.logits = arena_unset(scratch, plan_logits(folds, seen.rows), sizeof(float))))
        return CI_ERROR_MEMORY;
    ci_status status = validate(&job, 0, splits);
    if (status != CI_OK)
        return may_do_without(&job.run, status) ? CI_OK : status;
    blend alone = {.count = 1, .members = {&(candidate){.logits = job.logits}}};
    CI_TRY(blend_fit(scratch, &seen, &alone));
    result->baseline_pipeline = text;
    return blend_score(&seen, &alone, scores_per_fold(search), &result->baseline);
}

/* Leaves out candidates that could not be fitted in time, unless that is all of them. */
static void drop_slow(finale *end) {
    size_t kept = 0, quickest = 0;
    double allowed = time_left(end) - closing_seconds(end->search) / 2;
    for (size_t i = 0; i < end->count; i++) {
        if (end->candidates[i].spent.seconds < end->candidates[quickest].spent.seconds)
            quickest = i;
        if (final_fit_seconds(end->search, end->candidates[i].spent) < fmax(allowed, 0.05))
            end->candidates[kept++] = end->candidates[i];
    }
    if (kept == 0)
        end->candidates[kept++] = end->candidates[quickest];
    end->count = kept;
}

static ci_ending ending_of(const ci_search *search) {
    if (search->told == search->budget)
        return CI_ENDED_BY_TRIALS;
    if (search->exhausted && search->told == search->asked)
        return CI_ENDED_BY_EXHAUSTION;
    bool timed = search_settings(search)->time > 0;
    return search->cash->cancels > 0 || !timed ? CI_ENDED_BY_CANCEL : CI_ENDED_BY_TIME;
}

static ci_status finish(finale *end) {
    const ci_search *search = end->search;
    size_t average = search_settings(search)->average;
    end->most = average ? average : objective_is_smooth(&search->objective) ? DEFAULT_MEMBERS : 1;
    end->result->ending = ending_of(search);
    CI_TRY(shortlist(end));
    if (search->share < 1)
        CI_TRY(promote(end));
    drop_slow(end);
    CI_TRY(blend_choose(&end->scratch, &search->panel, end->candidates, end->count, end->most,
                        &end->blend));
    CI_TRY(refit(end));
    CI_TRY(score_held_out(end));
    return score_baseline(search, &end->scratch, end->result);
}

ci_status ci_search_finish(ci_search *search, ci_result **result) {
    REQUIRE_OUTPUT(result);
    REQUIRE(search);
    finale end;
    ci_status status = finale_open(search, &end);
    return finale_close(&end, status == CI_OK ? finish(&end) : status, result);
}

static ci_status fit_given(finale *end, const char *pipeline) {
    const ci_search *search = end->search;
    step *parts[MAX_MEMBERS];
    parser by = search_parser(search, &end->scratch);
    CI_TRY(pipelines_parse(&by, pipeline, search->objective.tuned ? MAX_MEMBERS : 1, parts,
                           &end->count));
    if (!(end->candidates = arena_zeroed(&end->scratch, end->count, sizeof(candidate))))
        return CI_ERROR_MEMORY;
    for (size_t m = 0; m < end->count; m++) {
        CI_TRY(candidate_evaluate(search, &end->scratch, validation_for(search, parts[m]),
                                  &end->candidates[m]));
        end->blend.members[end->blend.count++] = &end->candidates[m];
    }
    end->run.cancels_ignored = 0; /* there is no best so far */
    CI_TRY(blend_fit(&end->scratch, &search->panel, &end->blend));
    return refit(end);
}

static ci_status fit_pipeline(ci_cash *cash, const ci_dataset *data, const char *pipeline,
                              bool scored, ci_result **result) {
    ci_search *search;
    finale end = {0};
    ci_status status = search_open(cash, data, &search);
    if (status == CI_OK)
        status = finale_open(search, &end);
    if (status == CI_OK)
        status = fit_given(&end, pipeline);
    if (status == CI_OK && scored)
        status = score_held_out(&end);
    status = finale_close(&end, status, result);
    ci_search_free(search);
    return status;
}

ci_status ci_cash_fit(ci_cash *cash, const ci_dataset *data, const char *pipeline,
                      ci_result **result) {
    REQUIRE_OUTPUT(result);
    REQUIRE(cash);
    REQUIRE(data);
    REQUIRE(pipeline);
    return fit_pipeline(cash, data, pipeline, true, result);
}

ci_status fit_tuned_model(ci_cash *cash, const ci_dataset *data, const char *pipeline,
                          ci_model **model) {
    ci_result *result;
    CI_TRY(fit_pipeline(cash, data, pipeline, false, &result));
    ci_status status = notes_add_all(&result->model->notes, &result->model->memory, &result->notes);
    if (status == CI_OK) {
        *model = result->model;
        result->model = NULL;
    }
    ci_result_free(result);
    return status;
}
