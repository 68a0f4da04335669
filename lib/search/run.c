/* The search loop, on the search's own threads. A worker with no trial to take helps with the folds
 * and members of the others'. */
#include "search/search.h"

typedef struct crew {
    ci_search *search;
    pthread_mutex_t lock;
    size_t in_flight;
    bool failed;
} crew;

/* Tells the finished trial, if there is one, and asks for the next. */
static ci_status exchange(crew *workers, ci_status status, ci_trial **trial, bool *over) {
    pthread_mutex_lock(&workers->lock);
    if (*trial) {
        workers->in_flight--;
        if (status == CI_OK)
            status = ci_search_tell(workers->search, *trial);
        ci_trial_free(*trial);
        *trial = NULL;
    }
    status = status == CI_STOPPED ? CI_OK : status;
    if (status == CI_OK && !workers->failed)
        status = ci_search_ask(workers->search, trial);
    workers->failed |= status != CI_OK;
    workers->in_flight += *trial != NULL;
    *over = !*trial && (workers->failed || workers->in_flight == 0);
    pthread_mutex_unlock(&workers->lock);
    return status;
}

static ci_status work(void *context, size_t index) {
    (void)index;
    crew *workers = context;
    pool *threads = workers->search->shop.run.pool;
    ci_trial *trial = NULL;
    ci_status status = CI_OK;
    for (bool over = false; !over;) {
        unsigned ticket = pool_ticket(threads);
        bool finished_one = trial != NULL;
        status = exchange(workers, status, &trial, &over);
        if (finished_one || over)
            pool_signal(threads);
        if (trial)
            status = ci_search_evaluate(workers->search, trial);
        else if (!over)
            pool_help_until_signal(threads, ticket);
    }
    return status;
}

ci_status ci_search_run(ci_search *search) {
    REQUIRE(search);
    crew workers = {.search = search, .lock = PTHREAD_MUTEX_INITIALIZER};
    return pool_for(search->shop.run.pool, search->shop.threads, work, &workers);
}
