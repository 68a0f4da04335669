/* Large-margin nearest neighbours (Weinberger and Saul, JMLR 10, 2009); lmnn_loss.h has the loss.
 *
 * The rows are first whitened by their covariance within classes. Targets are chosen there, once.
 * Impostors are each row's nearest few of other classes, and are chosen again as the map moves. */
#include "base/rng.h"
#include "base/sizes.h"
#include "numeric/dense.h"
#include "numeric/descent.h"
#include "transforms/lmnn_links.h"
#include "transforms/lmnn_pulls.h"

#include <math.h>
#include <string.h>

enum {
    MAX_FULL_COLUMNS = 256, /* past this, the map is diagonal */
    MAX_VALUES = 6000000,   /* in the rows that it learns from, of which it holds several copies */
    LEAST_SAMPLE = 100,
    IMPOSTOR_ROUNDS = 4, /* a row has room for so many rounds of impostors */
    STEPS_PER_ROUND = 5  /* between two choices of impostors */
};

typedef struct lmnn {
    size_t size;
    double *map; /* a row x becomes x map */
} lmnn;

typedef struct training {
    const ci_rows *rows;
    lmnn_loss loss;
    double *whitener;
} training;

static bool is_diagonal(size_t columns) { return columns > MAX_FULL_COLUMNS; }

static void set_identity(double *map, size_t columns) {
    for (size_t j = 0; j < columns; j++)
        map[is_diagonal(columns) ? j : j * (columns + 1)] = 1;
}

/* Keeps at most `limit` rows, by capping the size of a class. */
static ci_status thin_out(ci_call *call, const ci_rows *rows, size_t limit, const ci_rows **kept) {
    *kept = rows;
    if (rows->count <= limit)
        return CI_OK;
    uint32_t *index = ci_scratch_unset(call, rows->count, sizeof *index);
    if (!index)
        return CI_ERROR_MEMORY;
    rng stream = {ci_random(call)};
    size_t count = 0;
    for (size_t c = rows->classes; c-- > 0;) { /* smaller classes first, leaving room to the rest */
        size_t taken =
            smaller(rows->class_count[c], larger(2, (limit - smaller(count, limit)) / (c + 1)));
        memcpy(index + count, rows->members[c], rows->class_count[c] * sizeof *index);
        rng_sample(&stream, index + count, rows->class_count[c], taken);
        count += taken;
    }
    ci_note(call, "learned from a sample of at most %zu rows", limit);
    return ci_subset(call, rows, index, count, NULL, kept);
}

static ci_status prepare(ci_call *call, const ci_rows *rows, training *job) {
    size_t count = rows->count, columns = rows->columns;
    double *weights = ci_scratch_unset(call, count, sizeof *weights);
    *job = (training){.rows = rows,
                      .loss = {.x = matrix_new(call, count, columns),
                               .weights = weights,
                               .mu = ci_real(call, "mu"),
                               .stiffness = ci_real(call, "shrinkage"),
                               .diagonal = is_diagonal(columns),
                               .mapped = matrix_new(call, count, columns),
                               .pulls = matrix_new(call, count, columns)}};
    lmnn_loss *loss = &job->loss;
    CI_TRY(links_init(call, count, ci_count(call, "n_neighbors"), &loss->targets));
    CI_TRY(
        links_init(call, count, IMPOSTOR_ROUNDS * ci_count(call, "n_impostors"), &loss->impostors));
    job->whitener = ci_scratch(call, lmnn_map_size(columns, loss->diagonal), sizeof(double));
    if (!weights || !loss->x.values || !loss->mapped.values || !loss->pulls.values ||
        !job->whitener)
        return CI_ERROR_MEMORY;
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i] = rows->weights ? rows->weights[i] : 1;
    for (size_t i = 0; i < count; i++)
        weights[i] *= (double)count / total;
    for (size_t i = 0; i < count * columns; i++)
        loss->x.values[i] = rows->x[i];
    return CI_OK;
}

/* Writes each row less its class's mean, times the root of its weight. Returns their mean square.
 */
