/* Pulls in a column's long tail, such as amounts and counts have, so that a few rows do not decide
 * distances and margins. A skewed column becomes
 *
 *     asinh((x - origin) / width),
 *
 * standardised: Johnson's S_U transform (Biometrika, 1949), which is linear near the origin and
 * logarithmic far from it. The origin is the end of the short tail, and the width is the one that
 * leaves the least skewness. A column with two long tails is pulled in about its median.
 */
#include "base/order.h"
#include "base/sizes.h"

#include <math.h>

enum { SAMPLE = 512 };

typedef struct curve {
    float origin, inverse_width; /* an inverse width of 0 leaves the column alone */
    float mean, scale;
} curve;

typedef struct unskew {
    curve *curves;
} unskew;

static float bend(const curve *by, float x) {
    float scaled = (x - by->origin) * by->inverse_width, size = fabsf(scaled);
    float bent = size < 1e-3F  ? size
                 : size < 1e9F ? logf(size + sqrtf(size * size + 1))
                               : logf(2 * fminf(size, 1e38F));
    return by->inverse_width == 0 ? x : copysignf(bent, scaled);
}

typedef struct shape {
    double mean, deviation, skewness, kurtosis;
} shape;

static shape shape_under(const curve *by, const double *values, size_t count) {
    float bent[SAMPLE];
    double mean = 0, second = 0, third = 0, fourth = 0, n = (double)count;
    for (size_t i = 0; i < count; i++)
        mean += (bent[i] = bend(by, (float)values[i])) / n;
    for (size_t i = 0; i < count; i++) {
        double off = bent[i] - mean;
        second += off * off / n;
        third += off * off * off / n;
        fourth += off * off * off * off / n;
    }
    if (!(second > 1e-60))
        return (shape){mean, 0, 0, 0};
    return (shape){mean, sqrt(second), third / pow(second, 1.5), fourth / (second * second)};
}

static curve fit_curve(double *values, size_t count) {
    curve best = {0, 0, 0, 1};
    shape now = shape_under(&best, values, count);
    bool one_tail = fabs(now.skewness) > 1;
    if (!one_tail && now.kurtosis < 8)
        return best;
    size_t end = now.skewness > 0 ? count / 100 : count - 1 - count / 100;
    double origin = select_rank(values, count, one_tail ? end : count / 2);
    /* A width below the usual distance from the origin would only magnify rounding and zeros. */
    double distances[SAMPLE];
    size_t away = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i] != origin)
            distances[away++] = fabs(values[i] - origin);
    double width = fmax(select_rank(distances, away, away / 2), 1e-30) * 4;
    for (int tries = 0; tries < (one_tail ? 5 : 2); tries++, width /= 2.5) {
        curve next = {(float)origin, (float)(1 / width), 0, 1};
        shape after = shape_under(&next, values, count);
        if (after.deviation == 0 || (one_tail && fabs(after.skewness) > 0.97 * fabs(now.skewness)))
            continue;
        best = (curve){next.origin, next.inverse_width, (float)after.mean,
                       (float)(1 / after.deviation)};
        now = after;
    }
    return best;
}

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    unskew *model = state;
    if (!(model->curves = ci_keep(call, rows->columns, sizeof *model->curves)))
        return CI_ERROR_MEMORY;
    size_t count = smaller(rows->count, SAMPLE);
    for (size_t j = 0; j < rows->columns; j++) {
        double values[SAMPLE];
        for (size_t i = 0; i < count; i++)
            values[i] = rows->x[i * rows->count / count * rows->columns + j];
        model->curves[j] = rows->categories[j] ? (curve){0, 0, 0, 1} : fit_curve(values, count);
        CI_TRY(ci_work(call, 60 * count));
    }
    return CI_OK;
}

static ci_status transform(ci_call *call, const void *state, const float *x, size_t count,
                           float *out) {
    const curve *curves = ((const unskew *)state)->curves;
    for (size_t i = 0; i < count; i++)
        for (const curve *by = curves; by < curves + call->columns; by++, x++)
            *out++ = by->inverse_width == 0 ? *x : (bend(by, *x) - by->mean) * by->scale;
    return ci_work(call, 5 * count * call->columns);
}

static ci_status store(ci_call *call, void *state) {
    unskew *model = state;
    return ci_store_array(call, &model->curves, call->columns * sizeof(curve) / sizeof(float),
                          sizeof(float));
}

const ci_component unskew_component = {
    CI_COMPONENT_HEAD,
    .role = CI_TRANSFORM,
    .name = "unskew",
    .summary = "Pulls in the long tails of skewed columns",
    .source = "Johnson, Biometrika 1949",
    .traits = CI_DETERMINISTIC,
    .state_size = sizeof(unskew),
    .fit = fit,
    .transform = transform,
    .store = store,
};
