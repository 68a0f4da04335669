/* Rounds of Wilson's editing. In a round, a row goes if its k nearest rows are not all of its class
 * (`kind_sel=all`), or if they vote for another (`kind_sel=mode`).
 *
 * Each row starts with a shared list of its nearest rows, from which later rounds strike those that
 * have gone. Only a list that gets too short is searched for again. */
#ifndef CIMBAL_RESAMPLERS_EDITOR_H
#define CIMBAL_RESAMPLERS_EDITOR_H

#include "resamplers/cleaning.h"

#define EDITOR_PARAMS(neighbours_help)                                                             \
    {"n_neighbors", CI_PARAM_INTEGER, "3", "1..", "1..15", NULL, neighbours_help}, {               \
        "kind_sel", CI_PARAM_CHOICE, "all", "all/mode", "all/mode", NULL,                          \
            "a row stays if `all` of its neighbours share its class, or if their `mode` does"      \
    }

typedef struct editor {
    const ci_rows *rows; /* with indicator columns */
    bool unanimous;
    uint32_t *kept; /* per row */
    size_t *counts; /* per class: how many are kept */
    size_t left;    /* and over all classes */
    bool blocked;   /* the last round would have emptied a class */

    size_t depth;    /* room in each list */
    uint32_t *lists; /* rows x depth */
    uint32_t *lengths;
    uint32_t *chosen; /* room for a list of rows */
    uint32_t *votes;  /* per class */
    size_t *losses;   /* per class */
} editor;

/* No round may ask for more than `n_neighbors`. `repeated` says that there may be several. */
ci_status editor_start(ci_call *call, const ci_rows *rows, bool repeated, editor *edit);

/* Edits every class but `spared`, and any that it would empty. */
ci_status editor_round(ci_call *call, editor *edit, size_t k, int spared);

/* Whether some class now has fewer rows than the smallest had at first. */
bool editor_passed_minority(const editor *edit);

#endif
