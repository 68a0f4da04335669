/* Condensed nearest neighbours: one pass over each larger class, in row order, in which each row
 * that is kept votes on those after it. */
#include "resamplers/condense.h"

static ci_status resample(ci_call *call, const ci_rows *rows) {
    uint32_t *kept;
    CI_TRY(condense(call, rows, true, &kept));
    return emit_kept(call, rows, kept);
}

static const ci_param params[] = {CONDENSE_PARAMS, {0}};

const ci_component condensed_nn_component = {
    CI_COMPONENT_HEAD,      .role = CI_RESAMPLER,
    .name = "condensed_nn", .summary = "Keeps the rows that a nearest-neighbour rule needs",
    .source = "Hart, 1968", .traits = CI_ONLY_SELECTS,
    .params = params,       .resample = resample,
};
