/* The metrics. With more than two classes, G-mean is the geometric mean of the classes' recalls,
 * MCC is Gorodkin's (2004), and the rest are means over the classes that have rows. */
#ifndef CIMBAL_DATA_METRICS_H
#define CIMBAL_DATA_METRICS_H

#include "base/arena.h"

typedef enum metric_kind {
    METRIC_GMEAN,
    METRIC_RECALL,
    METRIC_PRECISION,
    METRIC_F1,
    METRIC_F2,
    METRIC_BALANCED_ACCURACY,
    METRIC_MCC,
    METRIC_ROC_AUC,
    METRIC_AVERAGE_PRECISION,
    METRIC_COUNT
} metric_kind;

/* METRIC_COUNT if there is none of that name. */
metric_kind metric_named(const char *name);

/* Whether it judges the order of probabilities, and not decisions. */
static inline bool metric_ranks(metric_kind which) { return which >= METRIC_ROC_AUC; }

/* One class against the rest, as summed weights. */
typedef struct confusion {
    double hits, misses, false_alarms, rejections;
} confusion;

double metric_of_confusion(metric_kind which, confusion of);

#define EVERY_CLASS SIZE_MAX

typedef struct predictions {
    size_t rows, classes;
    size_t focus; /* the class that metrics are about, or EVERY_CLASS */
    const int *truth;
    const double *weights;
    int *predicted;
    double *probabilities; /* rows x classes */
} predictions;

confusion confusion_of(const predictions *made, size_t focus);

/* NaN where the metric is undefined, as recall is with no positive rows. */
ci_status metric_of(metric_kind which, const predictions *made, double *value);

/* Copies the predictions, and computes every metric of them. */
ci_status scores_new(const predictions *made, ci_scores **scores);

#endif
