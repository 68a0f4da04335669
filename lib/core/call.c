#include "core/call.h"

#include "base/clock.h"

#include <string.h>

/* A cache item that a call is using. */
typedef struct pin {
    cache_item *item;
    struct pin *next;
} pin;

call call_root(const runtime *run, meter *work, uint64_t seed) {
    return (call){.api.host = &host_services,
                  .run = run,
                  .meter = work,
                  .stream = {seed},
                  .scratch.allowance = run->allowance};
}

call call_child(const call *parent, uint64_t seed) {
    call child = call_root(parent->run, parent->meter, seed);
    child.api = parent->api;
    child.component = parent->component;
    child.step = parent->step;
    child.depth = parent->depth + 1;
    return child;
}

call call_step(const call *parent, const step *working, const ci_rows *rows, uint64_t seed) {
    call child = call_child(parent, seed);
    child.api.columns = rows->columns;
    child.api.classes = rows->classes;
    child.component = &working->entry->component;
    child.step = working;
    clear_message();
    return child;
}

ci_status call_fault(call *broken, ci_status status) {
    if (status != CI_OK && broken->fault == CI_OK) {
        broken->fault_message = arena_text(&broken->scratch, ci_error());
        broken->fault = broken->fault_message ? status : CI_ERROR_MEMORY;
    }
    return status;
}

ci_status call_end(call *ended, ci_status status) {
    if (ended->fault != CI_OK)
        status =
            ended->fault_message ? FAIL(ended->fault, "%s", ended->fault_message) : OUT_OF_MEMORY();
    for (pin *held = ended->pins; held; held = held->next)
        cache_drop(ended->run->cache, held->item);
    arena_free(&ended->scratch);
    return status;
}

ci_status call_end_component(call *ended, ci_status status) {
    status = call_end(ended, status);
    if (status == CI_OK)
        return CI_OK;
    const char *name = ended->component->name;
    if ((unsigned)status > CI_STOPPED)
        return FAIL(CI_ERROR_PLUGIN, "%s: it returned %d, which is no ci_status", name, status);
    if (!*ci_error())
        return FAIL(status, "%s: %s", name,
                    status == CI_ERROR_MEMORY ? "out of memory" : "it failed, and gave no reason");
    return status == CI_STOPPED ? status : FAIL(status, "%s: %s", name, ci_error());
}

ci_status runtime_check(const runtime *run) {
    if (run->cancels &&
        atomic_load_explicit(run->cancels, memory_order_relaxed) > run->cancels_ignored)
        return FAIL(CI_STOPPED, "cancelled");
    if (run->deadline > 0 && clock_seconds() > run->deadline)
        return FAIL(CI_STOPPED, "the time budget ran out");
    return CI_OK;
}

ci_status call_work(call *working, uint64_t amount) {
    for (meter *m = working->meter; m; m = m->parent) {
        uint64_t spent =
            atomic_fetch_add_explicit(&m->spent, amount, memory_order_relaxed) + amount;
        if (m->limit && spent > m->limit)
            return FAIL(CI_STOPPED, "too costly for this search");
    }
    return runtime_check(working->run);
}

typedef struct fan_out {
    call *parent;
    uint64_t seed;
    ci_task_fn task;
    void *context;
    pthread_mutex_t lock;
} fan_out;

static ci_status run_task(void *context, size_t index) {
    fan_out *fan = context;
    CI_TRY(runtime_check(fan->parent->run));
    arena kept = {.allowance = fan->parent->run->allowance};
    call child = call_child(fan->parent, seed_for(fan->seed, index));
    child.keep = &kept;
    ci_status status = call_end(&child, fan->task(&child.api, fan->context, index));
    if (kept.newest) {
        pthread_mutex_lock(&fan->lock);
        arena_merge(call_keep(fan->parent), &kept);
        pthread_mutex_unlock(&fan->lock);
    }
    return status;
}

ci_status call_parallel(call *parent, size_t count, ci_task_fn task, void *context) {
    fan_out fan = {parent, rng_next(&parent->stream), task, context, PTHREAD_MUTEX_INITIALIZER};
    ci_status status = pool_for(parent->run->pool, count, run_task, &fan);
    pthread_mutex_destroy(&fan.lock);
    return status;
}

static ci_status compute_into(call *parent, arena *keep, meter *work, uint64_t seed,
                              ci_compute_fn compute, const void *context, const void **result) {
    call child = call_child(parent, seed);
    child.keep = keep;
    child.meter = work;
    return call_end(&child, compute(&child.api, context, result));
}

static ci_status compute_item(call *parent, uint64_t key, uint64_t seed, ci_compute_fn compute,
                              const void *context, cache_item **added) {
    arena memory = {.allowance = parent->run->allowance};
    cache_item *item = arena_zeroed(&memory, 1, sizeof *item);
    if (!item)
        return CI_ERROR_MEMORY;
    meter work = {.parent = parent->meter};
    ci_status status = compute_into(parent, &memory, &work, seed, compute, context, &item->result);
    if (status != CI_OK) {
        arena_free(&memory);
        return status;
    }
    item->memory = memory;
    item->key = key;
    item->work = work.spent;
    *added = cache_add(parent->run->cache, item);
    return CI_OK;
}

ci_status call_cached(call *parent, const frame *rows, uint64_t key, uint64_t seed,
                      ci_compute_fn compute, const void *context, const void **result) {
    if (!rows || !parent->run->cache)
        return compute_into(parent, &parent->scratch, parent->meter, seed, compute, context,
                            result);
    pin *held = arena_zeroed(&parent->scratch, 1, sizeof *held);
    if (!held)
        return CI_ERROR_MEMORY;
    key = seed_for(frame_digest(rows), key);
    bool hit = (held->item = cache_find(parent->run->cache, key)) != NULL;
    if (!hit)
        CI_TRY(compute_item(parent, key, seed, compute, context, &held->item));
    held->next = parent->pins;
    parent->pins = held;
    *result = held->item->result;
    return hit ? call_work(parent, held->item->work) : CI_OK;
}
