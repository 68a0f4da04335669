/* The library's side of a ci_call: one component at work, and what it may draw on. */
#ifndef CIMBAL_CORE_CALL_H
#define CIMBAL_CORE_CALL_H

#include "base/archive.h"
#include "base/pool.h"
#include "base/rng.h"
#include "core/cache.h"
#include "core/frame.h"
#include "core/pipeline.h"

#include <pthread.h>

/* Notes that any thread may add to. */
typedef struct notebook {
    pthread_mutex_t lock;
    arena memory;
    notes notes;
} notebook;

/* What all the calls of one job share. Every member is optional. */
typedef struct runtime {
    const ci_registry *registry;
    pool *pool;
    cache *cache;
    allowance *allowance;
    notebook *notebook;
    const atomic_int *cancels; /* work stops once this is above `cancels_ignored` */
    int cancels_ignored;
    double deadline; /* on clock_seconds(); 0 for none */
} runtime;

/* Counts work. What is spent is also charged to the parent. */
typedef struct meter {
    _Atomic uint64_t spent;
    uint64_t limit; /* 0 for none */
    struct meter *parent;
} meter;

typedef struct call {
    ci_call api;
    const runtime *run;
    meter *meter;
    const ci_component *component;
    const step *step; /* its parameters; NULL when predicting, saving or loading */
    rng stream;
    unsigned depth;
    arena scratch;
    arena *keep; /* NULL where nothing outlives the call */
    struct pin *pins;

    struct emitter *output; /* while resampling */
    archive *file;          /* while saving or loading */
    const uint32_t *categories;

    /* A broken contract fails the call even if the component ignores it. */
    ci_status fault;
    const char *fault_message;
} call;

static inline call *call_of(ci_call *api) { return (call *)api; }

/* Each call that is made must be ended. */
call call_root(const runtime *run, meter *work, uint64_t seed);
call call_child(const call *parent, uint64_t seed);

/* A child in which a step's component works on rows of that shape. */
call call_step(const call *parent, const step *working, const ci_rows *rows, uint64_t seed);

/* Frees the call's scratch memory, and passes on its fault or else `status`. */
ci_status call_end(call *ended, ci_status status);

/* The same after a component's own function has run: a failure's message gets its name. */
ci_status call_end_component(call *ended, ci_status status);

/* Records the failure that was just reported as the call's fault, and returns it. */
ci_status call_fault(call *broken, ci_status status);

static inline arena *call_keep(call *of) { return of->keep ? of->keep : &of->scratch; }

/* CI_STOPPED once the job is cancelled or past its deadline. */
ci_status runtime_check(const runtime *run);
ci_status call_work(call *working, uint64_t amount);
ci_status call_parallel(call *parent, size_t count, ci_task_fn task, void *context);

/* The frame, if work on it is worth cache space; else NULL. */
static inline const frame *if_recurring(const frame *rows) { return rows->transient ? NULL : rows; }

/* Runs `compute` in a child whose kept memory lasts at least as long as the parent's scratch. With
 * `rows`, looks in the cache first, under them and `key`, and leaves the result there. */
ci_status call_cached(call *parent, const frame *rows, uint64_t key, uint64_t seed,
                      ci_compute_fn compute, const void *context, const void **result);

extern const ci_host host_services;

#endif
