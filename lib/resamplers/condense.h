/* Condensing keeps the smallest class whole. Of each other class it keeps a few random seeds, and
 * then each row that a k-nearest-neighbour vote of those two sets gets wrong. */
#ifndef CIMBAL_RESAMPLERS_CONDENSE_H
#define CIMBAL_RESAMPLERS_CONDENSE_H

#include "resamplers/cleaning.h"

#define CONDENSE_PARAMS                                                                            \
    {                                                                                              \
        "n_neighbors",                                                                             \
        CI_PARAM_INTEGER,                                                                          \
        "1",                                                                                       \
        "1..",                                                                                     \
        "1..15:log",                                                                               \
        NULL,                                                                                      \
        "how many nearest rows vote"},                                                             \
    {                                                                                              \
        "n_seeds_S", CI_PARAM_INTEGER, "1", "1..", "1..50:log", NULL,                              \
            "how many random rows of each larger class to start from"                              \
    }

/* Points at a mark for each row, in scratch memory. With `growing`, a row votes once it is kept;
 * otherwise only the seeds do. */
ci_status condense(ci_call *call, const ci_rows *rows, bool growing, uint32_t **kept);

#endif
