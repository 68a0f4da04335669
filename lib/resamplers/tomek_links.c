/* A Tomek link is a pair of rows, of different classes, that are each other's nearest row. */
#include "resamplers/cleaning.h"

static ci_status resample(ci_call *call, const ci_rows *rows) {
    uint32_t *kept = keep_all(call, rows);
    if (!kept)
        return CI_ERROR_MEMORY;
    CI_TRY(drop_tomek_links(call, rows, spared_class(call, rows), kept));
    restore_emptied(call, rows, kept);
    return emit_kept(call, rows, kept);
}

static const ci_param params[] = {CLEANED_CLASSES_PARAM, {0}};

const ci_component tomek_links_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "tomek_links",
    .summary = "Removes rows that pair off with a row of another class",
    .source = "Tomek, Two modifications of CNN, 1976",
    .traits = CLEANER_TRAITS,
    .params = params,
    .resample = resample,
};
