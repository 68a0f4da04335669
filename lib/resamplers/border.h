/* What the variants of SMOTE that look for the border between classes share. */
#ifndef CIMBAL_RESAMPLERS_BORDER_H
#define CIMBAL_RESAMPLERS_BORDER_H

#include "resamplers/oversample.h"

#define BORDER_PARAM                                                                               \
    {                                                                                              \
        "m_neighbors", CI_PARAM_INTEGER, "10", "1..", "3..15", NULL,                               \
            "how many nearest rows decide whether a row is near the border"                        \
    }

/* How many of a query's neighbours are not of class `c`. */
static inline size_t foreign_neighbours(const ci_rows *rows, const ci_neighbours *near,
                                        size_t query, int c) {
    size_t foreign = 0;
    for (size_t i = 0; i < near->k; i++)
        foreign += rows->y[near->index[query * near->stride + i]] != c;
    return foreign;
}

typedef enum standing {
    SAFE,
    IN_DANGER, /* half or more of its neighbours are of other classes */
    NOISE      /* all of them are */
} standing;

static inline standing standing_of(size_t foreign, size_t neighbours) {
    return foreign == neighbours ? NOISE : 2 * foreign >= neighbours ? IN_DANGER : SAFE;
}

static inline void note_no_border(ci_call *call) {
    ci_note(call, "a class has no rows near a border with the others, so it got plain SMOTE");
}

#endif
