/* The choice not to resample. */
#include <cimbal/plugin.h>

static ci_status resample(ci_call *call, const ci_rows *rows) { return ci_emit_rows(call, rows); }

const ci_component none_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "none",
    .summary = "Leaves the rows as they are",
    .traits = CI_DETERMINISTIC | CI_ONLY_SELECTS | CI_KEEPS_INPUT,
    .resample = resample,
};
