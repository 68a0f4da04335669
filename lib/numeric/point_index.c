#include "numeric/point_index.h"

#include "numeric/select.h"

typedef struct builder {
    ci_call *call;
    const float *x;
    size_t columns;
    row_list listed;
    float *sums; /* two per column */
} builder;

/* A key's low half is a place in the list. */
static const float *point_of(const builder *build, uint64_t key) {
    return build->x + listed_row(build->listed, (uint32_t)key) * build->columns;
}

/* The column in which a sample of the rows varies most. */
static size_t widest_column(const builder *build, const uint64_t *keys, size_t count) {
    enum { SAMPLE = 32 };
    size_t columns = build->columns, taken = smaller(count, SAMPLE), step = count / taken;
    float *restrict sum = build->sums, *restrict squares = sum + columns;
    const float *origin = point_of(build, keys[count - 1]);
    memset(sum, 0, 2 * columns * sizeof *sum);
    for (size_t i = 0; i < taken; i++) {
        const float *row = point_of(build, keys[i * step]);
        for (size_t j = 0; j < columns; j++) {
            float gap = row[j] - origin[j];
            sum[j] += gap;
            squares[j] += gap * gap;
        }
    }
    size_t widest = 0;
    float most = 0;
    for (size_t j = 0; j < columns; j++) {
        float spread = squares[j] * (float)taken - sum[j] * sum[j];
        widest = spread > most ? j : widest;
        most = spread > most ? spread : most;
    }
    return widest;
}

/* Halves the rows again and again, cutting only where the boxes of the tree will end. */
static ci_status order_rows(const builder *build, uint64_t *keys, size_t count) {
    if (count <= BLOCK)
        return CI_OK;
    size_t column = widest_column(build, keys, count), box = BLOCK;
    for (size_t i = 0; i < count; i++)
        keys[i] = order_key(point_of(build, keys[i])[column], (uint32_t)keys[i]);
    while (box * BLOCK < count)
        box *= BLOCK;
    size_t half = divide_up(count, box) / 2 * box;
    select_smallest(keys, count, half);
    if (box > BLOCK)
        CI_TRY(ci_work(build->call, count * 10));
    CI_TRY(order_rows(build, keys, half));
    return order_rows(build, keys + half, count - half);
}

ci_status point_order(ci_call *call, const float *x, size_t columns, row_list listed,
                      uint32_t *places) {
    builder build = {call, x, columns, listed, ci_scratch_unset(call, 2 * columns, sizeof(float))};
    uint64_t *keys = ci_scratch_unset(call, listed.count, sizeof *keys);
    if (!build.sums || !keys)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < listed.count; i++)
        keys[i] = i;
    CI_TRY(order_rows(&build, keys, listed.count));
    for (size_t i = 0; i < listed.count; i++)
        places[i] = (uint32_t)keys[i];
    ci_release(call, keys);
    ci_release(call, build.sums);
    return CI_OK;
}

static inline float lesser(float a, float b) { return a < b ? a : b; }

/* The least of a block's column, once it is multiplied by `sign`. */
static inline float least_of(const float *values, float sign) {
    float quarter[BLOCK / 4];
#pragma GCC unroll 1
    for (size_t i = 0; i < BLOCK / 4; i++)
        quarter[i] = lesser(lesser(sign * values[i], sign * values[i + 4]),
                            lesser(sign * values[i + 8], sign * values[i + 12]));
    return lesser(lesser(quarter[0], quarter[1]), lesser(quarter[2], quarter[3]));
}

static void bound_block(const index_level *below, size_t block, size_t columns,
                        index_level *above) {
    size_t used = smaller(BLOCK, below->count - block * BLOCK), box = slot_offset(block, columns);
    for (size_t j = 0; j < columns; j++) {
        size_t start = (block * columns + j) * BLOCK;
        for (size_t unused = start + used; unused < start + BLOCK; unused++) {
            below->low[unused] = below->low[start];
            below->high[unused] = below->high[start];
        }
        above->low[box + j * BLOCK] = least_of(below->low + start, 1);
        above->high[box + j * BLOCK] = -least_of(below->high + start, -1);
    }
    uint32_t first = UINT32_MAX;
    for (size_t i = block * BLOCK; i < block * BLOCK + used; i++)
        first = below->first[i] < first ? below->first[i] : first;
    above->first[block] = first;
}

/* One allocation holds a level, with `corners` arrays of blocks. */
static ci_status allocate_level(ci_call *call, size_t count, size_t columns, size_t corners,
                                ci_memory memory, index_level *level) {
    size_t slots = round_up(count, SPAN);
    float *low = call->host->allocate(call, slots, (corners * columns + 1) * sizeof *low, memory);
    if (!low)
        return CI_ERROR_MEMORY;
    float *high = low + (corners - 1) * slots * columns;
    *level = (index_level){count, low, high, (uint32_t *)(void *)(high + slots * columns)};
    return CI_OK;
}

static ci_status add_boxes(ci_call *call, ci_memory memory, point_index *index) {
    for (index->top = 0; index->levels[index->top].count > BLOCK; index->top++) {
        index_level *below = &index->levels[index->top], *above = below + 1;
        size_t blocks = divide_up(below->count, BLOCK);
        CI_TRY(allocate_level(call, blocks, index->columns, 2, memory, above));
        for (size_t block = 0; block < blocks; block++)
            bound_block(below, block, index->columns, above);
    }
    return CI_OK;
}

ci_status point_index_build(ci_call *call, const float *x, size_t columns, row_list among,
                            bool tree, ci_memory memory, point_index *index) {
    *index = (point_index){.x = x, .columns = columns};
    index_level *points = index->levels;
    CI_TRY(allocate_level(call, among.count, columns, 1, memory, points));
    if (tree)
        CI_TRY(point_order(call, x, columns, among, points->first));
    for (size_t slot = 0; slot < among.count; slot++)
        points->first[slot] = listed_row(among, tree ? points->first[slot] : slot);
    for (size_t slot = 0; slot < among.count; slot += BLOCK)
        transpose_rows(x, columns,
                       (row_list){points->first + slot, smaller(BLOCK, among.count - slot)},
                       columns, points->low + slot * columns, BLOCK);
    CI_TRY(ci_work(call, among.count * (columns + 2)));
    return tree ? add_boxes(call, memory, index) : CI_OK;
}

void point_index_release(ci_call *call, point_index *index) {
    for (size_t level = 0; level <= index->top; level++)
        ci_release(call, index->levels[level].low);
    ci_release(call, index->grid);
}
