/* The soft-margin support vector machine (Cortes and Vapnik, 1995); numeric/smo.h states its dual.
 * With more than two classes there is a machine for each pair, and they vote. */
#include "classifiers/class_weight.h"
#include "classifiers/margins.h"
#include "numeric/smo.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { MAX_DEGREE = 100 };

/* A positive margin favours the second class. */
typedef struct machine {
    size_t first, second;
    panels vectors;
    double *factors; /* one per vector, padded with zeros */
    double bias;
} machine;

typedef struct svm {
    kernel function;
    size_t machine_count;
    machine *machines;
    size_t support_count;
    double *support; /* training rows that are support vectors, rising */
} svm;

typedef struct training {
    const ci_rows *rows;
    svm *model;
    const float *weights;
    double cost;
    bool by_libsvm;
    size_t max_steps; /* 0 for auto */
    dual_problem shared;
    _Atomic bool *is_support;
} training;

/* ---- Fitting ---- */

static double variance_of(const float *values, size_t count) {
    enum { PARTS = 8 };
    double sums[PARTS] = {0}, squares[PARTS] = {0}, sum = 0, square = 0;
    for (size_t first = 0; first < count; first += PARTS) {
        for (size_t k = 0; k < smaller(PARTS, count - first); k++) {
            double value = (double)values[first + k] - values[0];
            sums[k] += value;
            squares[k] += value * value;
        }
    }
    for (size_t k = 0; k < PARTS; k++) {
        sum += sums[k] / (double)count;
        square += squares[k] / (double)count;
    }
    return square - sum * sum;
}

static double gamma_of(ci_call *call, const ci_rows *rows) {
    if (ci_is(call, "gamma", "value"))
        return ci_real(call, "gamma_value");
    if (ci_is(call, "gamma", "auto"))
        return 1 / (double)larger(rows->columns, 1);
    double spread = (double)rows->columns * variance_of(rows->x, rows->count * rows->columns);
    return spread > 1e-30 ? 1 / spread : 1;
}

static kernel kernel_of(ci_call *call, const ci_rows *rows) {
    if (ci_is(call, "kernel", "linear"))
        return (kernel){.kind = KERNEL_LINEAR};
    double gamma = gamma_of(call, rows);
    if (ci_is(call, "kernel", "poly"))
        return (kernel){KERNEL_POLY, ci_count(call, "degree"), gamma, ci_real(call, "coef0")};
    if (ci_is(call, "kernel", "sigmoid"))
        return (kernel){KERNEL_SIGMOID, 0, gamma, ci_real(call, "coef0")};
    return (kernel){.kind = KERNEL_RBF, .gamma = gamma};
}

static ci_status keep_vectors(ci_call *call, machine *made, const float *x, const uint32_t *index,
                              const double *factors, size_t count) {
    made->vectors = (panels){count, call->columns,
                             ci_keep(call, panels_size(count, call->columns), sizeof(float))};
    made->factors = ci_keep(call, panels_padded(count), sizeof(double));
    if (!made->vectors.values || !made->factors)
        return CI_ERROR_MEMORY;
    panels_fill(&made->vectors, x, index);
    memcpy(made->factors, factors, count * sizeof *factors);
    return CI_OK;
}

/* Under the linear kernel, the weighted sum of the support vectors stands for them all. */
static ci_status keep_sum(ci_call *call, machine *made, const float *x, const uint32_t *index,
                          const double *factors, size_t count) {
    double *sum = ci_scratch(call, call->columns, sizeof *sum);
    float *rounded = ci_scratch_unset(call, call->columns, sizeof *rounded);
    if (!sum || !rounded)
        return CI_ERROR_MEMORY;
    for (size_t k = 0; k < count; k++)
        for (size_t j = 0; j < call->columns; j++)
            sum[j] += factors[k] * x[index[k] * call->columns + j];
    for (size_t j = 0; j < call->columns; j++)
        rounded[j] = (float)sum[j];
    return keep_vectors(call, made, rounded, NULL, &(double){1}, 1);
}

