/* What the resamplers that clean the border between classes share. They set no class sizes. */
#ifndef CIMBAL_RESAMPLERS_CLEANING_H
#define CIMBAL_RESAMPLERS_CLEANING_H

#include "resamplers/neighbours.h"
#include "resamplers/undersample.h"

enum { NO_CLASS = -1 };

#define CLEANER_TRAITS (CI_DETERMINISTIC | CI_ONLY_SELECTS)

#define CLEANED_CLASSES_PARAM                                                                      \
    {                                                                                              \
        "classes", CI_PARAM_CHOICE, "larger", "larger/all", NULL, NULL,                            \
            "`larger` spares the smallest class; `all` cleans it too"                              \
    }

/* The class that the parameter `classes` spares, or NO_CLASS. */
static inline int spared_class(ci_call *call, const ci_rows *rows) {
    return ci_is(call, "classes", "all") ? NO_CLASS : minority_of(rows);
}

/* A mark of 1 for each row, in scratch memory. NULL if memory ran out. */
uint32_t *keep_all(ci_call *call, const ci_rows *rows);

/* Lists the kept rows in `index`, which has room for all rows, and returns their count. */
size_t list_kept(const ci_rows *rows, const uint32_t *kept, uint32_t *index);

void note_class_spared(ci_call *call);

/* Keeps all rows of any class that has none kept. */
void restore_emptied(ci_call *call, const ci_rows *rows, uint32_t *kept);

/* The commonest class among the listed rows; of equals, the first. `votes` has a count per class,
 * which it adds to and then clears. */
int winning_class(const ci_rows *rows, const uint32_t *voters, size_t count, uint32_t *votes);

/* Clears `kept` for rows in a Tomek link, but not in the class `spared`. */
ci_status drop_tomek_links(ci_call *call, const ci_rows *rows, int spared, uint32_t *kept);

#endif
