#include "base/pool.h"

#include "base/arena.h"
#include "base/text.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef struct loop {
    struct loop *older;
    pool_fn body;
    void *context;
    size_t count, next, running;
    size_t failed_at;
    ci_status status;
    char message[MESSAGE_SIZE];
} loop;

struct pool {
    arena memory;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    loop *newest;
    unsigned signals;
    bool closing;
    pthread_t *threads;
    size_t thread_count;
};

size_t cpus_available(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
    long online = sysconf(_SC_NPROCESSORS_ONLN); /* there are more than a cpu_set_t holds */
    return online > 0 ? (size_t)online : 1;
}

/* The functions from here to `work` are entered and left with the lock held. */
static void run_next(pool *workers, loop *job) {
    size_t index = job->next++;
    job->running++;
    pthread_mutex_unlock(&workers->lock);
    ci_status status = job->body(job->context, index);
    pthread_mutex_lock(&workers->lock);
    if (status != CI_OK && index < job->failed_at) {
        job->failed_at = index;
        job->status = status;
        job->next = job->count;
        format_into(job->message, sizeof job->message, "%s", ci_error());
    }
    if (--job->running == 0 && job->next == job->count)
        pthread_cond_broadcast(&workers->changed);
}

/* A waiting thread helps only with loops newer than the one that it waits in, since an older one
 * may hold a body that waits for this thread. Of those the oldest has the largest pieces. */
static void help_or_wait(pool *workers, const loop *inside) {
    loop *chosen = NULL;
    for (loop *job = workers->newest; job != inside; job = job->older)
        if (job->next < job->count)
            chosen = job;
    if (chosen)
        run_next(workers, chosen);
    else
        pthread_cond_wait(&workers->changed, &workers->lock);
}

static void *work(void *argument) {
    pool *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (!workers->closing)
        help_or_wait(workers, NULL);
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

ci_status pool_new(size_t threads, pool **workers) {
    *workers = NULL;
    if (threads < 2)
        return CI_OK;
    pool *made = arena_owner(sizeof *made);
    if (!made)
        return CI_ERROR_MEMORY;
    made->threads = arena_zeroed(&made->memory, threads - 1, sizeof *made->threads);
    if (!made->threads) {
        arena_free(&made->memory);
        return CI_ERROR_MEMORY;
    }
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->changed, NULL);
    /* Where the system refuses a thread, fewer give the same results. */
    while (made->thread_count < threads - 1 &&
           pthread_create(&made->threads[made->thread_count], NULL, work, made) == 0)
        made->thread_count++;
    *workers = made;
    return CI_OK;
}

void pool_free(pool *workers) {
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->closing = true;
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
    for (size_t i = 0; i < workers->thread_count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->changed);
    pthread_mutex_destroy(&workers->lock);
    arena_free(&workers->memory);
}

ci_status pool_for(pool *workers, size_t count, pool_fn body, void *context) {
    if (!workers || count < 2) {
        for (size_t i = 0; i < count; i++)
            CI_TRY(body(context, i));
        return CI_OK;
    }
    loop job = {.body = body, .context = context, .count = count, .failed_at = SIZE_MAX};
    pthread_mutex_lock(&workers->lock);
    job.older = workers->newest;
    workers->newest = &job;
    pthread_cond_broadcast(&workers->changed);
    while (job.next < job.count)
        run_next(workers, &job);
    while (job.running)
        help_or_wait(workers, &job);
    loop **link = &workers->newest;
    while (*link != &job)
        link = &(*link)->older;
    *link = job.older;
    pthread_mutex_unlock(&workers->lock);
    return job.status == CI_OK ? CI_OK : FAIL(job.status, "%s", job.message);
}

unsigned pool_ticket(pool *workers) {
    if (!workers)
        return 0;
    pthread_mutex_lock(&workers->lock);
    unsigned ticket = workers->signals;
    pthread_mutex_unlock(&workers->lock);
    return ticket;
}

void pool_help_until_signal(pool *workers, unsigned ticket) {
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    const loop *outermost = workers->newest;
    while (outermost->older)
        outermost = outermost->older;
    while (workers->signals == ticket)
        help_or_wait(workers, outermost);
    pthread_mutex_unlock(&workers->lock);
}

void pool_signal(pool *workers) {
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->signals++;
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
}
