#include "summary/component.h"

shelf shelf_of(const ci_component *component) {
    switch (component->role) {
    case CI_RESAMPLER:
        return RESAMPLERS;
    case CI_TRANSFORM:
        return TRANSFORMS;
    case CI_CLASSIFIER:
        return component->traits & CI_ENSEMBLE ? ENSEMBLES : CLASSIFIERS;
    default:
        return OPTIMIZERS;
    }
}

const char *shelf_title(shelf place) {
    static const char *const titles[SHELVES] = {"Resamplers", "Transforms", "Classifiers",
                                                "Ensembles", "Optimizers"};
    return titles[place];
}

const char *role_name(ci_role role) {
    static const char *const names[] = {[CI_RESAMPLER] = "resampler",
                                        [CI_TRANSFORM] = "transform",
                                        [CI_CLASSIFIER] = "classifier",
                                        [CI_OPTIMIZER] = "optimizer"};
    return names[role];
}

const char *param_kind_name(ci_param_kind kind) {
    static const char *const names[] = {
        [CI_PARAM_INTEGER] = "integer",      [CI_PARAM_REAL] = "number",
        [CI_PARAM_CHOICE] = "choice",        [CI_PARAM_LIST] = "list",
        [CI_PARAM_RESAMPLER] = "resampler",  [CI_PARAM_TRANSFORM] = "transform",
        [CI_PARAM_CLASSIFIER] = "classifier"};
    return names[kind];
}

const ci_param *param_at(const ci_component *component, size_t index) {
    return component->params && component->params[index].name ? &component->params[index] : NULL;
}

const char *trait_at(const ci_component *component, size_t index) {
    static const struct {
        unsigned trait;
        const char *words;
    } traits[] = {
        {CI_DETERMINISTIC, "deterministic"},
        {CI_ONE_HOT, "takes nominal columns as indicators"},
        {CI_USES_WEIGHTS, "honours row weights"},
        {CI_ONLY_SELECTS, "outputs only input rows"},
        {CI_KEEPS_INPUT, "keeps every input row"},
        {CI_MEETS_RATIO, "reaches its ratio exactly"},
        {CI_ON_REQUEST, "searched only when named"},
    };
    for (size_t i = 0; i < sizeof traits / sizeof *traits; i++)
        if ((component->traits & traits[i].trait) && index-- == 0)
            return traits[i].words;
    return NULL;
}
