#include "support/searching.h"

#include "base/hash.h"

#include <string.h>

ci_status try_search(const ci_registry *registry, const char *options, const ci_dataset *data,
                     const char *pipeline, ci_result **result) {
    ci_cash *cash;
    *result = NULL;
    CI_TRY(ci_cash_new(registry, options, &cash));
    ci_status status =
        pipeline ? ci_cash_fit(cash, data, pipeline, result) : ci_cash_optimize(cash, data, result);
    ci_cash_free(cash);
    return status;
}

ci_result *run_fit(const char *options, const ci_dataset *data, const char *pipeline) {
    ci_result *result;
    ASSERT_OK(try_search(NULL, options, data, pipeline, &result));
    return result;
}

ci_result *run_search(const char *options, const ci_dataset *data) {
    return run_fit(options, data, NULL);
}

uint64_t take_digest(ci_result *result) {
    void *bytes;
    size_t size;
    ASSERT_OK(ci_model_to_bytes(ci_result_model(result), &bytes, &size));
    double estimate = ci_result_estimate(result);
    uint64_t digest = hash_bytes(hash_bytes(0, bytes, size), &estimate, sizeof estimate);
    for (size_t i = 0; i < ci_result_trials(result); i++) {
        const ci_trial *trial = ci_result_trial(result, i);
        double loss = ci_trial_loss(trial);
        digest = hash_text(hash_bytes(digest, &loss, sizeof loss), ci_trial_pipeline(trial));
    }
    ci_free(bytes);
    ci_result_free(result);
    return digest;
}

bool result_has_note(const ci_result *result, const char *words) {
    for (size_t i = 0; ci_result_note(result, i); i++)
        if (strstr(ci_result_note(result, i), words))
            return true;
    return false;
}

double unseen_score(const ci_result *result, const ci_dataset *data, const char *metric) {
    ci_scores *scores;
    ASSERT_OK(ci_model_score(ci_result_model(result), data, &scores));
    double score = ci_scores_metric(scores, metric);
    ci_scores_free(scores);
    return score;
}
