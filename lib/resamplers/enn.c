/* Edited nearest neighbours: one round of editing. */
#include "resamplers/editor.h"

static ci_status resample(ci_call *call, const ci_rows *rows) {
    editor edit;
    CI_TRY(editor_start(call, rows, false, &edit));
    CI_TRY(editor_round(call, &edit, ci_count(call, "n_neighbors"), spared_class(call, rows)));
    return emit_kept(call, rows, edit.kept);
}

static const ci_param params[] = {
    EDITOR_PARAMS("how many nearest rows judge a row"), CLEANED_CLASSES_PARAM, {0}};

const ci_component enn_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "enn",
    .summary = "Removes rows whose neighbours disagree with them",
    .source = "Wilson, 1972",
    .traits = CLEANER_TRAITS,
    .params = params,
    .resample = resample,
};
