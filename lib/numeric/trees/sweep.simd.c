#include "numeric/trees/sweep.h"

#include "numeric/trees/lanes.h"

enum { VECTORS = 8 }; /* of rows: enough that no split waits for the one before */

static inline __attribute__((always_inline)) void sweep_some(const swept_split *splits,
                                                             size_t count, const uint32_t *tile,
                                                             size_t vectors, uint32_t *places) {
    words at[VECTORS];
    for (size_t v = 0; v < vectors; v++)
        at[v] = splat_word(ROOT_MARK);
    for (const swept_split *split = splits; split < splits + count; split++) {
        const uint32_t *keys = tile + (size_t)split->column * TILE_ROWS;
        words left = splat_word(split->left), right = splat_word(split->right);
#pragma GCC unroll 8
        for (size_t v = 0; v < vectors; v++) {
            lane_set above = lanes_below(splat_word(split->key), load_words(keys + v * LANES));
            lane_set here = lanes_same(at[v], splat_word(split->mark));
            at[v] = pick_words(here, pick_words(above, right, left), at[v]);
        }
    }
    for (size_t v = 0; v < vectors; v++)
        store_words(places + v * LANES, at[v]);
}

static void sweep(const swept_split *splits, size_t count, const uint32_t *tile, size_t rows,
                  uint32_t *places) {
    for (size_t first = 0; first < rows; first += (size_t)VECTORS * LANES) {
        if (rows - first > VECTORS / 2 * (size_t)LANES)
            sweep_some(splits, count, tile + first, VECTORS, places + first);
        else
            sweep_some(splits, count, tile + first, VECTORS / 2, places + first);
    }
}

static void add_values(const uint32_t *places, size_t rows, double *totals) {
    for (size_t i = 0; i < rows; i += DOUBLE_LANES)
        store_doubles(totals + i,
                      load_doubles(totals + i) + load_widened((const void *)(places + i)));
}

const sweep_kernels SIMD_NAME(tree_sweeps) = {LANES, sweep, add_values};
