#include "data/metrics.h"

#include "base/order.h"

#include <math.h>
#include <string.h>

const char *ci_metric_name(size_t index) {
    static const char *const names[METRIC_COUNT] = {"gmean", "recall",  "precision",
                                                    "f1",    "f2",      "balanced_accuracy",
                                                    "mcc",   "roc_auc", "average_precision"};
    return index < METRIC_COUNT ? names[index] : NULL;
}

metric_kind metric_named(const char *name) {
    size_t index = 0;
    while (index < METRIC_COUNT && strcmp(name, ci_metric_name(index)) != 0)
        index++;
    return (metric_kind)index;
}

static double ratio_or_zero(double part, double whole) { return whole > 0 ? part / whole : 0; }

double metric_of_confusion(metric_kind which, confusion of) {
    double positives = of.hits + of.misses, negatives = of.false_alarms + of.rejections;
    double alarms = of.hits + of.false_alarms, silences = of.misses + of.rejections;
    double recall = positives > 0 ? of.hits / positives : NAN;
    double specificity = negatives > 0 ? of.rejections / negatives : NAN;
    switch (which) {
    case METRIC_GMEAN:
        return sqrt(recall * specificity);
    case METRIC_RECALL:
        return recall;
    case METRIC_PRECISION:
        return ratio_or_zero(of.hits, alarms);
    case METRIC_F1:
        return ratio_or_zero(2 * of.hits, positives + alarms);
    case METRIC_F2:
        return ratio_or_zero(5 * of.hits, 4 * positives + alarms);
    case METRIC_BALANCED_ACCURACY:
        return (recall + specificity) / 2;
    case METRIC_MCC:
        return ratio_or_zero(of.hits * of.rejections - of.misses * of.false_alarms,
                             sqrt(positives * negatives * alarms * silences));
    default:
        return NAN;
    }
}

confusion confusion_of(const predictions *made, size_t focus) {
    double cells[2][2] = {{0}};
    for (size_t i = 0; i < made->rows; i++)
        cells[made->truth[i] == (int)focus][made->predicted[i] == (int)focus] += made->weights[i];
    return (confusion){cells[1][1], cells[1][0], cells[0][1], cells[0][0]};
}

/* Walks down the scores, taking equal ones together: trapezoids for ROC, steps for precision. */
static double area_under(metric_kind which, const predictions *made, size_t focus,
                         const double *keys, const uint32_t *order) {
    double hits = 0, false_alarms = 0, area = 0;
    for (size_t i = 0; i < made->rows;) {
        double tied[2] = {0}, key = keys[order[i]];
        for (; i < made->rows && keys[order[i]] == key; i++)
            tied[made->truth[order[i]] == (int)focus] += made->weights[order[i]];
        hits += tied[1];
        false_alarms += tied[0];
        area += which == METRIC_ROC_AUC ? tied[0] * (hits - tied[1] / 2)
                                        : tied[1] * ratio_or_zero(hits, hits + false_alarms);
    }
    double whole = which == METRIC_ROC_AUC ? hits * false_alarms : hits;
    return whole > 0 ? fmin(area / whole, 1) : NAN;
}

static ci_status ranking_metric(metric_kind which, const predictions *made, size_t focus,
                                double *value) {
    arena scratch = {0};
    double *keys = arena_unset(&scratch, made->rows, sizeof *keys);
    for (size_t i = 0; keys && i < made->rows; i++)
        keys[i] = -made->probabilities[i * made->classes + focus];
    const uint32_t *order = keys ? order_of(&scratch, keys, made->rows) : NULL;
    if (order)
        *value = area_under(which, made, focus, keys, order);
    arena_free(&scratch);
    return order ? CI_OK : CI_ERROR_MEMORY;
}

static double multiclass_mcc(const predictions *made) {
    double total = 0, right = 0, by_chance = 0, truths = 0, guesses = 0;
    for (size_t c = 0; c < made->classes; c++) {
        confusion of = confusion_of(made, c);
        double rows = of.hits + of.misses, guessed = of.hits + of.false_alarms;
        total += rows;
        right += of.hits;
        by_chance += rows * guessed;
        truths += rows * (of.false_alarms + of.rejections);
        guesses += guessed * (of.misses + of.rejections);
    }
    return ratio_or_zero(right * total - by_chance, sqrt(truths * guesses));
}

static ci_status mean_over_classes(metric_kind which, const predictions *made, double *value) {
    bool of_recalls = which == METRIC_GMEAN || which == METRIC_BALANCED_ACCURACY;
    double sum = 0, present = 0;
    for (size_t c = 0; c < made->classes; c++) {
        confusion of = confusion_of(made, c);
        if (of.hits + of.misses == 0)
            continue;
        double own = metric_of_confusion(of_recalls ? METRIC_RECALL : which, of);
        if (metric_ranks(which))
            CI_TRY(ranking_metric(which, made, c, &own));
        sum += which == METRIC_GMEAN ? log(own) : own;
        present++;
    }
    *value = present == 0 ? NAN : which == METRIC_GMEAN ? exp(sum / present) : sum / present;
    return CI_OK;
}

ci_status metric_of(metric_kind which, const predictions *made, double *value) {
    bool every = made->focus == EVERY_CLASS;
    if (every && which != METRIC_MCC)
        return mean_over_classes(which, made, value);
    if (metric_ranks(which))
        return ranking_metric(which, made, made->focus, value);
    *value =
        every ? multiclass_mcc(made) : metric_of_confusion(which, confusion_of(made, made->focus));
    return CI_OK;
}
