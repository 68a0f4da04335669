/* Trials, as words, tables and JSON. */
#ifndef CIMBAL_SUMMARY_TRIALS_H
#define CIMBAL_SUMMARY_TRIALS_H

#include "io/json.h"
#include "io/table.h"

const char *trial_state_name(const ci_trial *trial);
size_t count_trials(const ci_result *result, ci_trial_state state);

/* Only where `timed` does it differ from run to run. */
json_object *trial_json(const ci_trial *trial, size_t number, bool timed);

table leaderboard_table(const ci_result *result, size_t leaders);

#endif
