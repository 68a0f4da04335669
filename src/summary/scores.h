/* Metrics, per-class results and the confusion matrix, as tables and as JSON. */
#ifndef CIMBAL_SUMMARY_SCORES_H
#define CIMBAL_SUMMARY_SCORES_H

#include "io/json.h"
#include "io/table.h"

/* The summed weight of a class's rows. */
double class_support(const ci_model *model, const ci_scores *scores, size_t index);

table metrics_table(const ci_scores *scores);
table classes_table(const ci_model *model, const ci_scores *scores);
table confusion_table(const ci_model *model, const ci_scores *scores);

/* Each metric by name, `per_class` and `confusion`. */
json_object *scores_json(const ci_model *model, const ci_scores *scores);

/* Adds `classes`, `positive` and `threshold`. */
void put_classes(json_object *object, const ci_model *model);

#endif
