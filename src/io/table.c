#include "io/table.h"

#include <stdlib.h>
#include <string.h>

void table_add(table *grid, const char *format, ...) {
    if (grid->count == grid->capacity) {
        grid->capacity = 2 * grid->capacity + 16;
        grid->cells = must_have(reallocarray(grid->cells, grid->capacity, sizeof *grid->cells));
    }
    text_stream cell;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(text_begin(&cell), format, arguments);
    va_end(arguments);
    hide_controls(text_end(&cell));
    grid->cells[grid->count++] = cell.text;
}

void table_add_text(table *grid, const char *text) { table_add(grid, "%s", text); }
void table_add_score(table *grid, double score) { table_add_text(grid, score_text(score).text); }

bool table_is_right_aligned(const table *grid, size_t column) {
    if (!grid->alignment)
        return false;
    size_t last = strlen(grid->alignment) - 1;
    return grid->alignment[column < last ? column : last] == 'r';
}

void table_free(table *grid) {
    for (size_t i = 0; i < grid->count; i++)
        free(grid->cells[i]);
    free(grid->cells);
}

void table_print(table *grid, int indent) {
    size_t *widths = new_zeroed(grid->columns, sizeof *widths);
    for (size_t i = 0; i < grid->count; i++) {
        size_t width = text_width(grid->cells[i]);
        if (width > widths[i % grid->columns])
            widths[i % grid->columns] = width;
    }
    int blanks = indent; /* held back, so that no line ends in them */
    for (size_t i = 0; i < grid->count; i++) {
        size_t column = i % grid->columns;
        int slack = (int)(widths[column] - text_width(grid->cells[i]));
        int before = table_is_right_aligned(grid, column) ? slack : 0;
        blanks += before;
        if (*grid->cells[i]) {
            printf("%*s%s", blanks, "", grid->cells[i]);
            blanks = 0;
        }
        blanks += slack - before + 2;
        if (column + 1 == grid->columns) {
            putchar('\n');
            blanks = indent;
        }
    }
    free(widths);
    table_free(grid);
}