static ci_status fit_machine(ci_call *call, void *context, size_t index) {
    const training *job = context;
    const ci_rows *rows = job->rows;
    machine *made = &job->model->machines[index];
    size_t firsts = rows->class_count[made->first];
    size_t count = firsts + rows->class_count[made->second];
    uint32_t *members = ci_scratch_unset(call, count, sizeof *members);
    double *bounds = ci_scratch_unset(call, count, sizeof *bounds);
    dual_solution solution = {.multipliers = ci_scratch(call, count, sizeof(double))};
    if (!members || !bounds || !solution.multipliers)
        return CI_ERROR_MEMORY;
    memcpy(members, rows->members[made->first], firsts * sizeof *members);
    memcpy(members + firsts, rows->members[made->second], (count - firsts) * sizeof *members);
    for (size_t i = 0; i < count; i++)
        bounds[i] = (i < firsts ? -1 : 1) * fmax(job->cost * job->weights[members[i]], 1e-30);

    dual_problem problem = job->shared;
    problem.rows = members;
    problem.count = count;
    problem.bounds = bounds;
    problem.max_steps = job->max_steps ? job->max_steps : larger(100000, 100 * count);
    CI_TRY((job->by_libsvm ? libsvm_solve : smo_solve)(call, &problem, &solution));
    if (solution.capped)
        ci_note(call, "stopped at max_iter before converging: raise max_iter or tol, or lower C");

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (solution.multipliers[i] == 0)
            continue;
        atomic_store_explicit(&job->is_support[members[i]], true, memory_order_relaxed);
        members[kept] = members[i];
        solution.multipliers[kept++] = solution.multipliers[i];
    }
    made->bias = solution.bias;
    return (problem.function.kind == KERNEL_LINEAR ? keep_sum : keep_vectors)(
        call, made, rows->x, members, solution.multipliers, kept);
}

static ci_status list_pairs(ci_call *call, const ci_rows *rows, svm *model) {
    size_t present = 0;
    for (size_t c = 0; c < rows->classes; c++)
        present += rows->class_count[c] > 0;
    if (!(model->machines = ci_keep(call, present * (present - 1) / 2, sizeof(machine))))
        return CI_ERROR_MEMORY;
    for (size_t first = 0; first < rows->classes; first++)
        for (size_t second = first + 1; rows->class_count[first] && second < rows->classes;
             second++)
            if (rows->class_count[second])
                model->machines[model->machine_count++] =
                    (machine){.first = first, .second = second};
    return CI_OK;
}

static ci_status list_support(ci_call *call, const training *job) {
    svm *model = job->model;
    size_t count = 0;
    for (size_t i = 0; i < job->rows->count; i++)
        count += job->is_support[i];
    if (!(model->support = ci_keep(call, count, sizeof *model->support)))
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < job->rows->count; i++)
        if (job->is_support[i])
            model->support[model->support_count++] = (double)i;
    return CI_OK;
}

static bool wants_libsvm(ci_call *call, const ci_rows *rows) {
    if (ci_is(call, "solver", "libsvm") && rows->weights)
        ci_note(call, "libsvm takes no row weights, so solver=smo was used");
    return ci_is(call, "solver", "libsvm") && !rows->weights;
}

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    svm *model = state;
    model->function = kernel_of(call, rows);
    training job = {.rows = rows,
                    .model = model,
                    .weights = class_weighted(call, rows),
                    .cost = ci_real(call, "C"),
                    .by_libsvm = wants_libsvm(call, rows),
                    .max_steps = ci_count(call, "max_iter"),
                    .shared = {.function = model->function,
                               .x = rows->x,
                               .columns = rows->columns,
                               .tolerance = ci_real(call, "tol"),
                               .cache_bytes = ci_count(call, "cache_size") << 20},
                    .is_support = ci_scratch(call, rows->count, sizeof(_Atomic bool))};
    if (!job.weights || !job.is_support)
        return CI_ERROR_MEMORY;
    CI_TRY(list_pairs(call, rows, model));
    CI_TRY(ci_parallel(call, model->machine_count, fit_machine, &job));
    return list_support(call, &job);
}

