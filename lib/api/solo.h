/* What the handles on one component share: settings, and parsed pipeline text. */
#ifndef CIMBAL_API_SOLO_H
#define CIMBAL_API_SOLO_H

#include "search/cash.h"

typedef struct solo {
    arena memory;
    ci_cash *cash;
    const char *text;
    step *steps; /* of the first pipeline, where the text averages several */
} solo;

/* Allocates `size` zeroed bytes that start with a solo, and stores their address at `handle`. */
ci_status solo_new(size_t size, const ci_registry *registry, const char *text, const char *options,
                   ci_role ending, void *handle);
void solo_free(solo *handle);
void solo_cancel(solo *handle);

/* Runs `job` with the handle's threads and limits, and with `data` labelled. */
typedef ci_status (*solo_fn)(solo *handle, call *root, const labels *table, void *output);
ci_status solo_run(solo *handle, const ci_dataset *data, bool weighted, solo_fn job, void *output);

#endif
