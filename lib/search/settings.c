/* Reading the options of ci_cash_new. */
#include "search/cash.h"

#include "base/options.h"
#include "base/sizes.h"
#include "model/model.h"

#include <string.h>

typedef enum option_kind { COUNT, REAL, FLAG, TEXT, PRESET, METRIC } option_kind;

typedef struct option_row {
    const char *name;
    option_kind kind;
    size_t place;
    double low, high;
} option_row;

#define AT(field) offsetof(settings, field)

static const option_row options[] = {
    {"preset", PRESET, 0, 0, 0},
    {"metric", METRIC, 0, 0, 0},
    {"cost_fp", REAL, AT(objective.cost_fp), 1e-12, 1e12},
    {"cost_fn", REAL, AT(objective.cost_fn), 1e-12, 1e12},
    {"min_precision", REAL, AT(objective.min_precision), 1e-6, 1},
    {"optimizer", TEXT, AT(optimizer), 0, 0},
    {"space", TEXT, AT(space), 0, 0},
    {"exclude", TEXT, AT(exclude), 0, 0},
    {"trials", COUNT, AT(trials), 1, MAX_TRIALS},
    {"time", REAL, AT(time), 1e-3, 1e9},
    {"seed", COUNT, AT(seed), 0, SIZE_MAX > UINT32_MAX ? 9e15 : UINT32_MAX},
    {"threads", COUNT, AT(threads), 1, 1024},
    {"window", COUNT, AT(window), 1, 1e5},
    {"folds", COUNT, AT(folds), 2, 100},
    {"repeats", COUNT, AT(repeats), 1, 100},
    {"average", COUNT, AT(average), 1, MAX_MEMBERS},
    {"calibrate", FLAG, AT(calibrate), 0, 0},
    {"prune", FLAG, AT(prune), 0, 0},
    {"importance", FLAG, AT(importance), 0, 0},
    {"memory", REAL, AT(memory), 1, 1e9},
    {"cache", REAL, AT(cache), 0, 1e9},
};

void settings_init(settings *made) {
    *made = (settings){.preset = preset_at(0), .window = 4, .cache = 128};
}

static ci_status set_preset(settings *chosen, const char *value) {
    for (size_t i = 0; preset_at(i); i++) {
        if (strcmp(value, preset_at(i)->name) == 0) {
            chosen->preset = preset_at(i);
            return CI_OK;
        }
    }
    return FAIL(CI_ERROR_ARGUMENT, "option preset is default or paper, not \"%.80s\"", value);
}

static ci_status set_metric(settings *chosen, const char *value) {
    bool cost = strcmp(value, "cost") == 0;
    if (!cost && metric_named(value) == METRIC_COUNT) {
        set_message("unknown metric \"%.80s\"; the metrics are", value);
        for (size_t i = 0; i < METRIC_COUNT; i++)
            set_message("%s %s,", ci_error(), ci_metric_name(i));
        return FAIL(CI_ERROR_ARGUMENT, "%s and cost", ci_error());
    }
    chosen->objective.goal = cost ? GOAL_COST : GOAL_METRIC;
    chosen->objective.metric = cost ? METRIC_GMEAN : metric_named(value);
    chosen->metric_named = !cost;
    return CI_OK;
}

static ci_status set_option(settings *chosen, const option_row *known, const char *value) {
    void *place = (char *)chosen + known->place;
    bool flag;
    switch (known->kind) {
    case COUNT:
        return option_count(known->name, value, (size_t)known->low, (size_t)known->high, place);
    case REAL:
        return option_real(known->name, value, known->low, known->high, place);
    case FLAG:
        CI_TRY(option_flag(known->name, value, &flag));
        *(choice *)place = flag ? ON : OFF;
        return CI_OK;
    case TEXT:
        *(const char **)place = *value ? value : NULL;
        return CI_OK;
    case PRESET:
        return set_preset(chosen, value);
    default:
        return set_metric(chosen, value);
    }
}

ci_status settings_set(settings *chosen, const char *name, const char *value) {
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (strcmp(name, options[i].name) == 0)
            return set_option(chosen, &options[i], value);
    set_message("unknown option \"%.80s\"; the options are", name);
    for (size_t i = 0; i < COUNT_OF(options); i++)
        set_message("%s%s %s", ci_error(), i ? "," : "", options[i].name);
    return CI_ERROR_ARGUMENT;
}

ci_status settings_objective(const settings *chosen, objective *resolved) {
    objective made = chosen->objective;
    bool costs = made.goal == GOAL_COST || made.cost_fp > 0 || made.cost_fn > 0;
    bool precision = made.min_precision > 0, custom = made.custom != NULL;
    bool named = chosen->metric_named && !(precision && made.metric == METRIC_RECALL);
    if (costs + precision + (custom || named) > 1)
        return FAIL(CI_ERROR_ARGUMENT,
                    "give only one of a metric, the costs cost_fp and cost_fn, and min_precision");
    made.goal = custom ? GOAL_CUSTOM : costs ? GOAL_COST : precision ? GOAL_PRECISION : GOAL_METRIC;
    made.cost_fp = made.cost_fp > 0 ? made.cost_fp : 1;
    made.cost_fn = made.cost_fn > 0 ? made.cost_fn : 1;
    made.tuned = chosen->calibrate == UNSET ? !chosen->preset->published : chosen->calibrate == ON;
    if (!made.tuned && (precision || chosen->average > 1))
        return FAIL(CI_ERROR_ARGUMENT, "%s needs calibrate=true",
                    precision ? "min_precision" : "averaging pipelines");
    *resolved = made;
    return CI_OK;
}

ci_status cash_parser(const ci_cash *cash, arena *memory, parser *made) {
    *made = (parser){.memory = memory, .registry = cash->registry};
    const char *defaults = cash->settings.preset->defaults;
    for (slice rest = defaults ? slice_of(defaults) : (slice){0}, piece;
         slice_next(&rest, ";", &piece);) {
        step *parsed;
        CI_TRY(step_parse(made, piece, &parsed));
        parsed->next = (step *)made->defaults;
        made->defaults = parsed;
    }
    return CI_OK;
}
