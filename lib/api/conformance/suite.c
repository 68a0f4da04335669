/* Running the checks that suit a component. */
#include "api/conformance/checks.h"

#include "api/builtins.h"
#include "base/text.h"
#include "search/cash.h"

static const char *partner(void) { return preset_at(0)->partner; }

static ci_status try_trials(ci_search *search) {
    for (;;) {
        ci_trial *trial;
        CI_TRY(ci_search_ask(search, &trial));
        if (!trial)
            return CI_OK;
        ci_status status = ci_search_evaluate(search, trial);
        if (status == CI_OK && ci_trial_error(trial))
            status = BROKEN("%s: %s", ci_trial_pipeline(trial), ci_trial_error(trial));
        if (status == CI_OK)
            status = ci_search_tell(search, trial);
        ci_trial_free(trial);
        CI_TRY(status);
    }
}

ci_status check_search_ranges(exam *sitting) {
    ci_role role = sitting->component->role;
    const char *options =
        arena_format(&sitting->memory,
                     "optimizer=random, trials=6, folds=2, repeats=1, threads=1, space=%s;%s;%s",
                     sitting->component->name, role == CI_RESAMPLER ? "" : NO_STEP,
                     role == CI_CLASSIFIER ? "" : partner());
    if (!options)
        return CI_ERROR_MEMORY;
    ci_cash *cash;
    ci_search *search;
    CI_TRY(ci_cash_new(sitting->registry, options, &cash));
    ci_status status = ci_search_new(cash, sitting->data, &search);
    if (status == CI_OK)
        status = try_trials(search);
    ci_search_free(search);
    ci_cash_free(cash);
    return status;
}

static ci_status sit(const ci_registry *registry, const ci_component *component,
                     const check *paper) {
    exam sitting = {.registry = registry, .component = component, .pipeline = component->name};
    if (component->role == CI_TRANSFORM)
        sitting.pipeline = arena_format(&sitting.memory, "%s | %s", component->name, partner());
    ci_status status = sitting.pipeline ? sample_make(&sitting.memory, paper->sample, &sitting.data)
                                        : CI_ERROR_MEMORY;
    if (status == CI_OK)
        status = paper->run(&sitting);
    for (size_t i = 0; i < COUNT_OF(sitting.models); i++) {
        ci_model_free(sitting.models[i]);
        ci_dataset_free(sitting.outputs[i]);
    }
    ci_dataset_free(sitting.data);
    arena_free(&sitting.memory);
    return status;
}

static ci_status run_checks(const ci_registry *registry, const char *name, ci_check_fn report,
                            void *context) {
    const entry *found;
    CI_TRY(registry_require(registry, slice_of(name), &found));
    const ci_component *component = &found->component;
    char first_failure[MESSAGE_SIZE] = "";
    for (const check *paper = component->role == CI_RESAMPLER   ? resampler_checks
                              : component->role == CI_OPTIMIZER ? optimizer_checks
                                                                : model_checks;
         paper->name; paper++) {
        if ((component->traits & paper->traits) != paper->traits)
            continue;
        bool passed = sit(registry, component, paper) == CI_OK;
        if (!passed && !*first_failure)
            format_into(first_failure, sizeof first_failure, "\"%s\": %s", paper->name, ci_error());
        if (report)
            report(context, paper->name, passed ? NULL : ci_error());
    }
    return *first_failure ? BROKEN("%s fails the check %s", component->name, first_failure) : CI_OK;
}

ci_status ci_registry_check(const ci_registry *registry, const char *name, ci_check_fn report,
                            void *context) {
    REQUIRE(name);
    ci_registry *own;
    CI_TRY(registry_or_builtins(registry, &own));
    ci_status status = run_checks(own, name, report, context);
    ci_registry_free(own);
    return status;
}
