/* The settings of a search, which every handle that fits or resamples also takes. */
#ifndef CIMBAL_SEARCH_CASH_H
#define CIMBAL_SEARCH_CASH_H

#include "core/call.h"
#include "data/prepare.h"
#include "search/objective.h"
#include "search/presets.h"

enum { MAX_TRIALS = 10000000 };

typedef enum choice { UNSET, OFF, ON } choice;

/* As the user gave them: 0, NULL or UNSET leaves one to the preset or to the data. */
typedef struct settings {
    const preset *preset;
    objective objective;
    const char *optimizer, *space, *exclude;
    size_t trials, threads, window, folds, repeats, average, seed;
    double time, memory, cache; /* seconds and megabytes */
    choice calibrate, prune, importance;
    bool metric_named;
} settings;

struct ci_cash {
    arena memory;
    ci_registry *registry;
    settings settings;
    ci_progress_fn progress;
    void *progress_context;
    atomic_int cancels;
};

void settings_init(settings *made);

/* `value` must outlive the settings. */
ci_status settings_set(settings *chosen, const char *name, const char *value);

/* What the settings amount to. Refuses ones that conflict. */
ci_status settings_objective(const settings *chosen, objective *resolved);

static inline prepare_style settings_style(const settings *chosen) {
    return chosen->preset->published ? PREPARE_RANKED : PREPARE_FULL;
}

/* A parser that knows the preset's defaults. */
ci_status cash_parser(const ci_cash *cash, arena *memory, parser *made);

/* The threads, cache and limits of one job, whose clock starts when it is opened. */
typedef struct workshop {
    runtime run;
    allowance allowance;
    size_t threads;
    double started;
} workshop;

/* Close it whatever the outcome. Closing spends the requests to cancel. */
ci_status workshop_open(workshop *shop, const ci_cash *cash, const ci_dataset *data, bool cached);
void workshop_close(workshop *shop, ci_cash *cash);

#endif
