#include "numeric/calibration.h"

#include "numeric/calibration_sums.h"
#include "numeric/dense.h"

#include <string.h>

/* Small enough to say nothing, while keeping the order of the scores. */
#define FLAT_SLOPE 1e-4

ci_status targets_init(arena *memory, const int *y, const double *weights, size_t rows,
                       size_t classes, size_t repeats, double balance, targets *made) {
    double *all = arena_zeroed(memory, rows + 3 * classes, sizeof *all);
    if (!all)
        return CI_ERROR_MEMORY;
    *made = (targets){rows,          classes,           y,       all + 3 * classes, all,
                      all + classes, all + 2 * classes, INFINITY};
    double *counts = made->doubts, total = 0, doubt_mass = INFINITY;
    for (size_t i = 0; i < rows; i++) {
        made->shares[y[i]] += weights[i];
        counts[y[i]] += weights[i] > 0 ? 1 / (double)repeats : 0;
    }
    for (size_t c = 0; c < classes; c++) {
        made->scales[c] = counts[c] > 0 ? pow(made->shares[c], -balance) : 0;
        /* Among many classes, one of a row or two would otherwise drown the rest in its noise. */
        if (classes > 2)
            made->scales[c] *= pow(counts[c] / (counts[c] + 5), balance);
        total += made->shares[c] *= made->scales[c];
    }
    for (size_t c = 0; c < classes; c++) {
        if (counts[c] == 0)
            continue;
        made->scales[c] /= total;
        made->shares[c] /= total;
        made->rarest = fmin(made->rarest, counts[c]);
        doubt_mass = fmin(doubt_mass, 0.5 * made->shares[c] / (counts[c] + 2));
    }
    /* Each class gives away the same weight, which leaves the classes' shares as they are. */
    for (size_t c = 0; c < classes; c++)
        made->doubts[c] = counts[c] > 0 ? doubt_mass / made->shares[c] : 0;
    for (size_t i = 0; i < rows; i++)
        made->weights[i] = weights[i] * made->scales[y[i]];
    return CI_OK;
}

static void add_row(const targets *aim, size_t row, const float *z, const double *fit,
                    expansion *at) {
    size_t classes = aim->classes, own = (size_t)aim->y[row];
    double *p = at->p, weight = aim->weights[row], top = p[0] = 0, total = 0, mean = 0;
    double elsewhere = aim->doubts[own] / (double)(classes - 1);
    for (size_t k = 1; k < classes; k++) {
        p[k] = fit[0] * z[k - 1] + fit[k];
        top = p[k] > top ? p[k] : top;
        at->softened -= weight * (k == own ? 1 - aim->doubts[own] : elsewhere) * p[k];
    }
    at->loss -= weight * p[own];
    for (size_t k = 0; k < classes; k++)
        total += p[k] = exp(p[k] - top);
    double normaliser = weight * (top + log(total));
    at->softened += normaliser;
    at->loss += normaliser;
    for (size_t k = 1; k < classes; k++)
        mean += (p[k] /= total) * z[k - 1];
    for (size_t k = 1; k < classes; k++) {
        double error = weight * (p[k] - (k == own ? 1 - aim->doubts[own] : elsewhere));
        double mass = weight * p[k], *line = at->hessian + k * classes;
        at->gradient[0] += error * z[k - 1];
        at->gradient[k] += error;
        at->hessian[0] += mass * z[k - 1] * (z[k - 1] - mean);
        line[0] += mass * (z[k - 1] - mean);
        line[k] += mass;
        for (size_t j = 1; j <= k && p[k] > 1e-6; j++)
            line[j] -= mass * p[j];
    }
}

static void expand(const targets *aim, const float *logits, const double *fit, expansion *at) {
    size_t classes = aim->classes;
    if (classes == 2) {
        SIMD_PICK(calibration_code)->expand(aim, logits, fit, at);
        return;
    }
    at->softened = at->loss = 0;
    memset(at->gradient, 0, (classes + classes * classes) * sizeof(double));
    for (size_t i = 0; i < aim->rows; i++)
        if (aim->weights[i] > 0)
            add_row(aim, i, logits + i * (classes - 1), fit, at);
}

/* Returns twice the decrease that the step predicts. */
static double newton_step(expansion *at, size_t size, double *step) {
    for (size_t i = 0; i < size; i++)
        at->hessian[i * size + i] = fmax(at->hessian[i * size + i], 0) * (1 + 1e-9) + 1e-14;
    dense_newton_step(at->hessian, at->gradient, size, 1e-9, step);
    return -dense_dot(step, at->gradient, size);
}

static void descend(const targets *aim, const float *logits, double *fit, double *step,
                    expansion *at) {
    enum { MAX_PASSES = 60 };
    size_t classes = aim->classes;
    fit[0] = FLAT_SLOPE;
    for (size_t k = 1; k < classes; k++)
        fit[k] = log((aim->shares[k] + 1e-12) / (aim->shares[0] + 1e-12));
    expand(aim, logits, fit, at);
    for (size_t pass = 0; pass < MAX_PASSES; pass++) {
        double before = at->softened;
        if (newton_step(at, classes, step) < 1e-5 * before)
            return;
        if (pass == 0 && step[0] <= 0) /* the scores point the wrong way */
            return;
        for (double length = fit[0] + step[0] > FLAT_SLOPE ? 1 : -0.5 * fit[0] / step[0], taken = 0;
             ; length /= 2) {
            for (size_t k = 0; k < classes; k++)
                fit[k] += (length - taken) * step[k];
            taken = length;
            expand(aim, logits, fit, at);
            if (at->softened <= before || ++pass >= MAX_PASSES)
                break;
        }
    }
}

ci_status calibrate(const targets *aim, const float *logits, double *fit, double *loss) {
    size_t classes = aim->classes;
    arena scratch = {0};
    double *room = arena_zeroed(&scratch, classes + 3, classes * sizeof *room);
    if (!room)
        return CI_ERROR_MEMORY;
    expansion at = {
        .p = room + classes, .gradient = room + 2 * classes, .hessian = room + 3 * classes};
    descend(aim, logits, fit, room, &at);
    *loss = at.loss;
    arena_free(&scratch);
    return CI_OK;
}

void calibration_apply(const targets *aim, const float *logits, const double *fit, float *scaled) {
    for (size_t i = 0; i < aim->rows; i++)
        for (size_t k = 1; k < aim->classes; k++)
            *scaled++ = (float)(fit[0] * *logits++ + fit[k]);
}

double loss_of_mean(const targets *aim, const float *sum, const float *extra, size_t count) {
    if (aim->classes == 2)
        return SIMD_PICK(calibration_code)->loss_of_mean(aim, sum, extra, 1 / (double)count);
    size_t others = aim->classes - 1;
    float share = 1 / (float)count;
    double loss = 0;
    for (size_t i = 0; i < aim->rows; i++, sum += others, extra += others) {
        if (aim->weights[i] == 0)
            continue;
        int y = aim->y[i];
        float own = y ? sum[y - 1] + extra[y - 1] : 0, odds = y ? expf(fminf(-share * own, 80)) : 0;
        for (size_t k = 0; k < others; k++)
            if ((int)k + 1 != y)
                odds += expf(fminf(share * (sum[k] + extra[k] - own), 80));
        loss += aim->weights[i] * logf(1 + odds);
    }
    return loss;
}
