/* Neighbours among LMNN's mapped rows. */
#ifndef CIMBAL_TRANSFORMS_LMNN_LINKS_H
#define CIMBAL_TRANSFORMS_LMNN_LINKS_H

#include "transforms/lmnn_loss.h"

/* With no links yet, in scratch memory. */
ci_status links_init(ci_call *call, size_t rows, size_t stride, row_links *links);

/* Links each row to its nearest of its own class. Gives their mean squared distance, or 0. */
ci_status link_targets(ci_call *call, const ci_rows *rows, lmnn_loss *loss, double *mean_distance);

/* Links each row to its `wanted` nearest of other classes. Earlier impostors stay as far as there
 * is room: forgetting them would let the map swing from one set to another. */
ci_status link_impostors(ci_call *call, const ci_rows *rows, lmnn_loss *loss, size_t wanted);

/* How many of a row's nearest few are of its class, as a share, summed over the classes' means. */
ci_status neighbour_purity(ci_call *call, const ci_rows *rows, matrix mapped, double *purity);

#endif
