/* Borderline-SMOTE: SMOTE from only those rows that are in danger. The second kind takes partners
 * of any class, and shrinks a step towards another class by a factor uniform on [0, 1/2). */
#include "resamplers/border.h"

static ci_status grow(ci_call *call, const ci_rows *rows, int c, size_t wanted) {
    ci_neighbours around, near;
    CI_TRY(nearest_by_param(call, rows, c, CI_ALL_CLASSES, "m_neighbors", &around));
    uint32_t *border = ci_scratch(call, around.count, sizeof *border);
    if (!border)
        return CI_ERROR_MEMORY;
    size_t count = 0;
    for (size_t query = 0; query < around.count; query++)
        if (standing_of(foreign_neighbours(rows, &around, query, c), around.k) == IN_DANGER)
            border[count++] = (uint32_t)query;
    if (count == 0) {
        note_no_border(call);
        return smote_class(call, rows, c, wanted);
    }
    int among = ci_is(call, "kind", "borderline-2") ? CI_ALL_CLASSES : c;
    CI_TRY(nearest_by_param(call, rows, c, among, "k_neighbors", &near));
    for (size_t i = 0; i < wanted; i++) {
        size_t query = border[ci_random_below(call, count)], row = rows->members[c][query];
        size_t partner = random_partner(call, &near, query, row);
        double reach = rows->y[partner] == c ? 1 : ci_random_unit(call) / 2;
        CI_TRY(ci_emit_between(call, row, partner, reach * ci_random_unit(call)));
    }
    return CI_OK;
}

static ci_status resample(ci_call *call, const ci_rows *rows) {
    return oversample(call, rows, grow);
}

static const ci_param params[] = {
    PARTNERS_PARAM("k_neighbors", "5"),
    BORDER_PARAM,
    {"kind", CI_PARAM_CHOICE, "borderline-1", "borderline-1/borderline-2",
     "borderline-1/borderline-2", NULL,
     "`borderline-2` also moves part of the way towards rows of other classes"},
    OVER_RATIO_PARAM,
    {0}};

const ci_component borderline_smote_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "borderline_smote",
    .summary = "SMOTE from the rows near the border between classes",
    .source = "Han, Wang and Mao, 2005",
    .traits = OVERSAMPLER_TRAITS,
    .params = params,
    .resample = resample,
};
