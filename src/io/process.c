#include "io/process.h"

#include "io/output.h"
#include "io/text.h"

#include <cblas.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static ci_cash *_Atomic running;
static _Atomic double last_request = -1;

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void on_signal(int number) {
    ci_cash *cash = running;
    if (!cash || (number != SIGINT && number != SIGUSR1)) {
        output_drop_draft();
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    /* timeout(1) signals its child and then its whole group, which is still one request. */
    double now = seconds_now();
    if (now - atomic_exchange(&last_request, now) > 0.1)
        ci_cash_cancel(cash);
}

/* As it loads, OpenBLAS starts a thread for each CPU that it sees, and each spins for some 30 ms.
 * This runs before any library does, and hides all CPUs but one until process_begin. */
static cpu_set_t allowed_cpus;

static void hide_cpus(void) {
    cpu_set_t only_this = {0};
    CPU_SET((size_t)sched_getcpu(), &only_this);
    if (sched_getaffinity(0, sizeof allowed_cpus, &allowed_cpus) == 0)
        sched_setaffinity(0, sizeof only_this, &only_this);
}

__attribute__((used,
               section(".preinit_array"))) static void (*const before_libraries)(void) = hide_cpus;

void process_begin(void) {
    sched_setaffinity(0, sizeof allowed_cpus, &allowed_cpus);
    /* The search has its own threads, and results would vary with OpenBLAS's count. */
    openblas_set_num_threads(1);
    atexit(output_drop_draft);
    signal(SIGXFSZ, SIG_IGN); /* so that a file-size limit is a write error like any other */

    static const int endings[] = {SIGINT, SIGUSR1, SIGTERM, SIGHUP};
    struct sigaction ours = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, inherited;
    for (size_t i = 0; i < COUNT(endings); i++)
        if (sigaction(endings[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(endings[i], &ours, NULL);
}

void keep_freed_memory(void) {
#ifdef M_TRIM_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

void cancel_on_signal(ci_cash *cash) { running = cash; }

size_t cpus_available(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

typedef struct worker {
    pthread_t thread;
    void (*body)(void *, size_t);
    void *context;
    size_t index;
} worker;

static void *run_worker(void *argument) {
    const worker *self = argument;
    self->body(self->context, self->index);
    return NULL;
}

void run_on_threads(size_t count, void (*body)(void *context, size_t index), void *context) {
    worker *workers = new_zeroed(count, sizeof *workers);
    for (size_t i = 1; i < count; i++) {
        workers[i] = (worker){.body = body, .context = context, .index = i};
        int error = pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]);
        if (error) {
            complain("cannot start thread %zu: %s; lower --threads", i + 1, strerror(error));
            output_drop_draft();
            _Exit(FAILED); /* the other threads are at work, so no exit handler may run */
        }
    }
    if (count)
        body(context, 0);
    for (size_t i = 1; i < count; i++)
        pthread_join(workers[i].thread, NULL);
    free(workers);
}
