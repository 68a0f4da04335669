/* SMOTE: a new row is x + u (z - x), for a random row x of the class, a random one z of its k
 * nearest rows in that class, and u uniform on [0, 1).
 *
 * With oversample.h and neighbours.h beside it, this file also builds as a plugin:
 *     cc -shared -fPIC -DPLUGIN_NAME='"my_smote"' $(pkg-config --cflags cimbal) smote.c
 */
#include "oversample.h"

static ci_status resample(ci_call *call, const ci_rows *rows) {
    return oversample(call, rows, smote_class);
}

static const ci_param params[] = {PARTNERS_PARAM("k_neighbors", "5"), OVER_RATIO_PARAM, {0}};

const ci_component smote_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
#ifdef PLUGIN_NAME
    .name = PLUGIN_NAME,
#else
    .name = "smote",
#endif
    .summary = "Adds rows between neighbours of the same class",
    .source = "Chawla, Bowyer, Hall and Kegelmeyer, JAIR 2002",
    .traits = OVERSAMPLER_TRAITS,
    .params = params,
    .resample = resample,
};

#ifdef PLUGIN_NAME
CI_PLUGIN(&smote_component);
#endif
