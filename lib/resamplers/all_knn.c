/* AllKNN: edits with 1, 2, ... k neighbours in turn. Each round spares the class that is then the
 * smallest. */
#include "resamplers/editor.h"

static ci_status resample(ci_call *call, const ci_rows *rows) {
    editor edit;
    CI_TRY(editor_start(call, rows, true, &edit));
    for (size_t k = 1; k <= ci_count(call, "n_neighbors") && k < rows->count; k++) {
        CI_TRY(editor_round(call, &edit, k, smallest_class(edit.counts, rows->classes)));
        if (edit.blocked ||
            (editor_passed_minority(&edit) && !ci_is(call, "allow_minority", "true")))
            break;
    }
    return emit_kept(call, rows, edit.kept);
}

static const ci_param params[] = {
    EDITOR_PARAMS("how many nearest rows judge a row in the last round"),
    {"allow_minority", CI_PARAM_CHOICE, "false", "false/true", NULL, NULL,
     "whether to go on once a class is smaller than the smallest was"},
    {0}};

const ci_component all_knn_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "all_knn",
    .summary = "Repeats ENN with one more neighbour each time",
    .source = "Tomek, An experiment with the edited nearest-neighbor rule, 1976",
    .traits = CLEANER_TRAITS,
    .params = params,
    .resample = resample,
};
