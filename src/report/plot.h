/* Charts in SVG. Places are percentages, so a chart stretches while its text and dots do not. */
#ifndef CIMBAL_REPORT_PLOT_H
#define CIMBAL_REPORT_PLOT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct axis {
    const char *title;
    double low, high;
    bool whole;       /* ticks only at whole numbers */
    bool square_root; /* from 0 to 1, with the small values spread out */
} axis;

typedef struct plot {
    FILE *out;
    axis x, y;
} plot;

/* An axis that holds both values, widened to round numbers. */
axis axis_around(const char *title, double low, double high);

/* Where a value lies, from 0 to 100. One that is out of range sits at the nearer end. */
double axis_percent(const axis *scale, double value);

/* Grid lines and their labels, for an SVG element that is open. */
void write_x_ticks(FILE *out, const axis *scale, bool labelled);

void plot_begin(const plot *chart);
void plot_end(const plot *chart);

/* `style` is a list of classes of style.css. `tip`, unless NULL, shows under the pointer. */
void plot_dot(const plot *chart, double x, double y, const char *style, const char *tip);
void plot_segment(const plot *chart, double x1, double y1, double x2, double y2, const char *style);

void plot_line_begin(const plot *chart, const char *style);
void plot_line_to(const plot *chart, double x, double y);
void plot_line_end(const plot *chart);

#endif
