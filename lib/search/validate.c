/* Cross-validating one pipeline. This is the only place that sees both sides of a fold. */
#include "search/plan.h"

#include "base/clock.h"
#include "model/model.h"

typedef struct sweep {
    validation *job;
    size_t first;
    double floor;
    pthread_mutex_t lock;
} sweep;

static ci_status score_split(call *root, const sweep *over, const split *fold) {
    const validation *job = over->job;
    const ci_rows *test = &fold->test->rows;
    double *scores = arena_unset(&root->scratch, test->count, test->classes * sizeof *scores);
    if (!scores)
        return CI_ERROR_MEMORY;
    CI_TRY(fit_and_predict(root, job->steps, fold->train, test, root->stream.state, scores));
    logits_of_scores(scores, test->count, test->classes, over->floor,
                     job->logits + plan_logits(job->plan, fold->offset));
    return CI_OK;
}

static ci_status run_split(void *context, size_t index) {
    sweep *over = context;
    validation *job = over->job;
    CI_TRY(runtime_check(&job->run));
    double started = clock_seconds();
    meter work = {.limit = job->limit};
    call root = call_root(&job->run, &work, seed_for(job->seed, over->first + index));
    ci_status status =
        call_end(&root, score_split(&root, over, &job->plan->splits[over->first + index]));
    pthread_mutex_lock(&over->lock);
    job->spent.work += work.spent;
    job->spent.seconds += clock_seconds() - started;
    pthread_mutex_unlock(&over->lock);
    return status;
}

ci_status validate(validation *job, size_t first, size_t end) {
    const ci_component *classifier = &pipeline_find(job->steps, CI_CLASSIFIER)->entry->component;
    sweep over = {job, first, score_floor(classifier, job->tuned), PTHREAD_MUTEX_INITIALIZER};
    return pool_for(job->run.pool, end - first, run_split, &over);
}
