/* Each column's values replaced by their rank, so that no tree has to sort. */
#ifndef CIMBAL_NUMERIC_TREES_RANKS_H
#define CIMBAL_NUMERIC_TREES_RANKS_H

#include <cimbal/plugin.h>

/* A column with more distinct values than this gives neighbouring values one rank. It keeps a
 * histogram over the ranks in the first-level cache. */
enum { MAX_RANKS = 4096 };

typedef struct ranked_column {
    size_t levels;     /* how many ranks there are */
    uint16_t *rank;    /* per row */
    float *low, *high; /* per rank: its least and greatest value */
} ranked_column;

/* Ranks every column, or finds that an earlier fit on these rows did. */
ci_status rank_columns(ci_call *call, const ci_rows *rows, const ranked_column **columns);

/* Puts `count` ordered items into at most `limit` runs of about equal mass, and writes each item's
 * run. An item that is heavy enough gets a run to itself. Returns the number of runs. */
size_t group_by_mass(const float *mass, size_t count, size_t limit, uint16_t *run);

/* A threshold that sends ranks up to `left` one way, and ranks from `right` the other. */
static inline float threshold_between(const ranked_column *column, size_t left, size_t right) {
    float below = column->high[left], above = column->low[right];
    float middle = below / 2 + above / 2;
    return middle >= below && middle < above ? middle : below;
}

#endif
