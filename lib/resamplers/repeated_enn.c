/* Edits until a round removes nothing, or leaves a class smaller than the smallest was. */
#include "resamplers/editor.h"

static ci_status resample(ci_call *call, const ci_rows *rows) {
    editor edit;
    CI_TRY(editor_start(call, rows, true, &edit));
    for (size_t round = 0; round < ci_count(call, "max_iter"); round++) {
        size_t before = edit.left;
        CI_TRY(editor_round(call, &edit, ci_count(call, "n_neighbors"), minority_of(rows)));
        if (edit.left == before || edit.blocked || editor_passed_minority(&edit))
            break;
    }
    return emit_kept(call, rows, edit.kept);
}

static const ci_param params[] = {
    EDITOR_PARAMS("how many nearest rows judge a row"),
    {"max_iter", CI_PARAM_INTEGER, "100", "1..", NULL, NULL, "the most rounds of editing"},
    {0}};

const ci_component repeated_enn_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "repeated_enn",
    .summary = "Repeats ENN until it removes nothing more",
    .source = "Tomek, An experiment with the edited nearest-neighbor rule, 1976",
    .traits = CLEANER_TRAITS,
    .params = params,
    .resample = resample,
};
