#include "numeric/point_grid.h"

#include <math.h>

enum {
    RADIUS = 15000,        /* twice this fits 16 bits, and the square of that fits 31 */
    FAR_AWAY = 0x60000000, /* the squared length of an unused slot */
    MAX_COLUMNS = 1 << 20  /* rounding then lengthens a point by at most 512 */
};

static double squared_length(const float *centre, size_t columns, const float *point) {
    double sum = 0;
    for (size_t j = 0; j < columns; j++) {
        double gap = (double)point[j] - centre[j];
        sum += gap * gap;
    }
    return sum;
}

static void round_point(const point_grid *grid, size_t columns, const float *point, int factor,
                        int32_t *words, size_t stride) {
    double length = sqrt(squared_length(grid->centre, columns, point));
    double scale = length * grid->scale > RADIUS ? RADIUS / length : grid->scale;
    int32_t squares = 0;
    uint32_t pair = 0;
    for (size_t j = 0; j < columns; j++) {
        double exact = isfinite(length) ? ((double)point[j] - grid->centre[j]) * scale : 0;
        int32_t cell = (int32_t)(exact + (RADIUS + 1.5)) - (RADIUS + 1);
        uint32_t half = (uint16_t)(cell * factor);
        pair = j % 2 ? pair | half << 16 : half;
        words[j / 2 * stride] = (int32_t)pair;
        squares += cell * cell;
    }
    words[(grid->words - 1) * stride] = squares;
}

/* Centres the grid on a sample of the points, and returns their mean distance from there. */
static double centre_grid(const point_index *index, float *point, float *centre) {
    enum { SAMPLE = 256 };
    const index_level *points = index->levels;
    size_t taken = smaller(points->count, SAMPLE), step = points->count / taken;
    for (size_t i = 0; i < taken; i++) {
        slot_read(points->low, i * step, index->columns, point);
        for (size_t j = 0; j < index->columns; j++)
            centre[j] += point[j] / (float)taken;
    }
    double total = 0;
    for (size_t i = 0; i < taken; i++) {
        slot_read(points->low, i * step, index->columns, point);
        total += sqrt(squared_length(centre, index->columns, point));
    }
    return total / (double)taken;
}

ci_status point_grid_add(ci_call *call, point_index *index, ci_memory memory) {
    const index_level *points = index->levels;
    size_t columns = index->columns, words = divide_up(columns, 2) + 1;
    size_t slots = round_up(points->count, GRID_SPAN), head = round_up(sizeof(point_grid), 64);
    point_grid *grid = call->host->allocate(call, 1, head + 4 * (slots * words + columns), memory);
    float *point = ci_scratch_unset(call, columns, sizeof *point);
    if (!grid || !point)
        return CI_ERROR_MEMORY;
    grid->words = words;
    grid->cells = (void *)((char *)grid + head);
    grid->centre = (void *)(grid->cells + slots * words);
    double extent = 4 * centre_grid(index, point, grid->centre);
    if (!(extent > 0 && isfinite(extent)) || columns > MAX_COLUMNS)
        return CI_OK;
    grid->scale = RADIUS / extent;
    for (size_t slot = 0; slot < points->count; slot++) {
        slot_read(points->low, slot, columns, point);
        round_point(grid, columns, point, 1, grid->cells + slot_offset(slot, words), BLOCK);
    }
    for (size_t slot = points->count; slot < slots; slot++)
        grid->cells[slot_offset(slot, words) + (words - 1) * BLOCK] = FAR_AWAY;
    index->grid = grid;
    return CI_OK;
}

void point_grid_query(const point_index *index, const float *query, int32_t *words) {
    round_point(index->grid, index->columns, query, -2, words, 1);
}

double point_grid_bound(const point_index *index, int32_t on_grid) {
    double columns = (double)index->columns;
    double distance = (sqrt(on_grid) - sqrt(columns) - 1) / index->grid->scale;
    /* The sums of floats that it is compared with are rounded, and may underflow. */
    return distance > 1e-15 ? distance * distance * (1 - (columns + 4) * 0x1p-23) : 0;
}
