/* There are two routes to the same leaves.
 *   walk   several paths at once from the root, with no branch that depends on one of them.
 *   sweep  all rows past all splits, in vector lanes. Best on small trees. */
#include "numeric/trees/leaves.h"

#include "base/sizes.h"
#include "numeric/transpose.h"
#include "numeric/trees/sweep.h"

#include <string.h>

enum {
    WALKERS = 8,            /* paths followed at once, so that their loads overlap */
    BLOCK_VALUES = 1 << 15, /* of the rows that stay in the cache while every tree sees them */
    MAX_BLOCK_ROWS = 2048,
    MAX_SWEPT_NODES = 1024,
    STACK_COLUMNS = 256,
    WORK_PER_PATH = 8
};

/* Walker w finds its key for column j at keys[j * spacing + w * apart]. */
static inline void descend(const tree_node *at[WALKERS], const uint32_t *keys, size_t spacing,
                           size_t apart) {
    for (uint32_t splits = 1; splits;) {
        splits = 0;
#pragma GCC unroll 8
        for (size_t w = 0; w < WALKERS; w++) {
            const tree_node *node = at[w];
            int32_t key = (int32_t)keys[node->column * spacing + w * apart];
            at[w] = node + ((size_t)node->skip + (key > node->key));
            splits |= at[w]->skip;
        }
    }
}

/* Some rows at a time, as keys. A column is fetched when a tree first needs it. */
typedef struct row_block {
    const sweep_kernels *kernels;
    const float *x;
    size_t capacity, count, columns;
    double *totals;
    swept_split *splits;
    uint32_t *outcomes, *tiles;
    bool *fetched; /* per column */
} row_block;

static ci_status block_new(ci_call *call, size_t rows, size_t columns, row_block *block) {
    size_t fitting = smaller(divide_up(BLOCK_VALUES, columns), MAX_BLOCK_ROWS);
    size_t capacity = round_up(smaller(rows, fitting), TILE_ROWS);
    size_t bytes = capacity * sizeof(double) + MAX_SWEPT_NODES / 2 * sizeof(swept_split) +
                   capacity * (1 + columns) * sizeof(uint32_t) + columns * sizeof(bool);
    *block = (row_block){SIMD_PICK(tree_sweeps), .capacity = capacity, .columns = columns,
                         .totals = ci_scratch_unset(call, 1, bytes)};
    if (!block->totals)
        return CI_ERROR_MEMORY;
    block->splits = (void *)(block->totals + capacity);
    block->outcomes = (void *)(block->splits + MAX_SWEPT_NODES / 2);
    block->tiles = block->outcomes + capacity;
    block->fetched = (void *)(block->tiles + capacity * columns);
    memset(block->totals, 0, capacity * sizeof *block->totals);
    return CI_OK;
}

static void block_move(row_block *block, const float *x, size_t first, size_t rows) {
    block->count = smaller(block->capacity, rows - first);
    block->x = x + first * block->columns;
    memset(block->fetched, 0, block->columns * sizeof(bool));
}

/* Where the first column of a row lies. */
static inline uint32_t *keys_at(const row_block *block, size_t row) {
    return block->tiles + (row - row % TILE_ROWS) * block->columns + row % TILE_ROWS;
}

/* Past the last row, a column repeats it. */
static void turn_into_keys(uint32_t *column, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, column + i, sizeof value);
        column[i] = key_of(value);
    }
    for (size_t i = count; i % SLACK; i++)
        column[i] = column[count - 1];
}

static void fetch_columns(const row_block *block, size_t first, size_t end) {
    for (size_t row = 0; row < block->count; row += TILE_ROWS) {
        row_list rows = {NULL, smaller(TILE_ROWS, block->count - row)};
        uint32_t *tile = keys_at(block, row);
        transpose_rows(block->x + row * block->columns + first, block->columns, rows, end - first,
                       (void *)(tile + first * TILE_ROWS), TILE_ROWS);
        for (size_t j = first; j < end; j++)
            turn_into_keys(tile + j * TILE_ROWS, rows.count);
    }
    memset(block->fetched + first, true, end - first);
}

static inline void need_column(const row_block *block, size_t column) {
    size_t first = column - column % TRANSPOSED_TOGETHER;
    if (!block->fetched[column])
        fetch_columns(block, first, smaller(first + TRANSPOSED_TOGETHER, block->columns));
}

static void walk_block(const tree *one, const row_block *block) {
    if (memchr(block->fetched, false, block->columns))
        fetch_columns(block, 0, block->columns);
    for (size_t i = 0; i < block->count; i += WALKERS) {
        const tree_node *at[WALKERS];
        for (size_t w = 0; w < WALKERS; w++)
            at[w] = one->nodes;
        descend(at, keys_at(block, i), TILE_ROWS, 1);
        for (size_t w = 0; w < WALKERS; w++)
            block->outcomes[i + w] = at[w]->outcome;
    }
}

static inline uint32_t place_of(const tree *one, size_t node) {
    uint32_t split = -(uint32_t)(one->nodes[node].skip != 0);
    return (split & (ROOT_MARK + (uint32_t)node)) | (~split & one->nodes[node].outcome);
}

