/* SMOTE-NC: SMOTE on the numeric columns, while each categorical column takes the commonest value
 * among the row's k neighbours. In a squared distance, each category that differs adds the square
 * of the median, over the numeric columns, of the class's standard deviation. */
#include "numeric/nearest.h"
#include "numeric/select.h"
#include "resamplers/oversample.h"

#include <math.h>
#include <stdlib.h>

/* One class's rows, recoded so that METRIC_CAPPED gives that distance with no indicator columns. */
typedef struct mixed_class {
    const ci_rows *rows;
    row_list members;
    bool *categorical;
    float *x, *caps;
    ci_neighbours near; /* as places among the members */
} mixed_class;

static float value_of(const mixed_class *of, size_t member, size_t column) {
    return of->rows->x[of->members.rows[member] * of->rows->columns + column];
}

static ci_status find_categorical(ci_call *call, const ci_rows *rows, bool **categorical) {
    if (!(*categorical = ci_scratch(call, rows->columns, sizeof **categorical)))
        return CI_ERROR_MEMORY;
    for (size_t j = 0; j < rows->columns; j++)
        (*categorical)[j] = rows->categories[j] > 0;
    const double *listed;
    for (size_t i = ci_list(call, "categorical", &listed); i-- > 0;) {
        if (listed[i] < 1 || listed[i] > (double)rows->columns || listed[i] != floor(listed[i]))
            return ci_fail(call, CI_ERROR_ARGUMENT,
                           "categorical holds %g; list column numbers from 1 to %zu", listed[i],
                           rows->columns);
        (*categorical)[(size_t)listed[i] - 1] = true;
    }
    return CI_OK;
}

static double deviation(const mixed_class *of, size_t column) {
    double sum = 0, squares = 0, count = (double)of->members.count;
    for (size_t i = 0; i < of->members.count; i++) {
        double gap = (double)value_of(of, i, column) - value_of(of, 0, column);
        sum += gap;
        squares += gap * gap;
    }
    return sqrt(fmax(0, squares - sum * sum / count) / count);
}

static int compare_keys(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

/* The distance between two categories. `keys` has room for one per column. */
static float category_gap(const mixed_class *of, uint64_t *keys) {
    size_t count = 0;
    for (size_t j = 0; j < of->rows->columns; j++)
        if (!of->categorical[j])
            keys[count++] = order_key((float)deviation(of, j), (uint32_t)j);
    if (count == 0)
        return 1;
    qsort(keys, count, sizeof *keys, compare_keys);
    return (float)(deviation(of, (uint32_t)keys[count / 2]) +
                   deviation(of, (uint32_t)keys[(count - 1) / 2])) /
           2;
}

/* Spaces a column's distinct values more than `gap` apart. */
static void spread_categories(const mixed_class *of, size_t column, float gap, uint64_t *keys) {
    for (size_t i = 0; i < of->members.count; i++)
        keys[i] = order_key(value_of(of, i, column) + 0.0F, (uint32_t)i);
    qsort(keys, of->members.count, sizeof *keys, compare_keys);
    for (size_t i = 0, code = 0; i < of->members.count; i++) {
        code += i > 0 && keys[i] >> 32 != keys[i - 1] >> 32;
        of->x[(uint32_t)keys[i] * of->rows->columns + column] = (float)code * 2 * gap;
    }
}

static ci_status find_neighbours(ci_call *call, mixed_class *of) {
    size_t count = of->members.count, columns = of->rows->columns;
    size_t k = smaller(ci_count(call, "k_neighbors"), count - 1);
    note_fewer_neighbours(call, "k_neighbors", k);
    uint64_t *keys = ci_scratch_unset(call, larger(count, columns), sizeof *keys);
    uint32_t *index = ci_scratch_unset(call, count, k * sizeof *index);
    float *distance = ci_scratch_unset(call, count, k * sizeof *distance);
    of->x = ci_scratch_unset(call, count, columns * sizeof *of->x);
    of->caps = ci_scratch_unset(call, columns, sizeof *of->caps);
    if (!keys || !index || !distance || !of->x || !of->caps)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < columns; j++)
            of->x[i * columns + j] = value_of(of, i, j);
    float gap = category_gap(of, keys);
    for (size_t j = 0; j < columns; j++) {
        of->caps[j] = of->categorical[j] ? gap * gap : INFINITY;
        if (of->categorical[j])
            spread_categories(of, j, gap, keys);
        CI_TRY(ci_work(call, count * (of->categorical[j] ? 50 : 3)));
    }
    of->near = (ci_neighbours){count, k, k, index, distance};
    row_list all = {NULL, count};
    nearest_job job = {{METRIC_CAPPED, 2, of->caps}, of->x, all, true, k, index, distance};
    return nearest_among(call, of->x, columns, all, &job);
}

