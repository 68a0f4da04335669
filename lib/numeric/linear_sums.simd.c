#include "numeric/linear_sums.h"

#include "numeric/vector_math.h"

enum { PANEL_VECTORS = PANEL_ROWS / DOUBLE_LANES };

static void find_margins(panels chunk, const double *coefficients, double *margins) {
    for (size_t first = 0; first < chunk.count; first += PANEL_ROWS) {
        const float *column = panel_at(&chunk, first);
        doubles sums[PANEL_VECTORS];
        for (size_t v = 0; v < PANEL_VECTORS; v++)
            sums[v] = splat_double(coefficients[chunk.columns]);
        for (size_t j = 0; j < chunk.columns; j++, column += PANEL_ROWS)
            for (size_t v = 0; v < PANEL_VECTORS; v++)
                sums[v] += coefficients[j] * load_widened(column + v * DOUBLE_LANES);
        for (size_t v = 0; v < PANEL_VECTORS; v++)
            store_doubles(margins + first + v * DOUBLE_LANES, sums[v]);
    }
}

/* Each loss returns its weighted values for one vector of rows, and replaces their margins by its
 * weighted derivatives. */

static inline doubles logistic(doubles target, doubles weight, double *margins, float *curvatures) {
    doubles zero = splat_double(0), lead = target * load_doubles(margins);
    doubles odds = exp_doubles(lower_doubles(lead, -lead));
    doubles likelier = 1 / (1 + odds), rarer = odds * likelier;
    store_doubles(margins, -target * weight * pick_doubles(lead > zero, rarer, likelier));
    /* The floor keeps subnormal floats out of the Hessian's sums. */
    doubles curvature = weight * higher_doubles(rarer * likelier, splat_double(1e-16));
    *(half_floats *)curvatures = __builtin_convertvector(curvature, half_floats);
    return weight * (higher_doubles(-lead, zero) + log_doubles(1 + odds));
}

static inline doubles squared_hinge(doubles target, doubles weight, double *margins,
                                    float *curvatures) {
    doubles zero = splat_double(0);
    doubles shortfall = higher_doubles(zero, 1 - target * load_doubles(margins));
    store_doubles(margins, -2 * target * weight * shortfall);
    doubles curvature = pick_doubles(shortfall > zero, 2 * weight, zero);
    *(half_floats *)curvatures = __builtin_convertvector(curvature, half_floats);
    return weight * shortfall * shortfall;
}

static inline doubles rounded_hinge(doubles target, doubles weight, double *margins,
                                    float *curvatures, double width) {
    doubles zero = splat_double(0), one = splat_double(1);
    doubles shortfall = 1 - target * load_doubles(margins), steepness = shortfall * (1 / width);
    doubles curvature =
        pick_doubles((steepness > zero) & (steepness < one), weight * (1 / width), zero);
    steepness = lower_doubles(one, higher_doubles(zero, steepness));
    store_doubles(margins, -target * weight * steepness);
    *(half_floats *)curvatures = __builtin_convertvector(curvature, half_floats);
    return weight * steepness * (shortfall - steepness * (width / 2));
}

static inline doubles softmax(doubles target, doubles weight, double *margins, size_t outputs) {
    doubles zero = splat_double(0), top = load_doubles(margins), sum = zero, own = zero;
    for (size_t k = 1; k < outputs; k++)
        top = higher_doubles(top, load_doubles(margins + k * CHUNK_ROWS));
    for (size_t k = 0; k < outputs; k++) {
        doubles behind = load_doubles(margins + k * CHUNK_ROWS) - top, odds = exp_doubles(behind);
        own = pick_doubles(target == splat_double((double)k), behind, own);
        sum += odds;
        store_doubles(margins + k * CHUNK_ROWS, odds);
    }
    doubles share = weight / sum;
    for (size_t k = 0; k < outputs; k++)
        store_doubles(margins + k * CHUNK_ROWS,
                      share * load_doubles(margins + k * CHUNK_ROWS) -
                          pick_doubles(target == splat_double((double)k), weight, zero));
    return weight * (log_doubles(sum) - own);
}

static double apply_loss(const linear_problem *problem, size_t first, size_t count, double *margins,
                         float *curvatures) {
    partial_sums loss = {0};
    for (size_t start = 0; start < count; start += SUM_PARTS) {
        for (size_t v = 0, i = start; v < SUM_VECTORS; v++, i += DOUBLE_LANES) {
            doubles target = load_widened(problem->targets + first + i);
            doubles weight = load_widened(problem->weights + first + i);
            if (problem->loss == LOSS_LOGISTIC)
                loss.vectors[v] += logistic(target, weight, margins + i, curvatures + first + i);
            else if (problem->loss == LOSS_SQUARED_HINGE)
                loss.vectors[v] +=
                    squared_hinge(target, weight, margins + i, curvatures + first + i);
            else if (problem->loss == LOSS_ROUNDED_HINGE)
                loss.vectors[v] += rounded_hinge(target, weight, margins + i,
                                                 curvatures + first + i, problem->rounding);
            else
                loss.vectors[v] += softmax(target, weight, margins + i, problem->outputs);
        }
    }
    return total_of(loss);
}

