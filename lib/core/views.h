/* What is derived from rows and shared among trials: indicator columns and neighbour lists. */
#ifndef CIMBAL_CORE_VIEWS_H
#define CIMBAL_CORE_VIEWS_H

#include "core/call.h"

/* Both results last as long as the call's scratch memory. */
ci_status view_one_hot(call *asking, const frame *of, const frame **encoded);
ci_status view_nearest(call *asking, const frame *of, int from, int among, size_t k,
                       ci_neighbours *found);

#endif
