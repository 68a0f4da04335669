/* What a classifier or a transform owes. The host itself refuses scores that are out of range. */
#include "api/conformance/checks.h"

#include "base/text.h"

#include <string.h>

static ci_status fit(exam *sitting, const char *options, size_t slot) {
    const char *plain = arena_format(&sitting->memory, "calibrate=false, %s", options);
    if (!plain)
        return CI_ERROR_MEMORY;
    ci_classifier *classifier;
    CI_TRY(ci_classifier_new(sitting->registry, sitting->pipeline, plain, &classifier));
    ci_status status = ci_classifier_fit(classifier, sitting->data, &sitting->models[slot]);
    ci_classifier_free(classifier);
    return status;
}

/* Predicts the sample with the first model in one go, and with the second `batch` rows at a time.
 */
static ci_status predictions_agree(exam *sitting, size_t batch, bool *agree) {
    const ci_dataset *data = sitting->data;
    size_t classes = data->schema.class_count, cells = data->rows * classes;
    double *first = arena_unset(&sitting->memory, cells, 2 * sizeof *first);
    if (!first)
        return CI_ERROR_MEMORY;
    CI_TRY(ci_model_predict(sitting->models[0], data, NULL, first));
    for (size_t i = 0; i < data->rows; i += batch)
        CI_TRY(ci_model_predict_doubles(
            sitting->models[1], data->values + i * data->schema.column_count,
            smaller(batch, data->rows - i), CI_ROW_MAJOR, NULL, first + cells + i * classes));
    *agree = memcmp(first, first + cells, cells * sizeof *first) == 0;
    return CI_OK;
}

static ci_status require_agreement(exam *sitting, size_t batch, const char *difference) {
    bool agree;
    CI_TRY(predictions_agree(sitting, batch, &agree));
    return agree ? CI_OK : BROKEN("its scores differ %s", difference);
}

static ci_status survives_saving(exam *sitting) {
    void *bytes;
    size_t size;
    CI_TRY(fit(sitting, "threads=1", 0));
    CI_TRY(ci_model_to_bytes(sitting->models[0], &bytes, &size));
    ci_status status = ci_model_from_bytes(sitting->registry, bytes, size, &sitting->models[1]);
    ci_free(bytes);
    CI_TRY(status);
    return require_agreement(sitting, sitting->data->rows, "after saving and loading");
}

static ci_status ignores_batches(exam *sitting) {
    CI_TRY(fit(sitting, "threads=1", 0));
    CI_TRY(fit(sitting, "threads=1", 1));
    return require_agreement(sitting, 1, "when rows come one at a time");
}

static ci_status repeats(exam *sitting) {
    CI_TRY(fit(sitting, "threads=1", 0));
    CI_TRY(fit(sitting, "threads=3", 1));
    return require_agreement(sitting, sitting->data->rows, "between two fits from one seed");
}

static ci_status ignores_seed(exam *sitting) {
    CI_TRY(fit(sitting, "seed=1", 0));
    CI_TRY(fit(sitting, "seed=2", 1));
    return require_agreement(sitting, sitting->data->rows,
                             "between seeds, but it declares CI_DETERMINISTIC");
}

static ci_status heeds_weights(exam *sitting) {
    bool agree;
    CI_TRY(fit(sitting, "threads=1", 0));
    CI_TRY(ci_dataset_set_weights(sitting->data, NULL));
    CI_TRY(fit(sitting, "threads=1", 1));
    /* A model that fits its rows exactly shows the weights only between them. */
    for (size_t i = 1; i < sitting->data->rows * sitting->data->schema.column_count; i++)
        sitting->data->values[i - 1] = sitting->data->values[i];
    CI_TRY(predictions_agree(sitting, sitting->data->rows, &agree));
    return agree ? BROKEN("it declares CI_USES_WEIGHTS, but weights change nothing") : CI_OK;
}

static ci_status learns(exam *sitting) {
    ci_scores *scores;
    CI_TRY(fit(sitting, "threads=1", 0));
    CI_TRY(ci_model_score(sitting->models[0], sitting->data, &scores));
    double area = ci_scores_metric(scores, "roc_auc");
    ci_scores_free(scores);
    return area >= 0.75 ? CI_OK : BROKEN("its ROC AUC on easy training rows is only %.2f", area);
}

const check model_checks[] = {
    {"learns classes that are easy to tell apart", 0, SAMPLE_PLAIN, learns},
    {"predicts the same after saving and loading", 0, SAMPLE_PLAIN, survives_saving},
    HARD_SAMPLES(survives_saving),
    {"predicts a row the same alone as among others", 0, SAMPLE_PLAIN, ignores_batches},
    {"repeats from a seed on any number of threads", 0, SAMPLE_PLAIN, repeats},
    {"does not depend on the seed", CI_DETERMINISTIC, SAMPLE_PLAIN, ignores_seed},
    {"heeds row weights", CI_USES_WEIGHTS, SAMPLE_WEIGHTED, heeds_weights},
    {"works across its search ranges", 0, SAMPLE_PLAIN, check_search_ranges},
    {0},
};
