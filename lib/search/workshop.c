/* Setting up what one job draws on. */
#include "search/cash.h"

#include "base/clock.h"

static size_t bytes_of(double megabytes) {
    return (size_t)fmin(megabytes * 1e6, (double)(SIZE_MAX / 2));
}

ci_status workshop_open(workshop *shop, const ci_cash *cash, const ci_dataset *data, bool cached) {
    const settings *chosen = &cash->settings;
    *shop = (workshop){.run = {.registry = cash->registry, .cancels = &cash->cancels},
                       .started = clock_seconds()};
    if (chosen->time > 0)
        shop->run.deadline = shop->started + chosen->time;
    size_t cache_bytes = cached ? bytes_of(chosen->cache) : 0;
    if (chosen->memory > 0) {
        size_t limit = bytes_of(chosen->memory), table = data->memory.bytes;
        if (table >= limit)
            return FAIL(CI_ERROR_MEMORY, "the table alone takes %.1f MB, and memory=%g allows less",
                        (double)table / 1e6, chosen->memory);
        shop->allowance.limit = limit - table;
        shop->run.allowance = &shop->allowance;
        if (cache_bytes > shop->allowance.limit / 8)
            cache_bytes = shop->allowance.limit / 8;
    }
    CI_TRY(cache_new(cache_bytes, &shop->run.cache));
    shop->threads = chosen->threads ? chosen->threads : cpus_available();
    return pool_new(shop->threads, &shop->run.pool);
}

void workshop_close(workshop *shop, ci_cash *cash) {
    pool_free(shop->run.pool);
    cache_free(shop->run.cache);
    cash->cancels = 0;
}
