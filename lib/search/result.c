#include "search/result.h"

void ci_result_free(ci_result *result) {
    if (!result)
        return;
    for (size_t i = 0; i < result->trial_count; i++)
        ci_trial_free(result->trials[i]);
    ci_scores_free(result->scores);
    ci_model_free(result->model);
    arena_free(&result->memory);
}

const ci_model *ci_result_model(const ci_result *result) { return result ? result->model : NULL; }
const char *ci_result_pipeline(const ci_result *result) {
    return ci_model_pipeline(ci_result_model(result));
}
const char *ci_result_metric(const ci_result *result) { return result ? result->metric : NULL; }
double ci_result_estimate(const ci_result *result) { return result ? result->estimate.score : NAN; }

void ci_result_interval(const ci_result *result, double *low, double *high) {
    if (low)
        *low = result ? result->estimate.low : NAN;
    if (high)
        *high = result ? result->estimate.high : NAN;
}

double ci_result_cv_score(const ci_result *result) { return result ? result->cv_score : NAN; }
double ci_result_baseline(const ci_result *result) { return result ? result->baseline : NAN; }
const char *ci_result_baseline_pipeline(const ci_result *result) {
    return result ? result->baseline_pipeline : NULL;
}
ci_ending ci_result_ending(const ci_result *result) {
    return result ? result->ending : CI_ENDED_BY_TRIALS;
}
size_t ci_result_trials(const ci_result *result) { return result ? result->trial_count : 0; }

const ci_trial *ci_result_trial(const ci_result *result, size_t index) {
    return index < ci_result_trials(result) ? result->trials[index] : NULL;
}

const ci_trial *ci_result_leader(const ci_result *result, size_t rank) {
    return result && rank < result->leader_count ? result->leaders[rank] : NULL;
}

const ci_scores *ci_result_scores(const ci_result *result) {
    return result ? result->scores : NULL;
}

double ci_result_importance(const ci_result *result, size_t column_index) {
    bool known = result && result->importance && column_index < ci_model_columns(result->model);
    return known ? result->importance[column_index] : NAN;
}

const char *ci_result_note(const ci_result *result, size_t index) {
    return result ? notes_line(&result->notes, index) : NULL;
}
