/* Instance hardness threshold: keeps the rows to whose own class a classifier gives the highest
 * score, under stratified cross-validation. Ties, which are common, are broken at random. */
#include "numeric/select.h"
#include "resamplers/undersample.h"

typedef struct validation {
    const ci_rows *rows;
    const char *estimator;
    size_t folds;
    uint32_t *fold_of;
    float *ease; /* per row: its own class's score */
} validation;

static ci_status score_fold(ci_call *call, void *context, size_t fold) {
    const validation *job = context;
    const ci_rows *rows = job->rows, *train, *test;
    uint32_t *trained = ci_scratch_unset(call, rows->count, sizeof *trained);
    uint32_t *tested = ci_scratch_unset(call, divide_up(rows->count, job->folds), sizeof *tested);
    double *scores =
        ci_scratch_unset(call, divide_up(rows->count, job->folds), rows->classes * sizeof *scores);
    if (!trained || !tested || !scores)
        return CI_ERROR_MEMORY;
    size_t count = 0;
    for (uint32_t row = 0; row < rows->count; row++) {
        if (job->fold_of[row] == fold)
            tested[count++] = row;
        else
            trained[row - count] = row;
    }
    CI_TRY(ci_subset(call, rows, trained, rows->count - count, NULL, &train));
    CI_TRY(ci_subset(call, rows, tested, count, NULL, &test));
    CI_TRY(ci_fit_predict(call, job->estimator, train, test, scores));
    for (size_t i = 0; i < count; i++)
        job->ease[tested[i]] = (float)scores[i * rows->classes + (size_t)test->y[i]];
    return CI_OK;
}

static ci_status score_rows(ci_call *call, const void *context, const void **result) {
    validation job = *(const validation *)context;
    const ci_rows *rows = job.rows;
    job.fold_of = ci_scratch_unset(call, rows->count, sizeof *job.fold_of);
    *result = job.ease = ci_keep(call, rows->count, sizeof *job.ease);
    if (!job.fold_of || !job.ease)
        return CI_ERROR_MEMORY;
    for (size_t c = 0, dealt = 0; c < rows->classes; c++) {
        const uint32_t *shuffled = sample_class(call, rows, (int)c, rows->class_count[c]);
        if (!shuffled)
            return CI_ERROR_MEMORY;
        for (size_t i = 0; i < rows->class_count[c]; i++)
            job.fold_of[shuffled[i]] = (uint32_t)(dealt++ % job.folds);
    }
    return ci_parallel(call, job.folds, score_fold, &job);
}

static ci_status keep_easiest(ci_call *call, const ci_rows *rows, int c, const float *ease,
                              uint32_t *kept) {
    size_t count = rows->class_count[c], wanted = shrunk_size(call, rows, c);
    const uint32_t *shuffled = sample_class(call, rows, c, count);
    uint64_t *keys = ci_scratch_unset(call, count, sizeof *keys);
    if (!shuffled || !keys)
        return CI_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = order_key(-ease[shuffled[i]], i);
    select_smallest(keys, count, wanted);
    for (size_t i = 0; i < wanted; i++)
        kept[shuffled[(uint32_t)keys[i]]] = 1;
    return CI_OK;
}

static ci_status resample(ci_call *call, const ci_rows *rows) {
    bool shrinks = false;
    for (int c = 0; c < (int)rows->classes; c++)
        shrinks |= shrunk_size(call, rows, c) < rows->class_count[c];
    if (!shrinks)
        return ci_emit_rows(call, rows);
    validation job = {.rows = rows,
                      .estimator = ci_text(call, "estimator"),
                      .folds = smaller(ci_count(call, "cv"), rows->count)};
    if (job.folds < ci_count(call, "cv"))
        ci_note(call, "cv was lowered to the number of rows");
    const char *key = ci_format(call, "%zu folds of %s", job.folds, job.estimator);
    uint32_t *kept = ci_scratch(call, rows->count, sizeof *kept);
    if (!key || !kept)
        return CI_ERROR_MEMORY;
    /* The seed is the first draw, so trials that differ only in `ratio` share the scores. */
    const void *ease;
    CI_TRY(ci_cached(call, rows, key, ci_random(call), score_rows, &job, &ease));
    for (int c = 0; c < (int)rows->classes; c++)
        CI_TRY(keep_easiest(call, rows, c, ease, kept));
    return emit_kept(call, rows, kept);
}

static const ci_param params[] = {
    {"estimator", CI_PARAM_CLASSIFIER, "random_forest", NULL, "random_forest/knn/linear_svm", NULL,
     "the classifier that judges how hard each row is"},
    {"cv", CI_PARAM_INTEGER, "5", "2..", NULL, NULL, "how many folds it is cross-validated on"},
    UNDER_RATIO_PARAM,
    {0}};

const ci_component instance_hardness_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "instance_hardness",
    .summary = "Keeps the rows that a classifier finds easiest",
    .source = "Smith, Martinez and Giraud-Carrier, Machine Learning 2014",
    .traits = CI_ONLY_SELECTS | CI_MEETS_RATIO,
    .params = params,
    .resample = resample,
};
