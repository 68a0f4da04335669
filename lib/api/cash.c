/* The handle that holds a search's settings. */
#include "search/cash.h"

#include "api/builtins.h"
#include "base/options.h"
#include "search/space.h"

static ci_status set_option(void *context, const char *name, const char *value) {
    return settings_set(context, name, value);
}

static ci_status check_texts(const ci_cash *cash, arena *scratch) {
    const settings *chosen = &cash->settings;
    parser by = {.memory = scratch, .registry = cash->registry};
    step *optimizer;
    space assembled;
    if (chosen->optimizer)
        CI_TRY(pipeline_parse(&by, chosen->optimizer, CI_OPTIMIZER, &optimizer));
    return chosen->space || chosen->exclude ? space_init(&by, chosen, &assembled) : CI_OK;
}

/* Finds mistakes before any data is read. */
static ci_status check_settings(const ci_cash *cash) {
    arena scratch = {0};
    ci_status status = check_texts(cash, &scratch);
    arena_free(&scratch);
    return status;
}

static ci_status init(ci_cash *cash, const ci_registry *registry, const char *options) {
    settings_init(&cash->settings);
    CI_TRY(registry_or_builtins(registry, &cash->registry));
    CI_TRY(options_parse(&cash->memory, options, set_option, &cash->settings));
    objective resolved;
    CI_TRY(settings_objective(&cash->settings, &resolved));
    return check_settings(cash);
}

ci_status ci_cash_new(const ci_registry *registry, const char *options, ci_cash **cash) {
    REQUIRE_OUTPUT(cash);
    ci_cash *made = arena_owner(sizeof *made);
    ci_status status = made ? init(made, registry, options) : CI_ERROR_MEMORY;
    if (status == CI_OK)
        *cash = made;
    else
        ci_cash_free(made);
    return status;
}

void ci_cash_free(ci_cash *cash) {
    if (!cash)
        return;
    ci_registry_free(cash->registry);
    arena_free(&cash->memory);
}

ci_status ci_cash_set(ci_cash *cash, const char *name, const char *value) {
    REQUIRE(cash);
    REQUIRE(name);
    REQUIRE(value);
    const char *kept = arena_text(&cash->memory, value);
    if (!kept)
        return CI_ERROR_MEMORY;
    settings before = cash->settings;
    ci_status status = settings_set(&cash->settings, name, kept);
    if (status == CI_OK)
        status = check_settings(cash);
    if (status != CI_OK)
        cash->settings = before;
    return status;
}

void ci_cash_on_progress(ci_cash *cash, ci_progress_fn progress, void *context) {
    if (!cash)
        return;
    cash->progress = progress;
    cash->progress_context = context;
}

void ci_cash_use_metric(ci_cash *cash, ci_metric_fn metric, void *context) {
    if (!cash)
        return;
    cash->settings.objective.custom = metric;
    cash->settings.objective.context = context;
}

void ci_cash_cancel(ci_cash *cash) {
    if (cash)
        cash->cancels++;
}
