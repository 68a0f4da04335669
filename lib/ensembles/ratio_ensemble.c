#include "ensembles/ratio_ensemble.h"

#include "base/rng.h"
#include "base/sizes.h"
#include "ensembles/bags.h"
#include "ensembles/ratio_weights.h"
#include "numeric/dense.h"

#include <math.h>
#include <string.h>

/* More validation rows of a class than this would only cost time. */
enum { MAX_HELD_PER_CLASS = 2000 };

typedef struct training {
    ratio_ensemble *model;
    const char *member;
    size_t bags; /* per ratio */
    const ci_rows *rows;
    double *member_ratios;

    const ci_rows *held; /* NULL unless members are to score validation rows */
    double *held_scores; /* members x held rows x classes */
    bool keeps_members;
} training;

static ci_status fit_member(ci_call *call, void *context, size_t index) {
    const training *job = context;
    const ci_rows *bag, *held = job->held;
    CI_TRY(draw_bag(call, job->rows, job->member_ratios[index], &bag));
    double *scores = held ? job->held_scores + index * held->count * held->classes : NULL;
    if (!job->keeps_members)
        return ci_fit_predict(call, job->member, bag, held, scores);
    const ci_fitted **member = &job->model->members.members[index];
    CI_TRY(ci_fit(call, job->member, bag, member));
    return held ? ci_predict(call, *member, held->x, held->count, scores) : CI_OK;
}

/* Fits the members of each ratio that has any weight. */
static ci_status fit_members(ci_call *call, training *job) {
    ratio_ensemble *model = job->model;
    size_t count = 0;
    for (size_t r = 0; r < model->ratio_count; r++)
        for (size_t b = 0; model->weights[r] > 0 && b < job->bags; b++)
            job->member_ratios[count++] = model->ratios[r];
    model->members.count = count;
    return ci_parallel(call, count, fit_member, job);
}

/* Gives the members their ratios' weights. With `all_fitted`, those with none are dropped here. */
static void share_out(const training *job, bool all_fitted) {
    ratio_ensemble *model = job->model;
    committee *kept = &model->members;
    kept->count = 0;
    for (size_t r = 0; r < model->ratio_count; r++) {
        for (size_t b = 0; model->weights[r] > 0 && b < job->bags; b++, kept->count++) {
            kept->members[kept->count] =
                kept->members[all_fitted ? r * job->bags + b : kept->count];
            kept->shares[kept->count] = model->weights[r] / (double)job->bags;
        }
    }
}

static ci_status begin(ci_call *call, const double *ratios, size_t count, training *job) {
    ratio_ensemble *model = job->model;
    job->bags = ci_count(call, "n_estimators");
    job->member_ratios = ci_scratch_unset(call, count * job->bags, sizeof(double));
    model->ratio_count = count;
    model->ratios = ci_keep(call, count, sizeof(double));
    model->weights = ci_keep(call, count, sizeof(double));
    if (!job->member || !job->member_ratios || !model->ratios || !model->weights)
        return CI_ERROR_MEMORY;
    memcpy(model->ratios, ratios, count * sizeof *ratios);
    uniform_weights(count, model->weights);
    return committee_init(call, count * job->bags, &model->members);
}

static ci_status fit_on_all_rows(ci_call *call, training job) {
    job.keeps_members = true;
    CI_TRY(fit_members(call, &job));
    share_out(&job, false);
    return CI_OK;
}

ci_status single_ratio_fit(ci_call *call, const ci_rows *rows, const char *member,
                           ratio_ensemble *model) {
    training job = {.model = model, .member = member, .rows = rows};
    CI_TRY(begin(call, &(double){1}, 1, &job));
    return fit_on_all_rows(call, job);
}

/* Holds out a share of each class, and at least one row. Every class has two or none. */
static ci_status hold_out(ci_call *call, training *job) {
    const ci_rows *rows = job->rows;
    uint32_t *kept = ci_scratch_unset(call, rows->count, sizeof *kept);
    uint32_t *held = ci_scratch_unset(call, rows->count, sizeof *held);
    if (!kept || !held)
        return CI_ERROR_MEMORY;
    rng stream = {ci_random(call)};
    size_t kept_count = 0, held_count = 0;
    for (size_t c = 0; c < rows->classes; c++) {
        size_t size = rows->class_count[c];
        if (size == 0)
            continue;
        size_t taken = (size_t)round(ci_real(call, "validation_fraction") * (double)size);
        taken = smaller(larger(taken, 1), smaller(size - 1, MAX_HELD_PER_CLASS));
        uint32_t *shuffled = memcpy(held + held_count, rows->members[c], size * sizeof *held);
        rng_sample(&stream, shuffled, size, taken);
        memcpy(kept + kept_count, shuffled + taken, (size - taken) * sizeof *kept);
        held_count += taken;
        kept_count += size - taken;
    }
    CI_TRY(ci_subset(call, rows, held, held_count, NULL, &job->held));
    return ci_subset(call, rows, kept, kept_count, NULL, &job->rows);
}

