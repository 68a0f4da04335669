/* One-sided selection: condenses by the vote of the seeds alone, then removes Tomek links. */
#include "resamplers/condense.h"

static ci_status resample(ci_call *call, const ci_rows *rows) {
    uint32_t *kept;
    CI_TRY(condense(call, rows, false, &kept));
    uint32_t *index = ci_scratch_unset(call, rows->count, sizeof *index);
    if (!index)
        return CI_ERROR_MEMORY;
    const ci_rows *condensed;
    CI_TRY(ci_subset(call, rows, index, list_kept(rows, kept, index), NULL, &condensed));
    uint32_t *unlinked = keep_all(call, condensed);
    if (!unlinked)
        return CI_ERROR_MEMORY;
    CI_TRY(drop_tomek_links(call, condensed, minority_of(rows), unlinked));
    restore_emptied(call, condensed, unlinked);
    for (size_t i = 0; i < condensed->count; i++)
        kept[index[i]] = unlinked[i];
    return emit_kept(call, rows, kept);
}

static const ci_param params[] = {CONDENSE_PARAMS, {0}};

const ci_component one_sided_selection_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "one_sided_selection",
    .summary = "Removes rows that are far from the border, then Tomek links",
    .source = "Kubat and Matwin, ICML 1997",
    .traits = CI_ONLY_SELECTS,
    .params = params,
    .resample = resample,
};