/* ---- Predicting ---- */

enum { QUERY_BLOCK = 64, VECTOR_BLOCK = 256 };

/* Writes the margins of up to QUERY_BLOCK rows. Blocks keep the vectors in the CPU's cache. */
static void margins_of(const kernel *function, const machine *by, const float *x, size_t count,
                       double *margins) {
    const kernel_routines *code = SIMD_PICK(kernel_code);
    _Alignas(64) float values[KERNEL_BATCH][VECTOR_BLOCK];
    float *const out[KERNEL_BATCH] = {values[0], values[1], values[2], values[3]};
    for (size_t i = 0; i < count; i++)
        margins[i] = by->bias;
    for (size_t first = 0; first < by->vectors.count; first += VECTOR_BLOCK) {
        panels block = panels_slice(&by->vectors, first, VECTOR_BLOCK);
        for (size_t i = 0; i < count; i += KERNEL_BATCH) {
            const float *queries[KERNEL_BATCH];
            size_t batch = smaller(KERNEL_BATCH, count - i);
            for (size_t q = 0; q < batch; q++)
                queries[q] = x + (i + q) * block.columns;
            code->rows(function, &block, queries, batch, out);
            for (size_t q = 0; q < batch; q++)
                margins[i + q] +=
                    code->combine(values[q], by->factors + first, panels_padded(block.count));
        }
    }
}

/* A vote counts 1. The margins add less than 1/3 to any class in all, so they only break ties. */
static void add_vote(const machine *by, double margin, size_t classes, double *votes) {
    margin = isfinite(margin) ? margin : 0;
    double lean = margin / (fabs(margin) + 1) / (3 * (double)classes);
    votes[by->first] += (margin <= 0) - lean;
    votes[by->second] += (margin > 0) + lean;
}

static ci_status predict_block(ci_call *call, const svm *model, const float *x, size_t count,
                               double *scores) {
    size_t classes = call->classes;
    for (size_t i = 0; i < count * classes; i++)
        scores[i] = -INFINITY;
    for (size_t m = 0; m < model->machine_count; m++)
        for (size_t i = 0; i < count; i++)
            scores[i * classes + model->machines[m].first] =
                scores[i * classes + model->machines[m].second] = 0;
    for (size_t m = 0; m < model->machine_count; m++) {
        const machine *by = &model->machines[m];
        double margins[QUERY_BLOCK];
        margins_of(&model->function, by, x, count, margins);
        for (size_t i = 0; i < count; i++) {
            if (model->machine_count == 1)
                scores[i * classes + by->second] = margins[i];
            else
                add_vote(by, margins[i], classes, scores + i * classes);
        }
        CI_TRY(ci_work(call, kernel_cost(count * panels_padded(by->vectors.count), call->columns)));
    }
    margins_to_scores(scores, count, classes);
    return CI_OK;
}

static ci_status predict(ci_call *call, const void *state, const float *x, size_t count,
                         double *scores) {
    for (size_t first = 0; first < count; first += QUERY_BLOCK)
        CI_TRY(predict_block(call, state, x + first * call->columns,
                             smaller(QUERY_BLOCK, count - first), scores + first * call->classes));
    return CI_OK;
}

/* ---- Saving and inspecting ---- */

static ci_status store_machine(ci_call *call, machine *stored) {
    CI_TRY(ci_store_size(call, &stored->first, call->classes - 1));
    CI_TRY(ci_store_size(call, &stored->second, call->classes - 1));
    CI_TRY(ci_store_size(call, &stored->vectors.count, UINT32_MAX));
    if (ci_loading(call))
        stored->vectors.columns = call->columns;
    size_t count = stored->vectors.count;
    CI_TRY(ci_store_array(call, &stored->factors, panels_padded(count), sizeof(double)));
    CI_TRY(ci_store_array(call, &stored->vectors.values, panels_size(count, call->columns),
                          sizeof(float)));
    return ci_store_values(call, &stored->bias, 1, sizeof(double));
}