/* Each class's validation rows count as much as the whole class does, or with `balanced` as 1. */
static void weigh_held_rows(const ci_rows *all, const ci_rows *held, bool balanced,
                            double *weights) {
    for (size_t c = 0; c < held->classes; c++) {
        const uint32_t *members = held->members[c];
        size_t count = held->class_count[c];
        double total = 0;
        for (size_t m = 0; m < count; m++)
            total += weights[members[m]] = held->weights ? held->weights[members[m]] : 1;
        for (size_t m = 0; m < count; m++)
            weights[members[m]] *=
                balanced ? 1 / total : (double)all->class_count[c] / (double)count;
    }
}

static ci_status learn_weights(ci_call *call, training job) {
    ratio_ensemble *model = job.model;
    const ci_rows *all = job.rows;
    CI_TRY(hold_out(call, &job));
    size_t values = job.held->count * all->classes, members = model->ratio_count * job.bags;
    double *scores = ci_scratch(call, model->ratio_count, values * sizeof *scores);
    double *row_weights = ci_scratch_unset(call, job.held->count, sizeof *row_weights);
    job.held_scores = ci_scratch_unset(call, members, values * sizeof(double));
    if (!scores || !row_weights || !job.held_scores)
        return CI_ERROR_MEMORY;
    CI_TRY(fit_members(call, &job));
    for (size_t m = 0; m < members; m++)
        dense_add(scores + m / job.bags * values, 1 / (double)job.bags,
                  job.held_scores + m * values, values);
    bool gauss = ci_is(call, "weights", "gauss");
    weigh_held_rows(all, job.held, gauss || ci_is(call, "balance_assets", "true"), row_weights);
    validation held = {model->ratio_count, job.held->count, all->classes, model->ratios, scores,
                       job.held->y,        row_weights};
    if (gauss)
        return search_gauss_weights(call, &held, model->weights);
    asset_weights(&held, ci_real(call, "k"), model->weights);
    return CI_OK;
}

static ci_status choose_ratios(ci_call *call, training *job) {
    const ci_rows *rows = job->rows;
    size_t largest = 0;
    for (size_t c = 0; c < rows->classes; c++)
        largest = larger(largest, rows->class_count[c]);
    double own = (double)largest / (double)rows->class_count[minority_class(rows)];
    if (ci_is(call, "ratios", "auto")) {
        size_t below = ci_count(call, "ratios_below"), above = ci_count(call, "ratios_above");
        double *ratios = ci_scratch_unset(call, below + 1 + above, sizeof *ratios);
        if (!ratios)
            return CI_ERROR_MEMORY;
        double highest = fmin(own, ci_real(call, "max_ratio")); /* `none` is NaN */
        return begin(call, ratios, enumerate_ratios(below, above, highest, ratios), job);
    }
    const double *listed;
    size_t count = ci_list(call, "ratios", &listed);
    if (count == 0)
        return ci_fail(call, CI_ERROR_ARGUMENT, "`ratios` is empty: list some, or say `auto`");
    for (size_t r = 0; r < count; r++)
        if (listed[r] > own)
            ci_note(call, "the majority is too small for the ratio %g, so its bags take every row",
                    listed[r]);
    return begin(call, listed, count, job);
}

ci_status multi_ratio_fit(ci_call *call, const ci_rows *rows, const char *member,
                          ratio_ensemble *model) {
    enum { LEAST_TO_SPLIT = 4 };
    training job = {.model = model, .member = member, .rows = rows};
    CI_TRY(choose_ratios(call, &job));
    if (ci_is(call, "weights", "uniform") || model->ratio_count == 1)
        return fit_on_all_rows(call, job);
    if (rows->class_count[minority_class(rows)] < LEAST_TO_SPLIT) {
        ci_note(call,
                "a class has too few rows to spare any for validation, so weights are uniform");
        return fit_on_all_rows(call, job);
    }
    job.keeps_members = ci_is(call, "refit", "false");
    CI_TRY(learn_weights(call, job));
    if (!job.keeps_members)
        return fit_on_all_rows(call, job);
    share_out(&job, true);
    return CI_OK;
}

ci_status ratio_ensemble_store(ci_call *call, void *state) {
    ratio_ensemble *model = state;
    CI_TRY(ci_store_size(call, &model->ratio_count, UINT32_MAX));
    CI_TRY(ci_store_array(call, &model->ratios, model->ratio_count, sizeof(double)));
    CI_TRY(ci_store_array(call, &model->weights, model->ratio_count, sizeof(double)));
    return committee_store(call, &model->members);
}

size_t ratio_ensemble_inspect(const void *state, const char *name, const double **values) {
    const ratio_ensemble *model = state;
    bool ratios = strcmp(name, "ratios") == 0;
    if (!ratios && strcmp(name, "weights") != 0)
        return 0;
    *values = ratios ? model->ratios : model->weights;
    return model->ratio_count;
}
