#include "ensembles/ratio_weights.h"

#include "numeric/dense.h"

#include <math.h>
#include <string.h>

size_t enumerate_ratios(size_t below, size_t above, double highest, double *ratios) {
    size_t count = 0;
    for (size_t c = 1; c <= below + 1; c++)
        ratios[count++] = (double)c / (double)(below + 1);
    for (size_t c = 1; c <= above && highest > 1; c++)
        ratios[count++] = 1 + (double)c * (highest - 1) / (double)(above + 1);
    return count;
}

void uniform_weights(size_t count, double *weights) {
    for (size_t r = 0; r < count; r++)
        weights[r] = 1 / (double)count;
}

static void normalise(double *weights, size_t count) {
    double sum = 0;
    for (size_t r = 0; r < count; r++)
        sum += weights[r];
    for (size_t r = 0; r < count; r++)
        weights[r] = sum > 0 ? weights[r] / sum : 1 / (double)count;
}

/* The C library's last bit may depend on the CPU. Single precision leaves that bit out. */
static double steady(double value) { return (float)value; }

void gauss_weights(const double *ratios, size_t count, double centre, double width,
                   double *weights) {
    for (size_t r = 0; r < count; r++) {
        double away = (ratios[r] - centre) / width;
        weights[r] = steady(exp(-away * away / 2));
    }
    normalise(weights, count);
}

static bool is_right(const double *scores, size_t classes, int truth) {
    size_t decision = 0;
    for (size_t c = 1; c < classes; c++)
        decision = scores[c] > scores[decision] ? c : decision;
    return decision == (size_t)truth;
}

/* G-mean moves in steps, so the squared error of the scores settles its many ties. */
typedef struct merit {
    double recalls; /* their product */
    double error;
} merit;

typedef struct workspace {
    double *scores;          /* rows x classes */
    double *right, *present; /* per class */
} workspace;

static merit merit_of(const validation *held, const double *weights, const workspace *room) {
    size_t classes = held->classes, values = held->rows * classes;
    memset(room->scores, 0, values * sizeof(double));
    memset(room->right, 0, classes * sizeof(double));
    for (size_t r = 0; r < held->ratio_count; r++)
        dense_add(room->scores, weights[r], held->scores + r * values, values);
    merit found = {.recalls = 1};
    for (size_t i = 0; i < held->rows; i++) {
        const double *scores = room->scores + i * classes;
        int truth = held->truth[i];
        double share = held->row_weights[i] / room->present[truth], missed = 1 - scores[truth];
        room->right[truth] += is_right(scores, classes, truth) ? held->row_weights[i] : 0;
        found.error += share * missed * missed;
    }
    for (size_t c = 0; c < classes; c++)
        found.recalls *= room->present[c] > 0 ? room->right[c] / room->present[c] : 1;
    return found;
}

static bool is_better(merit a, merit b) {
    bool tied = fabs(a.recalls - b.recalls) <= 1e-9 * b.recalls;
    return tied ? a.error < b.error : a.recalls > b.recalls;
}

/* The centres are the ratios themselves. The widths are shares of their span. */
ci_status search_gauss_weights(ci_call *call, const validation *held, double *weights) {
    static const double shares[] = {1, 0.5, 0.25, 0.125, 0.0625};
    size_t count = held->ratio_count;
    workspace room = {ci_scratch_unset(call, held->rows * held->classes, sizeof(double)),
                      ci_scratch_unset(call, held->classes, sizeof(double)),
                      ci_scratch(call, held->classes, sizeof(double))};
    double *tried = ci_scratch_unset(call, count, sizeof *tried), low = INFINITY, high = 0;
    if (!room.scores || !room.right || !room.present || !tried)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < held->rows; i++)
        room.present[held->truth[i]] += held->row_weights[i];
    for (size_t r = 0; r < count; r++) {
        low = fmin(low, held->ratios[r]);
        high = fmax(high, held->ratios[r]);
    }
    uniform_weights(count, weights);
    merit best = {.recalls = -1};
    for (size_t s = 0; high > low && s < sizeof shares / sizeof *shares; s++) {
        for (size_t r = 0; r < count; r++) {
            gauss_weights(held->ratios, count, held->ratios[r], shares[s] * (high - low), tried);
            merit found = merit_of(held, tried, &room);
            if (is_better(found, best)) {
                best = found;
                memcpy(weights, tried, count * sizeof *weights);
            }
            CI_TRY(ci_work(call, held->rows * (count + 8)));
        }
    }
    return CI_OK;
}

static bool ratio_is_right(const validation *held, size_t ratio, size_t row) {
    return is_right(held->scores + (ratio * held->rows + row) * held->classes, held->classes,
                    held->truth[row]);
}

void asset_weights(const validation *held, double k, double *weights) {
    memset(weights, 0, held->ratio_count * sizeof *weights);
    for (size_t i = 0; i < held->rows; i++) {
        size_t right = 0;
        for (size_t r = 0; r < held->ratio_count; r++)
            right += ratio_is_right(held, r, i);
        double asset = right ? held->row_weights[i] * steady(pow((double)right, -k)) : 0;
        for (size_t r = 0; r < held->ratio_count; r++)
            weights[r] += ratio_is_right(held, r, i) ? asset : 0;
    }
    normalise(weights, held->ratio_count);
}
