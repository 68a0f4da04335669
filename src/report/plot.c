#include "report/plot.h"

#include "report/html.h"

#include <math.h>

enum { MAX_TICKS = 8 };

/* 1, 2 or 5 times a power of ten, that cuts the span into six steps at most. */
static double round_step(double span) {
    double unit = pow(10, floor(log10(span / 6))), needed = span / 6 / unit - 1e-9;
    return unit * (needed <= 1 ? 1 : needed <= 2 ? 2 : needed <= 5 ? 5 : 10);
}

axis axis_around(const char *title, double low, double high) {
    if (!isfinite(low) || !isfinite(high))
        return (axis){.title = title, .low = 0, .high = 1};
    if (high - low < 1e-6 && high < 0.1) /* equal scores still need a range */
        high += 0.1;
    low = fmin(low, high - 0.02 * fmax(fabs(high), 0.1));
    double half_step = round_step(high - low) / 2;
    return (axis){.title = title,
                  .low = floor(low / half_step + 1e-9) * half_step,
                  .high = ceil(high / half_step - 1e-9) * half_step};
}

double axis_percent(const axis *scale, double value) {
    double share = fmin(fmax((value - scale->low) / (scale->high - scale->low), 0), 1);
    return 100 * (scale->square_root ? sqrt(share) : share);
}

/* NaN past the last. */
static double tick_at(const axis *scale, size_t index) {
    static const double spread[MAX_TICKS] = {0, 0.02, 0.1, 0.25, 0.5, 1, NAN, NAN};
    if (index >= MAX_TICKS)
        return NAN;
    if (scale->square_root)
        return spread[index];
    double step = fmax(round_step(scale->high - scale->low), scale->whole);
    double value = (ceil(scale->low / step - 1e-9) + (double)index) * step;
    return value <= scale->high + 1e-9 * step ? value : NAN;
}

void write_x_ticks(FILE *out, const axis *scale, bool labelled) {
    for (size_t i = 0; !isnan(tick_at(scale, i)); i++) {
        double value = tick_at(scale, i), x = axis_percent(scale, value);
        fprintf(out, "<line class='grid' x1='%.2f%%' x2='%.2f%%' y2='100%%'/>", x, x);
        if (labelled)
            fprintf(out, "<text x='%.2f%%' y='100%%' dy='16'>%g</text>", x, value);
    }
}

static double down(const plot *chart, double y) { return 100 - axis_percent(&chart->y, y); }

void plot_begin(const plot *chart) {
    FILE *out = chart->out;
    html(out, "<figure><span class='y-title'>$</span><svg role='img' aria-label='$ against $'>",
         chart->y.title, chart->y.title, chart->x.title);
    write_x_ticks(out, &chart->x, true);
    for (size_t i = 0; !isnan(tick_at(&chart->y, i)); i++) {
        double value = tick_at(&chart->y, i), y = down(chart, value);
        fprintf(out, "<line class='grid' y1='%.2f%%' y2='%.2f%%' x2='100%%'/>", y, y);
        fprintf(out, "<text class='y-tick' x='-8' y='%.2f%%' dy='4'>%g</text>", y, value);
    }
    fputc('\n', out);
}

void plot_end(const plot *chart) {
    html(chart->out, "</svg><span class='x-title'>$</span></figure>\n", chart->x.title);
}

void plot_dot(const plot *chart, double x, double y, const char *style, const char *tip) {
    fprintf(chart->out, "<circle class='%s' cx='%.2f%%' cy='%.2f%%' r='3'>", style,
            axis_percent(&chart->x, x), down(chart, y));
    if (tip)
        html(chart->out, "<title>$</title>", tip);
    fputs("</circle>\n", chart->out);
}

void plot_segment(const plot *chart, double x1, double y1, double x2, double y2,
                  const char *style) {
    fprintf(chart->out, "<line class='%s' x1='%.2f%%' y1='%.2f%%' x2='%.2f%%' y2='%.2f%%'/>\n",
            style, axis_percent(&chart->x, x1), down(chart, y1), axis_percent(&chart->x, x2),
            down(chart, y2));
}

/* A polyline takes no percentages, so it gets a stretched canvas of its own. */
void plot_line_begin(const plot *chart, const char *style) {
    fprintf(chart->out,
            "<svg viewBox='0 0 100 100' preserveAspectRatio='none'><polyline class='%s' points='",
            style);
}

void plot_line_to(const plot *chart, double x, double y) {
    fprintf(chart->out, "%.2f,%.2f ", axis_percent(&chart->x, x), down(chart, y));
}

void plot_line_end(const plot *chart) { fputs("'/></svg>\n", chart->out); }
