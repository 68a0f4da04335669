/* The pipelines that a search may try, assembled from the registry, the preset and the user's text.
 */
#ifndef CIMBAL_SEARCH_SPACE_H
#define CIMBAL_SEARCH_SPACE_H

#include "search/cash.h"
#include "search/proposer.h"

#define NO_AXIS SIZE_MAX

/* The values that one parameter takes. With no span and no words it keeps its default. */
typedef struct knob {
    range values;
    bool named; /* by the user, so that no pipeline may stray from it */
    size_t axis;
} knob;

/* One component of the space. In the menu of transforms, a NULL entry stands for none. */
typedef struct option {
    const entry *entry;
    knob *knobs;
} option;

/* The components of one role. */
typedef struct menu {
    option *options;
    size_t count, capacity;
    bool named; /* the user listed them */
    size_t axis;
} menu;

typedef struct space {
    menu transforms, resamplers, classifiers;
    axis_list axes;
} space;

ci_status space_init(const parser *by, const settings *chosen, space *made);

/* Sets the axes, once the menus are complete. */
ci_status space_add_axes(arena *memory, space *made);

/* The pipeline at a point, or NULL if memory ran out. */
const char *space_text(const space *within, arena *memory, const double *point);

/* Finds the point nearest to a pipeline. False if the user's narrowing rules the pipeline out. */
bool space_locate(const space *within, const step *steps, double *point);

/* The point that tries one option at its defaults, with `partner` as classifier if it needs one. */
void space_introduce(const space *within, const menu *course, size_t index, const char *partner,
                     double *point);

/* The place of a component on a menu, or its count. */
size_t menu_find(const menu *course, const char *name);

#endif
