/* AdaBoost in which each tree sees a fresh undersample.
 *
 * A tree is judged on all the rows, but with each class weighing what it does in the undersample.
 * Judged on the rows as they are, a tree that finds the rare class soon looks worse than chance. */
#include "base/sizes.h"
#include "classifiers/samme.h"

static const ci_param params[] = {
    N_ESTIMATORS_PARAM("50", "30..200:log"),
    LEARNING_RATE_PARAM("1", "0.05..1:log"),
    MAX_DEPTH_PARAM("1", "1..4"),
    DRAW_RATIO_PARAM("0.2..1:log"),
    REPLACEMENT_PARAM("false"),
    {0},
};

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    float *weights = ci_scratch_unset(call, rows->count, sizeof *weights);
    double *stands_for = ci_scratch(call, rows->classes, sizeof *stands_for);
    if (!weights || !stands_for)
        return CI_ERROR_MEMORY;
    samme_plan plan = {weights, read_balanced_draw(call), stands_for};
    size_t quota = class_quota(&plan.draw, rows);
    for (size_t c = 0; c < rows->classes; c++)
        stands_for[c] = (double)larger(rows->class_count[c], quota) / (double)quota;
    for (size_t i = 0; i < rows->count; i++)
        weights[i] = (float)((rows->weights ? rows->weights[i] : 1) / stands_for[rows->y[i]]);
    return fit_samme(call, rows, &plan, state);
}

const ci_component rus_boost_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "rus_boost",
    .summary = "Boosts small trees, each on a fresh undersample",
    .source = "Seiffert, Khoshgoftaar, Van Hulse and Napolitano, RUSBoost, IEEE Transactions on "
              "Systems, Man, and Cybernetics A 40(1), 2010",
    .traits = CI_USES_WEIGHTS | CI_ENSEMBLE,
    .params = params,
    .fit = fit,
    ADDITIVE_FUNCTIONS,
};