/* Of values that tie, each is as likely. `values` has room for one per neighbour. */
static float commonest_value(ci_call *call, const mixed_class *of, size_t member, size_t column,
                             float *values) {
    size_t k = of->near.k, most = 0, tied = 0;
    for (size_t i = 0; i < k; i++)
        values[i] = value_of(of, of->near.index[member * k + i], column);
    for (size_t i = 0; i < k; i++) {
        size_t votes = 0; /* a value gets all of its votes only where it is first met */
        for (size_t other = i; other < k; other++)
            votes += values[other] == values[i];
        tied = votes > most ? 0 : tied;
        most = larger(most, votes);
        if (votes == most)
            values[tied++] = values[i];
    }
    return values[tied > 1 ? ci_random_below(call, tied) : 0];
}

static ci_status grow(ci_call *call, const ci_rows *rows, int c, size_t wanted) {
    enum { BETWEEN_CHECKS = 64 };
    mixed_class of = {.rows = rows, .members = {rows->members[c], rows->class_count[c]}};
    CI_TRY(find_categorical(call, rows, &of.categorical));
    if (!memchr(of.categorical, true, rows->columns) || of.members.count == 1)
        return smote_class(call, rows, c, wanted);
    CI_TRY(find_neighbours(call, &of));
    float *point = ci_scratch(call, rows->columns + of.near.k, sizeof *point);
    if (!point)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < wanted; i++) {
        size_t member = ci_random_below(call, of.members.count);
        size_t partner = random_partner(call, &of.near, member, member);
        float step = (float)ci_random_unit(call);
        for (size_t j = 0; j < rows->columns; j++) {
            float start = value_of(&of, member, j);
            point[j] = of.categorical[j]
                           ? commonest_value(call, &of, member, j, point + rows->columns)
                           : start + step * (value_of(&of, partner, j) - start);
        }
        if (i % BETWEEN_CHECKS == 0)
            CI_TRY(ci_work(call, BETWEEN_CHECKS * (rows->columns + of.near.k * of.near.k)));
        CI_TRY(ci_emit_point(call, of.members.rows[member], of.members.rows[partner], point));
    }
    return CI_OK;
}

static ci_status resample(ci_call *call, const ci_rows *rows) {
    bool *checked; /* a wrong column is an error even where no class needs rows */
    CI_TRY(find_categorical(call, rows, &checked));
    return oversample(call, rows, grow);
}

static const ci_param params[] = {
    PARTNERS_PARAM("k_neighbors", "5"),
    {"categorical", CI_PARAM_LIST, "[]", "1..", NULL, NULL,
     "feature columns, counted from 1, to treat as categorical besides the nominal ones"},
    OVER_RATIO_PARAM,
    {0}};

const ci_component smotenc_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "smotenc",
    .summary = "SMOTE in which neighbours vote on each category",
    .source = "Chawla, Bowyer, Hall and Kegelmeyer, JAIR 2002",
    .traits = OVERSAMPLER_TRAITS,
    .params = params,
    .resample = resample,
};
