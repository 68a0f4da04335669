#include "numeric/panels.h"

#include "numeric/transpose.h"

#include <string.h>

static void fill_panel(float *panel, const float *x, row_list listed, size_t columns) {
    if (listed.count < PANEL_ROWS)
        memset(panel, 0, columns * PANEL_ROWS * sizeof *panel);
    transpose_rows(x, columns, listed, columns, panel, PANEL_ROWS);
    float lengths[PANEL_ROWS] = {0};
    for (size_t j = 0; j < columns; j++, panel += PANEL_ROWS)
        for (size_t i = 0; i < PANEL_ROWS; i++)
            lengths[i] += panel[i] * panel[i];
    memcpy(panel, lengths, sizeof lengths);
}

void panels_fill(const panels *into, const float *x, const uint32_t *index) {
    for (size_t first = 0; first < into->count; first += PANEL_ROWS) {
        row_list listed = {index ? index + first : NULL, smaller(PANEL_ROWS, into->count - first)};
        fill_panel(panel_at(into, first), index ? x : x + first * into->columns, listed,
                   into->columns);
    }
}
