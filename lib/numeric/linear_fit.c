#include "numeric/linear_fit.h"

#include "numeric/dense.h"
#include "numeric/descent.h"
#include "numeric/linear_sums.h"

#include <string.h>

enum {
    MAX_SHARES = 16,
    SHARE_VALUES = 1 << 19, /* the least that are worth a task */
    NEWTON_AT_ONCE = 24,    /* up to this many columns, Newton steps are always the faster */
    NEWTON_AT_ALL = 400     /* past this many, a Hessian costs too much */
};

/* Rows are split into shares whose number depends on the table alone. Their sums add up in order.
 */
typedef struct sums {
    const linear_problem *problem;
    size_t size; /* coefficients */
    size_t shares, share_rows;
    const double *point;
    float *curvatures;
    double *margins;   /* per share */
    double *gradients; /* per share */
    double *hessians;  /* per share, from the first Newton step */
    double losses[MAX_SHARES];
} sums;

static bool is_penalised(const linear_problem *problem, size_t coefficient) {
    return problem->penalise_intercept || (coefficient + 1) % (problem->rows.columns + 1) != 0;
}

static ci_status for_each_share(ci_call *call, sums *job, ci_task_fn task) {
    return job->shares > 1 ? ci_parallel(call, job->shares, task, job) : task(call, job, 0);
}

static size_t share_end(const sums *job, size_t share) {
    return smaller(job->problem->rows.count, (share + 1) * job->share_rows);
}

static ci_status sum_gradient(ci_call *call, void *context, size_t share) {
    sums *job = context;
    const linear_problem *problem = job->problem;
    double *gradient = memset(job->gradients + share * job->size, 0, job->size * sizeof(double));
    double *margins = job->margins + share * problem->outputs * CHUNK_ROWS, loss = 0;
    for (size_t first = share * job->share_rows; first < share_end(job, share); first += CHUNK_ROWS)
        loss += SIMD_PICK(linear_code)
                    ->add_gradient(problem, first, job->point, margins, job->curvatures, gradient);
    job->losses[share] = loss;
    return ci_work(call, job->share_rows * (job->size + 10 * problem->outputs) / 6);
}

static ci_status evaluate(ci_call *call, void *context, const double *point, double *value,
                          double *gradient) {
    sums *job = context;
    const linear_problem *problem = job->problem;
    job->point = point;
    CI_TRY(for_each_share(call, job, sum_gradient));
    for (size_t j = 0; j < job->size; j++)
        gradient[j] = problem->l2 * point[j];
    for (size_t k = 1; k <= problem->outputs && !problem->penalise_intercept; k++)
        gradient[k * (problem->rows.columns + 1) - 1] = 0;
    *value = dense_dot(gradient, point, job->size) / 2;
    for (size_t share = 0; share < job->shares; share++) {
        *value += job->losses[share];
        dense_add(gradient, 1, job->gradients + share * job->size, job->size);
    }
    return CI_OK;
}

static ci_status sum_hessian(ci_call *call, void *context, size_t share) {
    const sums *job = context;
    size_t entries = job->size * job->size;
    double *hessian = memset(job->hessians + share * entries, 0, entries * sizeof(double));
    for (size_t first = share * job->share_rows; first < share_end(job, share);
         first += CHUNK_ROWS) {
        SIMD_PICK(linear_code)->add_hessian(job->problem, first, job->curvatures, hessian);
        CI_TRY(ci_work(call, 3 * entries));
    }
    return CI_OK;
}

static ci_status find_hessian(ci_call *call, void *context, double *matrix) {
    sums *job = context;
    size_t size = job->size, entries = size * size;
    if (!job->hessians &&
        !(job->hessians = ci_scratch_unset(call, job->shares * entries, sizeof(double))))
        return CI_ERROR_MEMORY;
    CI_TRY(for_each_share(call, job, sum_hessian));
    for (size_t share = 1; share < job->shares; share++)
        dense_add(job->hessians, 1, job->hessians + share * entries, entries);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++)
            matrix[i * size + j] = matrix[j * size + i] = job->hessians[i * size + j];
        matrix[i * size + i] += is_penalised(job->problem, i) ? job->problem->l2 : 0;
    }
    return CI_OK;
}

static ci_status prepare(ci_call *call, const linear_problem *problem, sums *job, objective *goal) {
    size_t count = problem->rows.count, size = problem->outputs * (problem->rows.columns + 1);
    size_t wanted = smaller(MAX_SHARES, divide_up(count * size, SHARE_VALUES));
    size_t share_rows = round_up(divide_up(count, wanted), CHUNK_ROWS);
    size_t shares = divide_up(count, share_rows);
    *job = (sums){
        .problem = problem,
        .size = size,
        .shares = shares,
        .share_rows = share_rows,
        .curvatures = ci_scratch_unset(call, panels_padded(count), sizeof(float)),
        .margins = ci_scratch_unset(call, shares * problem->outputs, CHUNK_ROWS * sizeof(double)),
        .gradients = ci_scratch_unset(call, shares * size, sizeof(double))};
    double *l1 = ci_scratch_unset(call, size, sizeof *l1);
    if (!job->curvatures || !job->margins || !job->gradients || !l1)
        return CI_ERROR_MEMORY;
    for (size_t j = 0; j < size; j++)
        l1[j] = is_penalised(problem, j) ? problem->l1 : 0;
    *goal = (objective){size, problem->l1 > 0 ? l1 : NULL, evaluate, find_hessian, job};
    return CI_OK;
}

/* Quasi-Newton steps are cheap, but ill-conditioned rows need hundreds. So they run until they have
 * cost about as much as a fit by Newton steps, which then take over. */
ci_status linear_fit(ci_call *call, const linear_problem *problem, double *coefficients,
                     bool *capped) {
    sums job;
    objective goal;
    descent at;
    CI_TRY(prepare(call, problem, &job, &goal));
    CI_TRY(descent_start(call, &goal, coefficients, problem->tolerance, &at));
    size_t columns = problem->rows.columns, limit = problem->max_steps;
    bool newton = problem->outputs == 1 && columns <= NEWTON_AT_ALL;
    bool at_once = columns <= NEWTON_AT_ONCE || problem->loss == LOSS_ROUNDED_HINGE;
    size_t first_steps = at_once ? 0 : smaller(10 + columns / 4, limit * 3 / 4);
    CI_TRY(quasi_newton_descend(call, &at, newton ? first_steps : limit));
    if (newton)
        CI_TRY(newton_descend(call, &at, limit));
    *capped = descent_goes_on(&at, SIZE_MAX);
    return CI_OK;
}
