/* The soft-margin support vector machine (Cortes and Vapnik, 1995); numeric/smo.h states its dual.
 * With more than two classes there is a machine for each pair, and they vote. */
#include "classifiers/class_weight.h"
#include "classifiers/svm_model.h"
#include "numeric/smo.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

typedef struct training {
    const ci_rows *rows;
    svm_model *model;
    const float *weights;
    double cost;
    bool by_libsvm;
    size_t max_steps; /* 0 for auto */
    dual_problem shared;
    _Atomic bool *is_support;
} training;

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
    CI_TRY(dual_check_range(call, &problem));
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
    job->model->biases[index] = solution.bias;
    return (problem.function.kind == KERNEL_LINEAR ? keep_sum : keep_vectors)(
        call, made, rows->x, members, solution.multipliers, kept);
}

static ci_status list_pairs(ci_call *call, const ci_rows *rows, svm_model *model) {
    size_t present = 0;
    for (size_t c = 0; c < rows->classes; c++)
        present += rows->class_count[c] > 0;
    model->machines = ci_keep(call, present * (present - 1) / 2, sizeof(machine));
    model->biases = ci_keep(call, present * (present - 1) / 2, sizeof(double));
    if (!model->machines || !model->biases)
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
    svm_model *model = job->model;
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
    svm_model *model = state;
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
     "the most megabytes of kernel values to keep per pair of classes; it changes no result"},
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
    .state_size = sizeof(svm_model),
    .fit = fit,
    .predict = svm_model_predict,
    .store = svm_model_store,
    .inspect = svm_model_inspect,
};
