#include "numeric/transpose.h"

enum { SIDE = TRANSPOSED_TOGETHER };

typedef float quad __attribute__((vector_size(4 * SIDE), aligned(4), may_alias));

#ifdef __clang__
#define SHUFFLE __builtin_shufflevector
#else
typedef int32_t lane_order __attribute__((vector_size(4 * SIDE)));
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (lane_order){__VA_ARGS__})
#endif

static inline void transpose_square(const float *const rows[SIDE], size_t j, float *out,
                                    size_t spacing) {
    quad a = *(const quad *)(rows[0] + j), b = *(const quad *)(rows[1] + j);
    quad c = *(const quad *)(rows[2] + j), d = *(const quad *)(rows[3] + j);
    quad early_ab = SHUFFLE(a, b, 0, 4, 1, 5);
    quad early_cd = SHUFFLE(c, d, 0, 4, 1, 5);
    quad late_ab = SHUFFLE(a, b, 2, 6, 3, 7);
    quad late_cd = SHUFFLE(c, d, 2, 6, 3, 7);
    out += j * spacing;
    *(quad *)out = SHUFFLE(early_ab, early_cd, 0, 1, 4, 5);
    *(quad *)(out + spacing) = SHUFFLE(early_ab, early_cd, 2, 3, 6, 7);
    *(quad *)(out + 2 * spacing) = SHUFFLE(late_ab, late_cd, 0, 1, 4, 5);
    *(quad *)(out + 3 * spacing) = SHUFFLE(late_ab, late_cd, 2, 3, 6, 7);
}

void transpose_rows(const float *x, size_t stride, row_list listed, size_t columns, float *out,
                    size_t spacing) {
    size_t i = 0;
    for (; columns >= SIDE && i + SIDE <= listed.count; i += SIDE) {
        const float *rows[SIDE];
        for (size_t r = 0; r < SIDE; r++)
            rows[r] = x + listed_row(listed, i + r) * stride;
        for (size_t j = 0; j + SIDE < columns; j += SIDE)
            transpose_square(rows, j, out + i, spacing);
        transpose_square(rows, columns - SIDE, out + i, spacing); /* may overlap the one before */
    }
    for (; i < listed.count; i++)
        for (size_t j = 0; j < columns; j++)
            out[j * spacing + i] = x[listed_row(listed, i) * stride + j];
}
