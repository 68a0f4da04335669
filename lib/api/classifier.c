/* Fitting one pipeline: ci_classifier, and ci_ensemble, which also shows its ratios. */
#include "api/solo.h"
#include "search/result.h"

struct ci_classifier {
    solo base;
};

struct ci_ensemble {
    solo base;
    size_t count;
    double *ratios, *weights;
};

static ci_status fit_plain(solo *handle, call *root, const labels *table, void *output) {
    ci_model **model = output;
    const frame *rows;
    recruit only;
    CI_TRY(model_start(&root->scratch, handle->cash->registry, table,
                       settings_style(&handle->cash->settings), model, &rows));
    CI_TRY(recruit_fit(*root->run, handle->steps, rows, root->stream.state, &only));
    ci_status status = model_enlist(*model, &only, handle->steps, 1);
    recruit_free(&only);
    return status;
}

static ci_status fit(solo *handle, const ci_dataset *data, ci_model **model) {
    objective wanted;
    CI_TRY(settings_objective(&handle->cash->settings, &wanted));
    if (wanted.tuned)
        return fit_tuned_model(handle->cash, data, handle->text, model);
    ci_status status = solo_run(handle, data, true, fit_plain, model);
    if (status != CI_OK) {
        ci_model_free(*model);
        *model = NULL;
    }
    return status;
}

ci_status ci_classifier_new(const ci_registry *registry, const char *pipeline, const char *options,
                            ci_classifier **classifier) {
    REQUIRE_OUTPUT(classifier);
    REQUIRE(pipeline);
    return solo_new(sizeof **classifier, registry, pipeline, options, CI_CLASSIFIER, classifier);
}

ci_status ci_classifier_fit(ci_classifier *classifier, const ci_dataset *data, ci_model **model) {
    REQUIRE_OUTPUT(model);
    REQUIRE(classifier);
    REQUIRE(data);
    return fit(&classifier->base, data, model);
}

void ci_classifier_cancel(ci_classifier *classifier) { solo_cancel((solo *)classifier); }
void ci_classifier_free(ci_classifier *classifier) { solo_free((solo *)classifier); }

ci_status ci_ensemble_new(const ci_registry *registry, const char *pipeline, const char *options,
                          ci_ensemble **ensemble) {
    REQUIRE_OUTPUT(ensemble);
    REQUIRE(pipeline);
    return solo_new(sizeof **ensemble, registry, pipeline, options, CI_CLASSIFIER, ensemble);
}

static ci_status copy_ratios(ci_ensemble *ensemble, const ci_model *model) {
    const double *ratios, *weights;
    size_t count = ci_model_inspect(model, "ratios", &ratios);
    if (count == 0 || ci_model_inspect(model, "weights", &weights) != count)
        return CI_OK;
    ensemble->ratios = arena_copy(&ensemble->base.memory, ratios, count, sizeof *ratios);
    ensemble->weights = arena_copy(&ensemble->base.memory, weights, count, sizeof *weights);
    if (!ensemble->ratios || !ensemble->weights)
        return CI_ERROR_MEMORY;
    ensemble->count = count;
    return CI_OK;
}

ci_status ci_ensemble_fit(ci_ensemble *ensemble, const ci_dataset *data, ci_model **model) {
    REQUIRE_OUTPUT(model);
    REQUIRE(ensemble);
    REQUIRE(data);
    arena_release(&ensemble->base.memory, ensemble->ratios);
    arena_release(&ensemble->base.memory, ensemble->weights);
    ensemble->ratios = ensemble->weights = NULL;
    ensemble->count = 0;
    CI_TRY(fit(&ensemble->base, data, model));
    ci_status status = copy_ratios(ensemble, *model);
    if (status != CI_OK) {
        ci_model_free(*model);
        *model = NULL;
    }
    return status;
}

size_t ci_ensemble_ratios(const ci_ensemble *ensemble, const double **ratios,
                          const double **weights) {
    if (ratios)
        *ratios = ensemble ? ensemble->ratios : NULL;
    if (weights)
        *weights = ensemble ? ensemble->weights : NULL;
    return ensemble ? ensemble->count : 0;
}

void ci_ensemble_cancel(ci_ensemble *ensemble) { solo_cancel((solo *)ensemble); }
void ci_ensemble_free(ci_ensemble *ensemble) { solo_free((solo *)ensemble); }
