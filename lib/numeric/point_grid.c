#include "numeric/point_grid.h"

#include <math.h>
#include <string.h>

enum {
    RADIUS = 15000,       /* twice this fits 16 bits, and the square of that fits 31 */
    MAX_COLUMNS = 1 << 16 /* rounding errors then lengthen a point by under 200 */
};

typedef int16_t half_word __attribute__((may_alias));

static float length_of(const float *centre, size_t columns, const float *point) {
    enum { SUMS = 8 };
    float sums[SUMS] = {0}, total = 0;
    size_t j = 0;
    for (; j + SUMS <= columns; j += SUMS)
#pragma GCC unroll 1
        for (size_t i = 0; i < SUMS; i++)
            sums[i] += (point[j + i] - centre[j + i]) * (point[j + i] - centre[j + i]);
    for (; j < columns; j++)
        total += (point[j] - centre[j]) * (point[j] - centre[j]);
    for (size_t i = 0; i < SUMS; i++)
        total += sums[i];
    return sqrtf(total);
}

/* Returns false, with the words at zero, for a point so far out that its length overflows. */
static bool round_point(const point_grid *grid, size_t columns, const float *point, int16_t factor,
                        int32_t *words) {
    const float *centre = grid->centre;
    float length = length_of(centre, columns, point);
    memset(words, 0, grid->words * sizeof *words);
    if (!isfinite(length))
        return false;
    float scale = length * grid->scale > RADIUS ? RADIUS / length : grid->scale;
    half_word *restrict cells = (half_word *)words;
    int32_t squares = 0;
    for (size_t j = 0; j < columns; j++) {
        /* The offset makes the cast round to nearest. */
        int16_t cell = (int16_t)((int32_t)((point[j] - centre[j]) * scale + 16384.5F) - 16384);
        cells[j] = (int16_t)(cell * factor);
        squares += cell * cell;
    }
    words[grid->words - 1] = squares;
    return true;
}

static const float *point_at(const point_index *index, size_t slot) {
    return index->x + index->levels->first[slot] * index->columns;
}

/* Centres the grid on a sample of the points, and returns their mean distance from there. */
static float centre_grid(const point_index *index, float *restrict centre) {
    enum { SAMPLE = 128 };
    size_t taken = smaller(index->levels->count, SAMPLE), step = index->levels->count / taken;
    for (size_t i = 0; i < taken; i++) {
        const float *point = point_at(index, i * step);
        for (size_t j = 0; j < index->columns; j++)
            centre[j] += point[j] * (1.0F / (float)taken);
    }
    float total = 0;
    for (size_t i = 0; i < taken; i++)
        total += length_of(centre, index->columns, point_at(index, i * step));
    return total / (float)taken;
}

ci_status point_grid_add(ci_call *call, point_index *index, ci_memory memory) {
    size_t columns = index->columns, words = divide_up(columns, 2) + 1;
    size_t slots = round_up(index->levels->count, SPAN), head = round_up(sizeof(point_grid), 64);
    point_grid *grid = call->host->allocate(call, 1, head + 4 * (slots * words + columns), memory);
    int32_t *rounded = ci_scratch_unset(call, words, sizeof *rounded);
    if (!grid || !rounded)
        return CI_ERROR_MEMORY;
    grid->words = words;
    grid->cells = (void *)((char *)grid + head);
    grid->centre = (void *)(grid->cells + slots * words);
    float extent = 4 * centre_grid(index, grid->centre);
    if (!(extent > 1e-10F && isfinite(extent)) || columns > MAX_COLUMNS)
        return CI_OK;
    grid->scale = RADIUS / extent;
    for (size_t slot = 0; slot < index->levels->count; slot++) {
        if (!round_point(grid, columns, point_at(index, slot), 1, rounded))
            return CI_OK;
        int32_t *cells = grid->cells + slot_offset(slot, words);
        for (size_t i = 0; i < words; i++)
            cells[i * BLOCK] = rounded[i];
    }
    index->grid = grid;
    return CI_OK;
}

/* A query whose length overflows is at an infinite distance, which no bound can settle. */
void point_grid_query(const point_index *index, const float *query, void *words) {
    (void)round_point(index->grid, index->columns, query, -2, words);
}

double point_grid_bound(const point_index *index, int32_t on_grid) {
    /* Beyond the rounding to integers, allow for that of floats: in each point's place on the grid,
     * and in the sum that the bound is compared with. */
    double columns = (double)index->columns, float_error = (columns + 4) * 0x1p-23;
    double slack = 1.02 * sqrt(columns) + RADIUS * float_error;
    double distance = (sqrt(on_grid) - slack) / index->grid->scale;
    return distance > 1e-15 ? distance * distance * (1 - float_error) : 0;
}
