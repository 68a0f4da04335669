/* The only file that touches OpenBLAS.
 *
 * Its thread count belongs to the host, and bits vary with it. So products go in tiles that it
 * leaves on one thread, and factoring uses LAPACK's packed form, which is never threaded. Then no
 * call needs threads that a forked child has lost, either. */
#include "numeric/algebra.h"

#include "base/sizes.h"

#include <cblas.h>
#include <lapacke.h>
#include <pthread.h>
#include <string.h>

enum { TILE_SIDE = 64, TILE_VOLUME = TILE_SIDE * TILE_SIDE * TILE_SIDE };

/* The serial variant gives wrong results to callers that overlap. */
static pthread_mutex_t serial_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock(void) { pthread_mutex_lock(&serial_lock); }
static void unlock(void) { pthread_mutex_unlock(&serial_lock); }

/* A child must not inherit the lock from a thread that it does not have. */
static void hold_over_fork(void) { (void)pthread_atfork(lock, unlock, unlock); }

static void enter(void) {
    static pthread_once_t registered = PTHREAD_ONCE_INIT;
    if (openblas_get_parallel() == OPENBLAS_SEQUENTIAL) {
        pthread_once(&registered, hold_over_fork);
        lock();
    }
}

static void leave(void) {
    if (openblas_get_parallel() == OPENBLAS_SEQUENTIAL)
        unlock();
}

static ci_status multiply(ci_call *call, matrix a, bool transposed, matrix b, matrix product) {
    size_t width = smaller(product.columns, TILE_SIDE), depth = b.rows, height = product.rows;
    if (width == 0)
        return CI_OK;
    /* The tiles are long in the direction of the table's rows. */
    size_t *narrow = transposed ? &height : &depth, *lengthy = transposed ? &depth : &height;
    *narrow = smaller(*narrow, TILE_SIDE);
    *lengthy = TILE_VOLUME / (width * *narrow);
    for (size_t i = 0; i < product.rows; i += height) {
        for (size_t k = 0; k < b.rows; k += depth) {
            size_t rows = smaller(height, product.rows - i), inner = smaller(depth, b.rows - k);
            const double *left = transposed ? matrix_row(a, k) + i : matrix_row(a, i) + k;
            enter();
            for (size_t j = 0; j < product.columns; j += width)
                cblas_dgemm(CblasRowMajor, transposed ? CblasTrans : CblasNoTrans, CblasNoTrans,
                            (blasint)rows, (blasint)smaller(width, product.columns - j),
                            (blasint)inner, 1, left, (blasint)a.columns, matrix_row(b, k) + j,
                            (blasint)b.columns, k > 0, matrix_row(product, i) + j,
                            (blasint)product.columns);
            leave();
            CI_TRY(ci_work(call, rows * inner * (product.columns + 8) / 20));
        }
    }
    return CI_OK;
}

ci_status matrix_multiply(ci_call *call, matrix a, matrix b, matrix product) {
    return multiply(call, a, false, b, product);
}

ci_status matrix_cross(ci_call *call, matrix a, matrix b, matrix product) {
    return multiply(call, a, true, b, product);
}

/* With S = U' U, W is the inverse of U, so its row i solves U' w = e_i. */
ci_status matrix_whitener(ci_call *call, matrix square) {
    size_t size = square.rows;
    double *packed = ci_scratch_unset(call, size * (size + 1) / 2, sizeof *packed);
    if (!packed)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < size; i++)
        memcpy(packed + i * (i + 1) / 2, matrix_row(square, i), (i + 1) * sizeof *packed);
    memset(square.values, 0, size * size * sizeof(double));
    enter();
    lapack_int failed = LAPACKE_dpptrf_work(LAPACK_COL_MAJOR, 'U', (lapack_int)size, packed);
    for (size_t i = 0; i < size && !failed; i++) {
        matrix_row(square, i)[i] = 1;
        cblas_dtpsv(CblasColMajor, CblasUpper, CblasTrans, CblasNonUnit, (blasint)size, packed,
                    matrix_row(square, i), 1);
    }
    leave();
    ci_release(call, packed);
    return failed ? ci_fail(call, CI_ERROR_FIT, "a covariance is singular: lower `whiten`")
                  : ci_work(call, size * size * size / 4);
}