/* The sum of a panel's worth of factors[i] * column[i], for the parts that vector v holds. */
static inline doubles panel_product(const double *factors, const float *column, size_t v) {
    doubles terms[PANEL_ROWS / SUM_PARTS];
    for (size_t t = 0, i = v * DOUBLE_LANES; t < COUNT_OF(terms); t++, i += SUM_PARTS)
        terms[t] = load_doubles(factors + i) * load_widened(column + i);
    return (terms[0] + terms[1]) + (terms[2] + terms[3]);
}

static void add_products(panels chunk, const double *derivatives, double *gradient) {
    for (size_t j = 0; j < chunk.columns; j++) {
        partial_sums sum = {0};
        for (size_t first = 0; first < chunk.count; first += PANEL_ROWS)
            for (size_t v = 0; v < SUM_VECTORS; v++)
                sum.vectors[v] +=
                    panel_product(derivatives + first, panel_at(&chunk, first) + j * PANEL_ROWS, v);
        gradient[j] += total_of(sum);
    }
    partial_sums sum = {0};
    for (size_t i = 0; i < panels_padded(chunk.count); i += SUM_PARTS)
        for (size_t v = 0; v < SUM_VECTORS; v++)
            sum.vectors[v] += load_doubles(derivatives + i + v * DOUBLE_LANES);
    gradient[chunk.columns] += total_of(sum);
}

static double add_gradient(const linear_problem *problem, size_t first, const double *coefficients,
                           double *margins, float *curvatures, double *gradient) {
    panels chunk = panels_slice(&problem->rows, first, CHUNK_ROWS);
    size_t width = chunk.columns + 1;
    for (size_t k = 0; k < problem->outputs; k++)
        find_margins(chunk, coefficients + k * width, margins + k * CHUNK_ROWS);
    double loss = apply_loss(problem, first, panels_padded(chunk.count), margins, curvatures);
    for (size_t k = 0; k < problem->outputs; k++)
        add_products(chunk, margins + k * CHUNK_ROWS, gradient + k * width);
    return loss;
}

/* The Hessian only steers, so a chunk's share of it is summed in single precision. */
enum { FLOAT_PARTS = 16, FLOAT_VECTORS = FLOAT_PARTS / LANES, COLUMN_GROUP = 4 };

static inline double total_of_floats(const floats *vectors) {
    float part[FLOAT_PARTS];
    __builtin_memcpy(part, vectors, sizeof part);
    partial_sums sums;
    for (size_t v = 0, i = 0; v < SUM_VECTORS; v++, i += DOUBLE_LANES)
        sums.vectors[v] = load_widened(part + i) + load_widened(part + i + SUM_PARTS);
    return total_of(sums);
}

/* Adds the products of `factors` with `count` columns from `column`. `count` is a constant. */
static inline __attribute__((always_inline)) void
add_columns(panels chunk, const float *factors, size_t column, size_t count, double *out) {
    floats sums[COLUMN_GROUP][FLOAT_VECTORS] = {{{0}}};
    for (size_t first = 0; first < chunk.count; first += PANEL_ROWS) {
        const float *values = panel_at(&chunk, first) + column * PANEL_ROWS;
        for (size_t c = 0; c < count; c++, values += PANEL_ROWS)
            for (size_t v = 0, i = 0; v < FLOAT_VECTORS; v++, i += LANES)
                sums[c][v] += load_floats(factors + first + i) * load_floats(values + i) +
                              load_floats(factors + first + i + FLOAT_PARTS) *
                                  load_floats(values + i + FLOAT_PARTS);
    }
    for (size_t c = 0; c < count; c++)
        out[column + c] += total_of_floats(sums[c]);
}

static void add_row(panels chunk, const float *factors, size_t columns, double *out) {
    size_t j = 0;
    for (; j + COLUMN_GROUP <= columns; j += COLUMN_GROUP)
        add_columns(chunk, factors, j, COLUMN_GROUP, out);
    for (; j < columns; j++)
        add_columns(chunk, factors, j, 1, out);
}

static void add_hessian(const linear_problem *problem, size_t first, const float *curvatures,
                        double *hessian) {
    panels chunk = panels_slice(&problem->rows, first, CHUNK_ROWS);
    size_t width = chunk.columns + 1, padded = panels_padded(chunk.count);
    _Alignas(64) float factors[CHUNK_ROWS];
    curvatures += first;
    for (size_t j = 0; j < chunk.columns; j++, hessian += width) {
        for (size_t i = 0; i < padded; i += LANES) {
            const float *column = panel_at(&chunk, i - i % PANEL_ROWS) + j * PANEL_ROWS;
            store_floats(factors + i,
                         load_floats(curvatures + i) * load_floats(column + i % PANEL_ROWS));
        }
        add_row(chunk, factors, j + 1, hessian);
    }
    add_row(chunk, curvatures, chunk.columns, hessian);
    floats sums[FLOAT_VECTORS] = {{0}};
    for (size_t i = 0; i < padded; i += FLOAT_PARTS)
        for (size_t v = 0; v < FLOAT_VECTORS; v++)
            sums[v] += load_floats(curvatures + i + v * LANES);
    hessian[chunk.columns] += total_of_floats(sums);
}

const linear_routines SIMD_NAME(linear_code) = {add_gradient, add_hessian};
