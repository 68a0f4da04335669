#include "summary/trials.h"

#include <math.h>

const char *trial_state_name(const ci_trial *trial) {
    static const char *const names[] = {[CI_TRIAL_PENDING] = "pending",
                                        [CI_TRIAL_COMPLETE] = "complete",
                                        [CI_TRIAL_PRUNED] = "pruned",
                                        [CI_TRIAL_FAILED] = "failed"};
    return names[ci_trial_outcome(trial)];
}

size_t count_trials(const ci_result *result, ci_trial_state state) {
    size_t count = 0;
    for (size_t i = 0; i < ci_result_trials(result); i++)
        count += ci_trial_outcome(ci_result_trial(result, i)) == state;
    return count;
}

json_object *trial_json(const ci_trial *trial, size_t number, bool timed) {
    json_object *object = new_object();
    put_count(object, "trial", number);
    put_text(object, "pipeline", ci_trial_pipeline(trial));
    put_number(object, "score", ci_trial_score(trial));
    put_number(object, "loss", ci_trial_loss(trial));
    put_text(object, "state", trial_state_name(trial));
    if (ci_trial_error(trial))
        put_text(object, "error", ci_trial_error(trial));
    if (timed)
        put_number(object, "seconds", round(1e6 * ci_trial_seconds(trial)) / 1e6);
    return object;
}

table leaderboard_table(const ci_result *result, size_t leaders) {
    table grid = {.columns = 4, .alignment = "rrrl"};
    table_add_text(&grid, "trial");
    table_add_text(&grid, "loss");
    table_add_text(&grid, ci_result_metric(result));
    table_add_text(&grid, "pipeline");
    const ci_trial *trial;
    for (size_t rank = 0; rank < leaders && (trial = ci_result_leader(result, rank)); rank++) {
        table_add(&grid, "%zu", ci_trial_number(trial));
        table_add_score(&grid, ci_trial_loss(trial));
        table_add_score(&grid, ci_trial_score(trial));
        table_add_text(&grid, ci_trial_pipeline(trial));
    }
    return grid;
}
