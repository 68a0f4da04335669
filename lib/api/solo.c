#include "api/solo.h"

#include "model/model.h"

#include <string.h>

static ci_status init(solo *made, const ci_registry *registry, const char *text,
                      const char *options, ci_role ending) {
    parser by;
    CI_TRY(ci_cash_new(registry, options, &made->cash));
    CI_TRY(cash_parser(made->cash, &made->memory, &by));
    if (ending == CI_CLASSIFIER) {
        step *parts[MAX_MEMBERS];
        size_t count;
        objective wanted;
        CI_TRY(settings_objective(&made->cash->settings, &wanted));
        CI_TRY(pipelines_parse(&by, text, wanted.tuned ? MAX_MEMBERS : 1, parts, &count));
        made->steps = parts[0];
        made->text = pipelines_text(&made->memory, parts, count);
    } else {
        CI_TRY(pipeline_parse(&by, text, ending, &made->steps));
        made->text = pipeline_text(&made->memory, made->steps);
    }
    return made->text ? CI_OK : CI_ERROR_MEMORY;
}

ci_status solo_new(size_t size, const ci_registry *registry, const char *text, const char *options,
                   ci_role ending, void *handle) {
    solo *made = arena_owner(size);
    ci_status status = made ? init(made, registry, text, options, ending) : CI_ERROR_MEMORY;
    if (status == CI_OK)
        memcpy(handle, &made, sizeof made);
    else
        solo_free(made);
    return status;
}

void solo_free(solo *handle) {
    if (!handle)
        return;
    ci_cash_free(handle->cash);
    arena_free(&handle->memory);
}

/* There is no best so far to return, so this is the request that abandons a search. */
void solo_cancel(solo *handle) {
    if (handle)
        handle->cash->cancels += 2;
}

ci_status solo_run(solo *handle, const ci_dataset *data, bool weighted, solo_fn job, void *output) {
    workshop shop;
    ci_status status = workshop_open(&shop, handle->cash, data, false);
    call root = call_root(&shop.run, NULL, handle->cash->settings.seed);
    labels table;
    if (status == CI_OK)
        status = runtime_check(&shop.run);
    if (status == CI_OK)
        status = labels_init(&root.scratch, data, weighted, &table);
    if (status == CI_OK)
        status = job(handle, &root, &table, output);
    status = call_end(&root, status);
    workshop_close(&shop, handle->cash);
    return status;
}
