/* The protocols that a search can follow. Only this table names components. */
#ifndef CIMBAL_SEARCH_PRESETS_H
#define CIMBAL_SEARCH_PRESETS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct preset {
    const char *name;
    bool published; /* the paper's folds, preprocessing and decision; no racing and no limits */
    size_t trials;  /* 0 to choose by the table's size */
    const char *optimizer;
    const char *space;            /* NULL for every component at its own ranges */
    const char *defaults;         /* steps whose values replace their components' defaults */
    const char *const *portfolio; /* pipelines to start with, then NULL */
    const char *partner;          /* the classifier that a plugin's step is first tried with */
    const char *baseline, *large_baseline;
    const char *sampler; /* shrinks a large table, by its parameter `share` */
} preset;

/* The default comes first, and NULL last. */
const preset *preset_at(size_t index);

#endif
