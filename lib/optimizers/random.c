/* Random search (Bergstra and Bengio, JMLR 2012): each axis is drawn evenly on its own scale. */
#include "numeric/axes.h"

static ci_status propose(ci_call *call, const ci_history *history, double *point) {
    for (size_t a = 0; a < history->axis_count; a++)
        point[a] = axis_value(history->axes[a], ci_random_unit(call));
    return CI_OK;
}

const ci_component random_component = {
    CI_COMPONENT_HEAD,
    .role = CI_OPTIMIZER,
    .name = "random",
    .summary = "Draws each pipeline at random",
    .source = "Bergstra and Bengio, JMLR 2012",
    .propose = propose,
};
