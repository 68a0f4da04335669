/* Bagging (Breiman, 1996) in which a resampler balances each bootstrap sample. The sample is drawn
 * class by class, so that no member loses the minority. */
#include "base/rng.h"
#include "base/sizes.h"
#include "ensembles/bags.h"
#include "ensembles/committee.h"

#include <math.h>

typedef struct training {
    const ci_rows *rows;
    const char *member;
    double fraction;
    bool bootstrap;
    committee *model;
} training;

static ci_status fit_member(ci_call *call, void *context, size_t index) {
    const training *job = context;
    const ci_rows *rows = job->rows, *sample;
    uint32_t *drawn = ci_scratch_unset(call, rows->count, sizeof *drawn);
    if (!drawn)
        return CI_ERROR_MEMORY;
    rng stream = {ci_random(call)};
    size_t count = 0;
    for (size_t c = 0; c < rows->classes; c++) {
        size_t size = rows->class_count[c];
        size_t taken = smaller(size, larger(1, (size_t)round(job->fraction * (double)size)));
        for (size_t i = 0; job->bootstrap && i < taken; i++)
            drawn[count + i] = rows->members[c][rng_below(&stream, size)];
        if (!job->bootstrap && taken > 0)
            CI_TRY(draw_distinct(call, rows->members[c], size, taken, drawn + count));
        count += taken;
    }
    CI_TRY(ci_subset(call, rows, drawn, count, NULL, &sample));
    return ci_fit(call, job->member, sample, &job->model->members[index]);
}

static ci_status fit(ci_call *call, const ci_rows *rows, void *state) {
    training job = {
        .rows = rows,
        .member = ci_format(call, "%s | %s", ci_text(call, "sampler"), ci_text(call, "estimator")),
        .fraction = ci_real(call, "max_samples"),
        .bootstrap = ci_is(call, "bootstrap", "true"),
        .model = state};
    if (!job.member)
        return CI_ERROR_MEMORY;
    CI_TRY(committee_init(call, ci_count(call, "n_estimators"), job.model));
    return ci_parallel(call, job.model->count, fit_member, &job);
}

static const ci_param params[] = {
    {"estimator", CI_PARAM_CLASSIFIER, "decision_tree", NULL, NULL, NULL,
     "the classifier that is fitted on each sample"},
    {"sampler", CI_PARAM_RESAMPLER, "random_under", NULL, NULL, NULL,
     "the resampler that balances each sample"},
    {"n_estimators", CI_PARAM_INTEGER, "10", "1..100000", "10..100:log", NULL,
     "how many samples to draw"},
    {"max_samples", CI_PARAM_REAL, "1", "0<..1", NULL, NULL,
     "the share of each class that a sample draws"},
    {"bootstrap", CI_PARAM_CHOICE, "true", "false/true", NULL, NULL, "draw with replacement"},
    {0},
};

const ci_component balanced_bagging_component = {
    CI_COMPONENT_HEAD,
    .role = CI_CLASSIFIER,
    .name = "balanced_bagging",
    .summary = "Averages a classifier over bootstrap samples that any resampler balances",
    .source = "Wang and Yao, Diversity Analysis on Imbalanced Data Sets by Using Ensemble Models, "
              "IEEE CIDM 2009",
    .traits = CI_ENSEMBLE | CI_USES_WEIGHTS,
    .params = params,
    .state_size = sizeof(committee),
    .fit = fit,
    .predict = committee_predict,
    .store = committee_store,
};
