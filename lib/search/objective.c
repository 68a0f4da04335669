#include "search/objective.h"

#include <math.h>

const char *objective_name(const objective *of) {
    static const char *const names[] = {
        [GOAL_COST] = "cost", [GOAL_PRECISION] = "recall", [GOAL_CUSTOM] = "custom"};
    return of->goal == GOAL_METRIC ? ci_metric_name(of->metric) : names[of->goal];
}

static double minus_mean_cost(const objective *of, confusion cut) {
    double rows = cut.hits + cut.misses + cut.false_alarms + cut.rejections;
    return 0 - (of->cost_fp * cut.false_alarms + of->cost_fn * cut.misses) / rows;
}

ci_status objective_score(const objective *of, const predictions *made, double *score) {
    if (of->goal == GOAL_CUSTOM)
        *score = of->custom(of->context, made->rows, made->classes, made->truth, made->predicted,
                            made->probabilities, made->weights);
    else if (of->goal == GOAL_COST)
        *score = minus_mean_cost(of, confusion_of(made, made->focus));
    else
        return metric_of(of->goal == GOAL_METRIC ? of->metric : METRIC_RECALL, made, score);
    return CI_OK;
}

double objective_of_cut(const objective *of, confusion cut) {
    if (of->goal == GOAL_COST)
        return minus_mean_cost(of, cut);
    if (of->goal == GOAL_PRECISION) {
        double precision = metric_of_confusion(METRIC_PRECISION, cut);
        return precision >= of->min_precision ? metric_of_confusion(METRIC_RECALL, cut)
                                              : precision - 1;
    }
    switch (of->metric) {
    case METRIC_RECALL:
    case METRIC_ROC_AUC:
        return metric_of_confusion(METRIC_GMEAN, cut);
    case METRIC_PRECISION: /* F with a beta of one half */
        return 1.25 * cut.hits / (1.25 * cut.hits + 0.25 * cut.misses + cut.false_alarms);
    case METRIC_AVERAGE_PRECISION:
        return metric_of_confusion(METRIC_F1, cut);
    default:
        return metric_of_confusion(of->metric, cut);
    }
}

double objective_balance(const objective *of) {
    static const double balances[METRIC_COUNT] = {
        [METRIC_GMEAN] = 1,   [METRIC_RECALL] = 1, [METRIC_BALANCED_ACCURACY] = 1,
        [METRIC_ROC_AUC] = 1, [METRIC_F2] = 0.5,   [METRIC_F1] = 0.25,
        [METRIC_MCC] = 0.25};
    return of->goal == GOAL_METRIC ? balances[of->metric] : of->goal == GOAL_PRECISION ? 0 : 0.5;
}