static double find_residuals(const training *job, double *mean, matrix residuals) {
    const lmnn_loss *loss = &job->loss;
    size_t columns = residuals.columns, values = residuals.rows * columns;
    for (size_t c = 0; c < job->rows->classes; c++) {
        const uint32_t *members = job->rows->members[c];
        double total = 0;
        memset(mean, 0, columns * sizeof *mean);
        for (size_t m = 0; m < job->rows->class_count[c]; m++) {
            dense_add(mean, loss->weights[members[m]], matrix_row(loss->x, members[m]), columns);
            total += loss->weights[members[m]];
        }
        for (size_t m = 0; m < job->rows->class_count[c]; m++)
            for (size_t j = 0, i = members[m]; j < columns; j++)
                matrix_row(residuals, i)[j] =
                    sqrt(loss->weights[i]) * (matrix_row(loss->x, i)[j] - mean[j] / total);
    }
    return dense_dot(residuals.values, residuals.values, values) / (double)values;
}

/* Maps the rows by the whitener of share * S + (1 - share) * I. */
static ci_status whiten_by(ci_call *call, const training *job, matrix covariance, double share) {
    size_t columns = covariance.columns;
    matrix square = {columns, columns, job->whitener};
    for (size_t j = 0; j < columns * columns; j++)
        square.values[j] = share * covariance.values[j];
    for (size_t j = 0; j < columns; j++)
        matrix_row(square, j)[j] += 1 - share;
    CI_TRY(matrix_whitener(call, square));
    return lmnn_apply(call, &job->loss, job->whitener);
}

/* Whitening brings out a difference that correlated columns hide, but also raises noise to the
 * level of the signal. The rows' neighbours show which matters more. */
static ci_status choose_share(ci_call *call, const training *job, matrix covariance,
                              double *share) {
    static const double shares[] = {0.9, 0.2};
    double best = -1;
    for (size_t s = 0; s < COUNT_OF(shares); s++) {
        double purity;
        CI_TRY(whiten_by(call, job, covariance, shares[s]));
        CI_TRY(neighbour_purity(call, job->rows, job->loss.mapped, &purity));
        *share = purity > best ? shares[s] : *share;
        best = fmax(best, purity);
    }
    return CI_OK;
}

/* S is the covariance within classes, scaled to a mean variance of 1. */
static ci_status whiten(ci_call *call, const training *job) {
    const lmnn_loss *loss = &job->loss;
    size_t columns = loss->x.columns;
    double share = ci_real(call, "whiten");
    double variance = find_residuals(job, loss->mapped.values, loss->pulls);
    if (loss->diagonal || share == 0 || variance < 1e-20) {
        set_identity(job->whitener, columns);
        return lmnn_apply(call, loss, job->whitener);
    }
    matrix covariance = matrix_new(call, columns, columns);
    if (!covariance.values)
        return CI_ERROR_MEMORY;
    CI_TRY(matrix_cross(call, loss->pulls, loss->pulls, covariance));
    for (size_t j = 0; j < columns * columns; j++)
        covariance.values[j] /= variance * (double)loss->x.rows;
    if (ci_is(call, "whiten", "auto"))
        CI_TRY(choose_share(call, job, covariance, &share));
    return whiten_by(call, job, covariance, share);
}

/* Makes the whitened rows the ones that the loss maps, at a scale where targets are one margin away
 * on average. The identity is then a fair start. */
static void adopt_whitened(training *job, double target_distance) {
    lmnn_loss *loss = &job->loss;
    double scale = target_distance > 1e-12 ? 1 / sqrt(target_distance) : 1;
    for (size_t j = 0; j < lmnn_map_size(loss->x.columns, loss->diagonal); j++)
        job->whitener[j] *= scale;
    for (size_t i = 0; i < loss->x.rows * loss->x.columns; i++)
        loss->x.values[i] = loss->mapped.values[i] * scale;
}

static ci_status learn(ci_call *call, training *job, double *map, size_t size) {
    objective goal = {.size = size, .evaluate = lmnn_evaluate, .context = &job->loss};
    size_t steps_left = ci_count(call, "max_iter");
    for (double before = INFINITY; steps_left > 0;) {
        descent at;
        CI_TRY(lmnn_apply(call, &job->loss, map));
        CI_TRY(link_impostors(call, job->rows, &job->loss, ci_count(call, "n_impostors")));
        CI_TRY(descent_start(call, &goal, map, 1e-9, &at));
        if (fabs(before - at.value) <= ci_real(call, "tol") * at.value)
            break;
        before = at.value;
        size_t steps = smaller(steps_left, STEPS_PER_ROUND);
        CI_TRY(quasi_newton_descend(call, &at, steps));
        descent_end(call, &at);
        steps_left -= steps;
    }
    return CI_OK;
}

