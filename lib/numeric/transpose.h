/* Copying rows into an array that holds them column by column. */
#ifndef CIMBAL_NUMERIC_TRANSPOSE_H
#define CIMBAL_NUMERIC_TRANSPOSE_H

#include <stddef.h>
#include <stdint.h>

/* Some rows of a row-major matrix. */
typedef struct row_list {
    const uint32_t *rows; /* NULL means 0 to count - 1 */
    size_t count;
} row_list;

static inline uint32_t listed_row(row_list list, size_t i) {
    return list.rows ? list.rows[i] : (uint32_t)i;
}

/* So many columns are copied at once. */
enum { TRANSPOSED_TOGETHER = 4 };

/* out[j * spacing + i] = x[listed row i * stride + j], for each j below `columns`. */
void transpose_rows(const float *x, size_t stride, row_list listed, size_t columns, float *out,
                    size_t spacing);

#endif
