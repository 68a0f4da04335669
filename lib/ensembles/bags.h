/* Drawing the rows that an ensemble's member is fitted on. */
#ifndef CIMBAL_ENSEMBLES_BAGS_H
#define CIMBAL_ENSEMBLES_BAGS_H

#include <cimbal/plugin.h>

/* The smallest class that has rows; of equals, the last. */
size_t minority_class(const ci_rows *rows);

/* Writes `wanted` distinct random entries of `from`, which has at least that many. */
ci_status draw_distinct(ci_call *call, const uint32_t *from, size_t count, size_t wanted,
                        uint32_t *drawn);

/* All of the minority, and `ratio` times as many random rows of each other class: at least one, and
 * at most all. */
ci_status draw_bag(ci_call *call, const ci_rows *rows, double ratio, const ci_rows **bag);

#endif