static size_t classes_with_rows(const ci_rows *rows) {
    size_t count = 0;
    for (size_t c = 0; c < rows->classes; c++)
        count += rows->class_count[c] > 0;
    return count;
}

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    lmnn *model = state;
    size_t columns = rows->columns;
    model->size = lmnn_map_size(columns, is_diagonal(columns));
    double *learned = ci_scratch(call, model->size, sizeof *learned), target_distance;
    if (!learned || !(model->map = ci_keep(call, model->size, sizeof(double))))
        return CI_ERROR_MEMORY;
    if (columns == 0 || classes_with_rows(rows) < 2) {
        ci_note(call, "there are no two classes to separate, so rows are left as they are");
        set_identity(model->map, columns);
        return CI_OK;
    }
    if (is_diagonal(columns))
        ci_note(call, "with more than %d columns, only a scale for each is learned",
                MAX_FULL_COLUMNS);
    training job;
    size_t affordable = larger(LEAST_SAMPLE, MAX_VALUES / columns);
    CI_TRY(thin_out(call, rows, smaller(ci_count(call, "max_rows"), affordable), &rows));
    CI_TRY(prepare(call, rows, &job));
    CI_TRY(whiten(call, &job));
    CI_TRY(link_targets(call, rows, &job.loss, &target_distance));
    adopt_whitened(&job, target_distance);
    set_identity(learned, columns);
    CI_TRY(learn(call, &job, learned, model->size));
    if (!is_diagonal(columns))
        return matrix_multiply(call, (matrix){columns, columns, job.whitener},
                               (matrix){columns, columns, learned},
                               (matrix){columns, columns, model->map});
    for (size_t j = 0; j < columns; j++)
        model->map[j] = job.whitener[j] * learned[j];
    return CI_OK;
}

/* Not by OpenBLAS, whose sums depend on how many rows come at once. */
static ci_status transform(ci_call *call, const void *state, const float *x, size_t count,
                           float *out) {
    const lmnn *model = state;
    for (size_t i = 0; i < count; i++, x += call->columns, out += call->columns) {
        SIMD_PICK(lmnn_code)->map_row(model->map, is_diagonal(call->columns), x, call->columns,
                                      out);
        if (i % 64 == 0)
            CI_TRY(ci_work(call, smaller(64, count - i) * (model->size / 12 + 10)));
    }
    return CI_OK;
}

static ci_status store(ci_call *call, void *state) {
    lmnn *model = state;
    if (ci_loading(call))
        model->size = lmnn_map_size(call->columns, is_diagonal(call->columns));
    return ci_store_array(call, &model->map, model->size, sizeof(double));
}

static size_t inspect(const void *state, const char *name, const double **values) {
    const lmnn *model = state;
    if (strcmp(name, "map") != 0)
        return 0;
    *values = model->map;
    return model->size;
}

static const ci_param params[] = {
    {"n_neighbors", CI_PARAM_INTEGER, "3", "1..100", "2..10", NULL,
     "how many rows of its own class each row is drawn to"},
    {"mu", CI_PARAM_REAL, "0.5", "0<..1", NULL, NULL,
     "the share of the loss that pushes other classes away"},
    {"whiten", CI_PARAM_REAL, "auto", "auto/0..0.999999", NULL, NULL,
     "how fully the starting map undoes the covariance within classes; `auto` tries 0.2 and 0.9"},
    {"shrinkage", CI_PARAM_REAL, "100", "0..1e12", "10..1000:log", NULL,
     "how firmly the map is held to its start"},
    {"n_impostors", CI_PARAM_INTEGER, "10", "1..1000", NULL, NULL,
     "how many rows of other classes each row pushes away"},
    {"max_iter", CI_PARAM_INTEGER, "20", "0..", NULL, NULL, "the most steps"},
    {"tol", CI_PARAM_REAL, "0.001", "0..", NULL, NULL,
     "stop once five steps change the loss by less than this share"},
    {"max_rows", CI_PARAM_INTEGER, "10000", "100..", NULL, NULL,
     "learn from a sample of this many rows where there are more; very wide tables get fewer"},
    {0},
};

const ci_component lmnn_component = {
    CI_COMPONENT_HEAD,
    .role = CI_TRANSFORM,
    .name = "lmnn",
    .summary = "Learns a linear map that draws neighbours of a class together and others apart",
    .source = "Weinberger and Saul, Distance Metric Learning for Large Margin Nearest Neighbor "
              "Classification, JMLR 10, 2009",
    .traits = CI_ONE_HOT,
    .params = params,
    .state_size = sizeof(lmnn),
    .fit = fit,
    .transform = transform,
    .store = store,
    .inspect = inspect,
};
