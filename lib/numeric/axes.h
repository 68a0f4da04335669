/* Points of a conditional search space. */
#ifndef CIMBAL_NUMERIC_AXES_H
#define CIMBAL_NUMERIC_AXES_H

#include <cimbal/plugin.h>

/* Given the point's values on the earlier axes. */
bool axis_is_active(const ci_axis *axis, const double *point);

static inline bool axis_is_whole(const ci_axis *axis) { return axis->kind >= CI_AXIS_INTEGER; }

/* Maps [0, 1] to the axis, on its own scale and with equal room for each whole number, and back. */
double axis_value(const ci_axis *axis, double position);
double axis_position(const ci_axis *axis, double value);

/* The points that have up to `levels` evenly spaced values on each number axis. */
typedef struct lattice {
    const ci_axis *const *axes;
    size_t axis_count;
    double levels;
    bool defaults; /* whether optional axes are left at NaN */
    double *sizes; /* the caller's room for one value per axis */
} lattice;

/* How many points there are, which may be infinite. Call it before lattice_point. */
double lattice_measure(const lattice *grid);
void lattice_point(const lattice *grid, double index, double *point);

#endif
