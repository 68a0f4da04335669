/* The loss is a sum of terms c d(i, j). With z = x A, each adds c (z_i - z_j) to the pull on row i
 * and the opposite to that on row j, and the gradient is 2 x' pulls. So no triple is ever stored.
 */
#include "transforms/lmnn_loss.h"

#include "base/sizes.h"
#include "transforms/lmnn_pulls.h"

#include <string.h>

ci_status lmnn_apply(ci_call *call, const lmnn_loss *loss, const double *map) {
    size_t columns = loss->x.columns;
    if (!loss->diagonal)
        return matrix_multiply(call, loss->x, (matrix){columns, columns, (double *)map},
                               loss->mapped);
    for (size_t i = 0; i < loss->x.rows; i++)
        for (size_t j = 0; j < columns; j++)
            matrix_row(loss->mapped, i)[j] = matrix_row(loss->x, i)[j] * map[j];
    return CI_OK;
}

/* half = x' pulls, or its diagonal. */
static ci_status gather_pulls(ci_call *call, const lmnn_loss *loss, double *half) {
    size_t columns = loss->x.columns;
    if (!loss->diagonal)
        return matrix_cross(call, loss->x, loss->pulls, (matrix){columns, columns, half});
    memset(half, 0, columns * sizeof *half);
    for (size_t i = 0; i < loss->x.rows; i++)
        for (size_t j = 0; j < columns; j++)
            half[j] += matrix_row(loss->x, i)[j] * matrix_row(loss->pulls, i)[j];
    return CI_OK;
}

ci_status lmnn_evaluate(ci_call *call, void *context, const double *map, double *value,
                        double *gradient) {
    enum { BLOCK_ROWS = 256 };
    const lmnn_loss *loss = context;
    size_t rows = loss->x.rows, columns = loss->x.columns;
    size_t links = loss->targets.stride + loss->impostors.stride;
    CI_TRY(lmnn_apply(call, loss, map));
    memset(loss->pulls.values, 0, rows * columns * sizeof(double));
    double sum = 0;
    for (size_t first = 0; first < rows; first += BLOCK_ROWS) {
        size_t end = smaller(rows, first + BLOCK_ROWS);
        sum += SIMD_PICK(lmnn_code)->add_pulls(loss, first, end);
        CI_TRY(ci_work(call, (end - first) * links * (columns + 24) / 8));
    }
    CI_TRY(gather_pulls(call, loss, gradient));
    for (size_t j = 0, next_one = 0; j < lmnn_map_size(columns, loss->diagonal); j++) {
        double moved = map[j] - (j == next_one);
        next_one += j != next_one ? 0 : loss->diagonal ? 1 : columns + 1;
        sum += loss->stiffness * moved * moved;
        gradient[j] = 2 * (gradient[j] + loss->stiffness * moved);
    }
    *value = sum;
    return CI_OK;
}
