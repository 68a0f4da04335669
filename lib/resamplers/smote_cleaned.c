/* SMOTE, then a cleaning of every class. */
#include "resamplers/oversample.h"

static ci_status smote_then(ci_call *call, const ci_rows *rows, const char *cleaner) {
    const char *pipeline = ci_format(call, "smote(k_neighbors=%s, ratio=%s) | %s(classes=all)",
                                     ci_text(call, "k_neighbors"), ci_text(call, "ratio"), cleaner);
    if (!pipeline)
        return CI_ERROR_MEMORY;
    const ci_rows *cleaned;
    CI_TRY(ci_resample(call, pipeline, rows, &cleaned));
    return ci_emit_rows(call, cleaned);
}

static ci_status smote_enn(ci_call *call, const ci_rows *rows) {
    return smote_then(call, rows, "enn");
}

static ci_status smote_tomek(ci_call *call, const ci_rows *rows) {
    return smote_then(call, rows, "tomek_links");
}

static const ci_param params[] = {
    {"k_neighbors", CI_PARAM_INTEGER, "5", "1..", NULL, NULL, "SMOTE's number of neighbours"},
    OVER_RATIO_PARAM,
    {0}};

const ci_component smote_enn_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "smote_enn",
    .summary = "SMOTE, then ENN on every class",
    .source = "Batista, Prati and Monard, SIGKDD Explorations 2004",
    .params = params,
    .resample = smote_enn,
};

const ci_component smote_tomek_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "smote_tomek",
    .summary = "SMOTE, then the removal of both ends of each Tomek link",
    .source = "Batista, Bazzan and Monard, WOB 2003",
    .params = params,
    .resample = smote_tomek,
};
