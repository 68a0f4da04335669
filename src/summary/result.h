/* What a search or a fit found, for a person or as JSON. */
#ifndef CIMBAL_SUMMARY_RESULT_H
#define CIMBAL_SUMMARY_RESULT_H

#include "io/json.h"

#include <cimbal/cimbal.h>

typedef struct findings {
    const ci_dataset *data;
    const ci_result *result;
    const char *min_precision; /* as it was given, or NULL */
    bool searched;             /* false for one given pipeline */
    size_t resumed;            /* trials that came from a study */
    size_t leaders;            /* the length of the leaderboard */
} findings;

void print_result(const findings *found);
json_object *result_json(const findings *found);

/* What the metric's name leaves unsaid, such as " at precision 0.9 or more", or "". Free it. */
char *describe_goal(const findings *found);

/* Such as "120 trials, 40 stopped early". Free it. */
char *describe_trials(const findings *found);

/* The columns from the most important down, or NULL where that was not measured. Free it. */
size_t *columns_by_importance(const findings *found);

/* The length of pipeline text up to the first `separator` that is outside brackets. */
size_t pipeline_piece(const char *text, const char *separator);

/* The pipelines that a model averages, then NULL. Free them with free_texts. */
char **split_average(const char *text);
void free_texts(char **texts);

#endif
