/* The inner loops of LMNN. */
#ifndef CIMBAL_TRANSFORMS_LMNN_PULLS_H
#define CIMBAL_TRANSFORMS_LMNN_PULLS_H

#include "base/cpu.h"
#include "transforms/lmnn_loss.h"

typedef struct lmnn_routines {
    /* Returns the loss of the rows from `first` up to `end`, and adds the pulls that it makes. */
    double (*add_pulls)(const lmnn_loss *loss, size_t first, size_t end);

    /* out = x A, held within the range that distances can be taken in. */
    void (*map_row)(const double *map, bool diagonal, const float *x, size_t columns, float *out);
} lmnn_routines;

SIMD_DECLARE(lmnn_routines, lmnn_code);

#endif
