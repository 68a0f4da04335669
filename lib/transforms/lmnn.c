/* Large-margin nearest neighbours (Weinberger and Saul, JMLR 10, 2009); lmnn_loss.h has the loss.
 *
 * The rows are first whitened by their covariance within classes. Targets are chosen there, once.
 * Impostors are each row's nearest few of other classes, and are chosen again as the map moves. */
#include "base/rng.h"
#include "base/sizes.h"
#include "numeric/dense.h"
#include "numeric/descent.h"
#include "numeric/nearest.h"
#include "transforms/lmnn_pulls.h"

#include <math.h>
#include <string.h>

enum {
    MAX_FULL_COLUMNS = 256, /* past this, the map is diagonal */
    IMPOSTOR_ROUNDS = 4,    /* a row has room for so many rounds of impostors */
    STEPS_PER_ROUND = 5     /* between two choices of impostors */
};

typedef struct lmnn {
    size_t size;
    double *map; /* a row x becomes x map */
} lmnn;

typedef struct training {
    const ci_rows *rows;
    lmnn_loss loss;
    double *whitener;
    float *points;    /* the mapped rows, for finding neighbours */
    uint32_t *others; /* room for a list of rows */
    uint32_t *found;  /* room for the neighbours of every row */
    float *distances; /* likewise */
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
        size_t taken = smaller(rows->class_count[c], (limit - count) / (c + 1));
        memcpy(index + count, rows->members[c], rows->class_count[c] * sizeof *index);
        rng_sample(&stream, index + count, rows->class_count[c], taken);
        count += taken;
    }
    ci_note(call, "learned from a sample of the rows; max_rows sets its size");
    return ci_subset(call, rows, index, count, NULL, kept);
}

static ci_status new_links(ci_call *call, size_t rows, size_t stride, row_links *links) {
    stride = smaller(stride, rows);
    *links = (row_links){stride, ci_scratch_unset(call, rows, stride * sizeof(uint32_t)),
                         ci_scratch(call, rows, sizeof(uint32_t))};
    return links->rows && links->counts ? CI_OK : CI_ERROR_MEMORY;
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
    CI_TRY(new_links(call, count, ci_count(call, "n_neighbors"), &loss->targets));
    CI_TRY(
        new_links(call, count, IMPOSTOR_ROUNDS * ci_count(call, "n_impostors"), &loss->impostors));
    size_t most = larger(loss->targets.stride, loss->impostors.stride);
    job->whitener = ci_scratch(call, lmnn_map_size(columns, loss->diagonal), sizeof(double));
    job->points = ci_scratch_unset(call, count * columns, sizeof(float));
    job->others = ci_scratch_unset(call, count, sizeof(uint32_t));
    job->found = ci_scratch_unset(call, count, most * sizeof(uint32_t));
    job->distances = ci_scratch_unset(call, count, most * sizeof(float));
    if (!weights || !loss->x.values || !loss->mapped.values || !loss->pulls.values ||
        !job->whitener || !job->points || !job->others || !job->found || !job->distances)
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

/* Whitens by share * S / v + (1 - share) * I, for the covariance S with mean variance v. */
static ci_status whiten(ci_call *call, training *job) {
    lmnn_loss *loss = &job->loss;
    size_t columns = loss->x.columns;
    double share = ci_real(call, "whiten");
    double variance = find_residuals(job, loss->mapped.values, loss->pulls);
    if (loss->diagonal || share == 0 || variance < 1e-20) {
        set_identity(job->whitener, columns);
        return lmnn_apply(call, loss, job->whitener);
    }
    matrix square = {columns, columns, job->whitener};
    CI_TRY(matrix_cross(call, loss->pulls, loss->pulls, square));
    for (size_t j = 0; j < columns * columns; j++)
        square.values[j] *= share / (variance * (double)loss->x.rows);
    for (size_t j = 0; j < columns; j++)
        matrix_row(square, j)[j] += 1 - share;
    CI_TRY(matrix_whitener(call, square));
    return lmnn_apply(call, loss, job->whitener);
}

/* Puts `fresh` at the head of a row's links. Its earlier ones follow, as far as there is room. */
static void add_links(row_links *links, size_t row, const uint32_t *fresh, size_t count) {
    uint32_t *own = links->rows + row * links->stride;
    size_t kept = 0;
    for (size_t old = 0; old < links->counts[row] && count + kept < links->stride; old++) {
        bool repeated = false;
        for (size_t k = 0; k < count; k++)
            repeated |= fresh[k] == own[old];
        own[kept] = own[old];
        kept += !repeated;
    }
    memmove(own + count, own, kept * sizeof *own);
    memcpy(own, fresh, count * sizeof *own);
    links->counts[row] = (uint32_t)(count + kept);
}

/* Links each row to its nearest mapped rows, of its own class or of the others. Adds up their
 * squared distances in `mean`, as a mean. */
static ci_status link_rows(ci_call *call, training *job, bool own_class, double *mean) {
    const ci_rows *rows = job->rows;
    row_links *links = own_class ? &job->loss.targets : &job->loss.impostors;
    size_t wanted = ci_count(call, own_class ? "n_neighbors" : "n_impostors");
    double sum = 0, count = 0;
    for (size_t i = 0; i < rows->count * rows->columns; i++)
        job->points[i] = (float)job->loss.mapped.values[i];
    for (size_t c = 0; c < rows->classes; c++) {
        row_list members = {rows->members[c], rows->class_count[c]}, among = {job->others, 0};
        for (size_t i = 0; members.count && i < rows->count; i++)
            if ((rows->y[i] == (int)c) == own_class)
                job->others[among.count++] = (uint32_t)i;
        size_t k = among.count ? smaller(wanted, among.count - own_class) : 0;
        if (own_class && members.count && k < wanted)
            ci_note(call,
                    "a class has too few rows for n_neighbors, so its rows have fewer targets");
        if (k == 0)
            continue;
        CI_TRY(nearest_rows(call, job->points, rows->columns, members, among, k, job->found,
                            job->distances));
        for (size_t m = 0; m < members.count; m++)
            add_links(links, members.rows[m], job->found + m * k, k);
        for (size_t i = 0; i < members.count * k; i++, count++)
            sum += job->distances[i];
    }
    *mean = count > 0 ? sum / count : 0;
    return CI_OK;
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
        double unused;
        CI_TRY(lmnn_apply(call, &job->loss, map));
        CI_TRY(link_rows(call, job, false, &unused));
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
    CI_TRY(thin_out(call, rows, ci_count(call, "max_rows"), &rows));
    CI_TRY(prepare(call, rows, &job));
    CI_TRY(whiten(call, &job));
    CI_TRY(link_rows(call, &job, true, &target_distance));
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
    {"whiten", CI_PARAM_REAL, "0.9", "0..0.999999", NULL, NULL,
     "how fully the starting map undoes the covariance within classes"},
    {"shrinkage", CI_PARAM_REAL, "100", "0..1e12", "10..1000:log", NULL,
     "how firmly the map is held to its start"},
    {"n_impostors", CI_PARAM_INTEGER, "10", "1..1000", NULL, NULL,
     "how many rows of other classes each row pushes away"},
    {"max_iter", CI_PARAM_INTEGER, "20", "0..", NULL, NULL, "the most steps"},
    {"tol", CI_PARAM_REAL, "0.001", "0..", NULL, NULL,
     "stop once five steps change the loss by less than this share"},
    {"max_rows", CI_PARAM_INTEGER, "10000", "100..", NULL, NULL,
     "learn from a sample of this many rows where there are more"},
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
