/* Remarks for the user about how something adapted to the data. */
#ifndef CIMBAL_BASE_NOTES_H
#define CIMBAL_BASE_NOTES_H

#include "base/arena.h"

/* Starts zeroed. */
typedef struct notes {
    const char **lines;
    size_t count, capacity;
} notes;

/* Adds a line to `memory`, unless the same line is there. */
CI_PRINTF(3, 4) ci_status notes_add(notes *list, arena *memory, const char *format, ...);
ci_status notes_add_all(notes *list, arena *memory, const notes *more);

/* The same, for lines that threads gathered in no fixed order. Sorts `more`. */
ci_status notes_add_sorted(notes *list, arena *memory, notes *more);

static inline const char *notes_line(const notes *list, size_t index) {
    return index < list->count ? list->lines[index] : NULL;
}

#endif