/* Returns false, having done nothing, where a walk would take fewer cycles by a rough count. */
static bool sweep_block(const tree *one, const row_block *block) {
    size_t splits = one->node_count / 2, levels = 64 - (size_t)__builtin_clzll(splits | 1);
    size_t vectors = round_up(block->count, SLACK) / block->kernels->lanes;
    if (!one->nodes->skip || one->node_count > MAX_SWEPT_NODES ||
        splits * (12 + vectors * 3 / 2) > block->count * (4 + 5 * levels))
        return false;
    uint16_t listed[MAX_SWEPT_NODES];
    size_t count = 0;
    for (size_t n = 0; n < one->node_count; n++) {
        listed[count] = (uint16_t)n;
        count += one->nodes[n].skip != 0;
    }
    if (count > splits) /* in a saved tree, splits may share children */
        return false;
    for (size_t i = 0; i < count; i++) {
        const tree_node *node = &one->nodes[listed[i]];
        size_t left = (size_t)listed[i] + node->skip;
        need_column(block, node->column);
        block->splits[i] =
            (swept_split){node->column, (uint32_t)node->key, (uint32_t)ROOT_MARK + listed[i],
                          place_of(one, left), place_of(one, left + 1)};
    }
    for (size_t row = 0; row < block->count; row += TILE_ROWS)
        block->kernels->sweep(block->splits, count, keys_at(block, row),
                              smaller(TILE_ROWS, block->count - row), block->outcomes + row);
    return true;
}

static void set_outcomes(const tree *one, const row_block *block) {
    if (!sweep_block(one, block))
        walk_block(one, block);
}

ci_status find_outcomes(ci_call *call, const tree *one, const ci_rows *rows, uint32_t *outcomes) {
    row_block block;
    CI_TRY(block_new(call, rows->count, rows->columns, &block));
    for (size_t first = 0; first < rows->count; first += block.count) {
        block_move(&block, rows->x, first, rows->count);
        set_outcomes(one, &block);
        memcpy(outcomes + first, block.outcomes, block.count * sizeof *outcomes);
    }
    ci_release(call, block.totals);
    return ci_work(call, rows->count * (WORK_PER_PATH + rows->columns / 4));
}

static inline void add_shares(const tree *one, size_t outcome, size_t width, double *sums) {
    if (outcome < width)
        sums[outcome] += 1;
    else
        for (size_t c = 0; c < width; c++)
            sums[c] += one->mixtures[(outcome - width) * width + c];
}

static void add_block_shares(const tree_list *list, size_t width, const row_block *block,
                             double *sums, size_t stride) {
    for (const tree *one = list->trees; one < list->trees + list->count; one++) {
        set_outcomes(one, block);
        for (size_t i = 0; i < block->count; i++)
            add_shares(one, block->outcomes[i], width, sums + i * stride);
    }
}

static void add_block_values(const tree_list *list, const row_block *block, double *sums,
                             size_t stride) {
    for (size_t i = 0; i < block->count; i++)
        block->totals[i] = sums[i * stride];
    for (const tree *one = list->trees; one < list->trees + list->count; one++) {
        set_outcomes(one, block);
        block->kernels->add_values(block->outcomes, block->count, block->totals);
    }
    for (size_t i = 0; i < block->count; i++)
        sums[i * stride] = block->totals[i];
}

/* A row with too few others to walk beside goes through several trees at once. */
static void add_for_one_row(const tree_list *list, size_t width, const uint32_t *keys,
                            double *sums) {
    double total = *sums;
    for (size_t first = 0; first < list->count; first += WALKERS) {
        const tree_node *at[WALKERS];
        for (size_t w = 0; w < WALKERS; w++)
            at[w] = list->trees[smaller(first + w, list->count - 1)].nodes;
        descend(at, keys, 1, 0);
#pragma GCC unroll 8
        for (size_t w = 0; w < WALKERS; w++) {
            if (first + w >= list->count)
                break;
            if (width == 1)
                total += at[w]->value;
            else
                add_shares(&list->trees[first + w], at[w]->outcome, width, sums);
        }
    }
    if (width == 1)
        *sums = total;
}

static ci_status add_for_few_rows(ci_call *call, const tree_list *list, size_t width,
                                  const float *x, size_t rows, double *sums, size_t stride) {
    size_t columns = call->columns;
    uint32_t small[STACK_COLUMNS];
    uint32_t *keys =
        columns <= STACK_COLUMNS ? small : ci_scratch_unset(call, columns, sizeof *keys);
    if (!keys)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < rows; i++, x += columns) {
        for (size_t j = 0; j < columns; j++)
            keys[j] = key_of(x[j]);
        add_for_one_row(list, width, keys, sums + i * stride);
    }
    return ci_work(call, WORK_PER_PATH * rows * list->count);
}

ci_status add_leaves(ci_call *call, const tree_list *list, size_t width, const float *x,
                     size_t rows, double *sums, size_t stride) {
    if (rows < WALKERS)
        return add_for_few_rows(call, list, width, x, rows, sums, stride);
    row_block block;
    CI_TRY(block_new(call, rows, call->columns, &block));
    for (size_t first = 0; first < rows; first += block.count) {
        block_move(&block, x, first, rows);
        if (width == 1)
            add_block_values(list, &block, sums + first * stride, stride);
        else
            add_block_shares(list, width, &block, sums + first * stride, stride);
        CI_TRY(ci_work(call, WORK_PER_PATH * block.count * list->count));
    }
    ci_release(call, block.totals);
    return CI_OK;
}
