/* Grid search: every combination of components at their defaults, and of the ranges that the user
 * named. */
#include "numeric/axes.h"

static ci_status propose(ci_call *call, const ci_history *history, double *point) {
    lattice grid = {history->axes, history->axis_count, ci_real(call, "levels"), true,
                    ci_scratch(call, history->axis_count, sizeof(double))};
    if (!grid.sizes)
        return CI_ERROR_MEMORY;
    if ((double)history->proposals >= lattice_measure(&grid))
        return CI_STOPPED;
    lattice_point(&grid, (double)history->proposals, point);
    return CI_OK;
}

static const ci_param params[] = {
    {"levels", CI_PARAM_INTEGER, "10", "2..", NULL, NULL, "most values to try from a range"},
    {0},
};

const ci_component grid_component = {
    CI_COMPONENT_HEAD,
    .role = CI_OPTIMIZER,
    .name = "grid",
    .summary = "Tries every combination of components at their defaults",
    .traits = CI_DETERMINISTIC,
    .params = params,
    .propose = propose,
};