static ci_status store(ci_call *call, void *state) {
    svm *model = state;
    CI_TRY(ci_store_size(call, &model->function.kind, KERNEL_KINDS - 1));
    CI_TRY(ci_store_size(call, &model->function.degree, MAX_DEGREE));
    CI_TRY(ci_store_values(call, &model->function.gamma, 1, sizeof(double)));
    CI_TRY(ci_store_values(call, &model->function.coef0, 1, sizeof(double)));
    CI_TRY(ci_store_size(call, &model->support_count, UINT32_MAX));
    CI_TRY(ci_store_array(call, &model->support, model->support_count, sizeof(double)));
    CI_TRY(ci_store_size(call, &model->machine_count, call->classes * (call->classes - 1) / 2));
    if (ci_loading(call) &&
        !(model->machines = ci_keep(call, model->machine_count, sizeof(machine))))
        return CI_ERROR_MEMORY;
    for (size_t m = 0; m < model->machine_count; m++)
        CI_TRY(store_machine(call, &model->machines[m]));
    return CI_OK;
}

static size_t inspect(const void *state, const char *name, const double **values) {
    const svm *model = state;
    if (strcmp(name, "support") != 0)
        return 0;
    *values = model->support;
    return model->support_count;
}

static const ci_param params[] = {
    {"C", CI_PARAM_REAL, "1", "0<..", "0.03..100:log", NULL,
     "the cost of a margin error; lower is smoother"},
    {"kernel", CI_PARAM_CHOICE, "rbf", "linear/rbf/poly/sigmoid", NULL, NULL,
     "the kernel function"},
    {"degree", CI_PARAM_INTEGER, "3", "0..100", NULL, "kernel=poly", "the polynomial's degree"},
    {"gamma", CI_PARAM_CHOICE, "scale", "auto/scale/value", "scale/value",
     "kernel=rbf/poly/sigmoid",
     "the kernel's scale: `auto` is 1 / columns, and `scale` also divides by the variance"},
    {"gamma_value", CI_PARAM_REAL, "1", "0..1e20", "0.001..2:log", "gamma=value",
     "the kernel's scale as a number"},
    {"coef0", CI_PARAM_REAL, "0", "-1e20..1e20", NULL, "kernel=poly/sigmoid",
     "the kernel's constant term"},
    CLASS_WEIGHT_PARAM,
    {"tol", CI_PARAM_REAL, "0.001", "0<..", NULL, NULL,
     "stop once no pair of rows violates optimality by this much"},
    {"solver", CI_PARAM_CHOICE, "smo", "smo/libsvm", NULL, NULL,
     "`libsvm` runs to convergence, and cannot be capped or cancelled"},
    {"max_iter", CI_PARAM_INTEGER, "auto", "auto/1..", NULL, "solver=smo",
     "the most steps per pair of classes; `auto` is 100 per row, and at least 100,000"},
    {"cache_size", CI_PARAM_INTEGER, "200", "1..1000000", NULL, NULL,
     "the most megabytes of kernel values to keep; it changes no result"},
    {0},
};

const ci_component svm_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "svm",
    .summary = "Support vector machine with a linear, RBF, polynomial or sigmoid kernel",
    .source = "Cortes and Vapnik, Support-Vector Networks, Machine Learning 20, 1995",
    .traits = CI_DETERMINISTIC | CI_ONE_HOT | CI_USES_WEIGHTS | CI_SMOOTH_SCORES,
    .params = params,
    .state_size = sizeof(svm),
    .fit = fit,
    .predict = predict,
    .store = store,
    .inspect = inspect,
};
