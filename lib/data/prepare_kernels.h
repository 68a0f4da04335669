/* The passes over every value of a table. Each lane has a column of its own. */
#ifndef CIMBAL_DATA_PREPARE_KERNELS_H
#define CIMBAL_DATA_PREPARE_KERNELS_H

#include "base/cpu.h"
#include "data/prepare.h"

/* Per column, of the known values' distances from a shift, counted in units. */
typedef struct moments {
    double *shifts, *units;
    double *known, *sums, *squares;
} moments;

typedef struct prepare_kernels {
    void (*add_moments)(const double *values, size_t columns, const uint32_t *rows, size_t count,
                        const moments *into);

    /* Treats every input as a number. `rows` may be NULL. False if a value was infinite. */
    bool (*standardise)(const preparation *by, const double *values, const uint32_t *rows,
                        size_t count, float *out);
    bool (*standardise_floats)(const preparation *by, const float *values, size_t count,
                               float *out);

    /* Writes a new row in the user's units. It works from its source, which is `given` in those and
     * `prepared` as floats, since floats hold fewer digits. False if a value is not finite. */
    bool (*restore)(const double *given, const float *prepared, const float *made,
                    const double *deviations, size_t columns, double *out);
} prepare_kernels;

SIMD_DECLARE(prepare_kernels, preparing);

#endif
