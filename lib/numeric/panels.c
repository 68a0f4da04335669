#include "numeric/panels.h"

#include <string.h>

static void fill_panel(float *panel, const float *const *rows, size_t count, size_t columns) {
    float lengths[PANEL_ROWS] = {0};
    for (size_t j = 0; j < columns; j++, panel += PANEL_ROWS) {
        for (size_t i = 0; i < count; i++)
            panel[i] = rows[i][j];
        for (size_t i = count; i < PANEL_ROWS; i++)
            panel[i] = 0;
    }
    for (const float *column = panel - columns * PANEL_ROWS; column < panel; column += PANEL_ROWS)
        for (size_t i = 0; i < PANEL_ROWS; i++)
            lengths[i] += column[i] * column[i];
    memcpy(panel, lengths, sizeof lengths);
}

void panels_fill(const panels *into, const float *x, const uint32_t *index) {
    for (size_t first = 0; first < into->count; first += PANEL_ROWS) {
        const float *rows[PANEL_ROWS];
        size_t count = smaller(PANEL_ROWS, into->count - first);
        for (size_t i = 0; i < count; i++)
            rows[i] = x + (index ? index[first + i] : first + i) * into->columns;
        fill_panel(panel_at(into, first), rows, count, into->columns);
    }
}
