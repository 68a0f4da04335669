#include "numeric/axes.h"

#include <math.h>

bool axis_is_active(const ci_axis *axis, const double *point) {
    return !axis->when || (!isnan(point[axis->parent]) && axis->when[(size_t)point[axis->parent]]);
}

static bool is_log(const ci_axis *axis) {
    return axis->kind == CI_AXIS_LOG_REAL || axis->kind == CI_AXIS_LOG_INTEGER;
}

static double spread(const ci_axis *axis, double margin, double position) {
    double low = axis->low - margin, high = axis->high + margin;
    double value = is_log(axis) ? low * pow(high / low, position) : low + position * (high - low);
    return fmin(fmax(axis_is_whole(axis) ? floor(value + 0.5) : value, axis->low), axis->high);
}

double axis_value(const ci_axis *axis, double position) {
    return spread(axis, axis_is_whole(axis) ? 0.5 : 0, position);
}

double axis_position(const ci_axis *axis, double value) {
    double margin = axis_is_whole(axis) ? 0.5 : 0, low = axis->low - margin,
           high = axis->high + margin;
    if (low == high)
        return isnan(value) ? value : 0.5;
    return is_log(axis) ? log(value / low) / log(high / low) : (value - low) / (high - low);
}

static double distinct_values(const ci_axis *axis) {
    return axis_is_whole(axis) || axis->low == axis->high ? axis->high - axis->low + 1 : INFINITY;
}

#define ROOT SIZE_MAX

static bool hangs_on(const ci_axis *axis, size_t parent, size_t choice) {
    return axis->when ? axis->parent == parent && axis->when[choice] : parent == ROOT;
}

/* The points of the axes that this choice makes active. */
static double branch_size(const lattice *grid, size_t parent, size_t choice) {
    double size = 1;
    for (size_t a = parent + 1; a < grid->axis_count; a++)
        if (hangs_on(grid->axes[a], parent, choice))
            size *= grid->sizes[a];
    return size;
}

double lattice_measure(const lattice *grid) {
    for (size_t a = grid->axis_count; a-- > 0;) {
        const ci_axis *axis = grid->axes[a];
        grid->sizes[a] =
            axis->kind == CI_AXIS_CHOICE ? 0 : fmin(distinct_values(axis), grid->levels);
        for (size_t c = 0; axis->kind == CI_AXIS_CHOICE && c <= (size_t)axis->high; c++)
            grid->sizes[a] += branch_size(grid, a, c);
        if (grid->defaults && axis->optional)
            grid->sizes[a] = 1;
    }
    return branch_size(grid, ROOT, 0);
}

static void fill_branch(const lattice *grid, size_t parent, size_t choice, double index,
                        double *point) {
    for (size_t a = grid->axis_count; a-- > parent + 1;) {
        const ci_axis *axis = grid->axes[a];
        if (!hangs_on(axis, parent, choice) || (grid->defaults && axis->optional))
            continue;
        double size = grid->sizes[a], digit = fmod(index, size);
        index = floor(index / size);
        if (axis->kind != CI_AXIS_CHOICE) {
            point[a] = size == distinct_values(axis) ? axis->low + digit
                                                     : spread(axis, 0, digit / (size - 1));
            continue;
        }
        size_t chosen = 0;
        for (; digit >= branch_size(grid, a, chosen); chosen++)
            digit -= branch_size(grid, a, chosen);
        point[a] = (double)chosen;
        fill_branch(grid, a, chosen, digit, point);
    }
}

void lattice_point(const lattice *grid, double index, double *point) {
    for (size_t a = 0; a < grid->axis_count; a++)
        point[a] = NAN;
    fill_branch(grid, ROOT, 0, index, point);
}
