/* The only file that touches libsvm (Chang and Lin, ACM TIST 2, 2011).
 *
 * It calls only what is safe on many threads: training without probabilities. libsvm does not check
 * its own allocations, and cannot be stopped once it has begun. */
#include "numeric/smo.h"

#include <libsvm/svm.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>

static void print_nothing(const char *text) { (void)text; }
static void silence(void) { svm_set_print_string_function(print_nothing); }

static ci_status convert_rows(ci_call *call, const dual_problem *problem, struct svm_problem *out) {
    size_t count = problem->count, columns = problem->columns;
    struct svm_node *node = ci_scratch_unset(call, count, (columns + 1) * sizeof *node);
    out->l = (int)count;
    out->y = ci_scratch_unset(call, count, sizeof *out->y);
    out->x = ci_scratch_unset(call, count, sizeof *out->x);
    if (!node || !out->y || !out->x)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        const float *row = dual_row(problem, i);
        out->y[i] = problem->bounds[i] > 0 ? 1 : -1;
        out->x[i] = node;
        for (size_t j = 0; j < columns; j++)
            if (row[j] != 0)
                *node++ = (struct svm_node){(int)j + 1, row[j]};
        *node++ = (struct svm_node){-1, 0};
    }
    return CI_OK;
}

ci_status libsvm_solve(ci_call *call, const dual_problem *problem, dual_solution *solution) {
    static const int kinds[KERNEL_KINDS] = {LINEAR, POLY, RBF, SIGMOID};
    static pthread_once_t silenced = PTHREAD_ONCE_INIT;
    if (problem->count > INT_MAX / 2)
        return ci_fail(call, CI_ERROR_DATA, "%zu rows are too many for libsvm: use solver=smo",
                       problem->count);
    struct svm_problem rows;
    CI_TRY(convert_rows(call, problem, &rows));
    CI_TRY(ci_work(call, 20 * kernel_cost(problem->count * problem->count, problem->columns)));

    int labels[2] = {-1, 1};
    double costs[2] = {0, 0};
    for (size_t i = 0; i < problem->count; i++)
        costs[problem->bounds[i] > 0] = fabs(problem->bounds[i]);
    struct svm_parameter settings = {.svm_type = C_SVC,
                                     .kernel_type = kinds[problem->function.kind],
                                     .degree = (int)problem->function.degree,
                                     .gamma = problem->function.gamma,
                                     .coef0 = problem->function.coef0,
                                     .cache_size = (double)problem->cache_bytes / (1 << 20),
                                     .eps = problem->tolerance,
                                     .C = 1,
                                     .nr_weight = 2,
                                     .weight_label = labels,
                                     .weight = costs,
                                     .shrinking = 1};
    pthread_once(&silenced, silence);
    struct svm_model *model = svm_train(&rows, &settings);
    double sign = model->label[0]; /* libsvm's margin favours whichever label it lists first */
    for (int k = 0; k < model->l; k++)
        solution->multipliers[model->sv_indices[k] - 1] = sign * model->sv_coef[0][k];
    solution->bias = -sign * model->rho[0];
    svm_free_and_destroy_model(&model);
    return CI_OK;
}
