/* Asking for as many neighbours as a parameter says, and telling the user if there are fewer. */
#ifndef CIMBAL_RESAMPLERS_NEIGHBOURS_H
#define CIMBAL_RESAMPLERS_NEIGHBOURS_H

#include <cimbal/plugin.h>

static inline void note_fewer_neighbours(ci_call *call, const char *param, size_t k) {
    if (k == 0)
        ci_note(call, "a class has only one row, which has no neighbours in it");
    else if (k < ci_count(call, param))
        ci_note(call, "%s was lowered to fit the rows at hand", param);
}

static inline ci_status nearest_by_param(ci_call *call, const ci_rows *rows, int from, int among,
                                         const char *param, ci_neighbours *near) {
    CI_TRY(ci_nearest(call, rows, from, among, ci_count(call, param), near));
    note_fewer_neighbours(call, param, near->k);
    return CI_OK;
}

#endif
