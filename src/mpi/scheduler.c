#include "mpi/scheduler.h"

#include "io/text.h"

#include <stdlib.h>

typedef struct scheduler {
    ci_search *search;
    const workforce *workers;
    size_t *idle, idle_count;
    ci_trial
        *ready; /* proposed while the workers were busy, so that none waits for the optimizer */
    bool stopped;
    outcome status;
} scheduler;

static outcome hand_out(scheduler *plan) {
    while (!plan->stopped) {
        if (!plan->ready)
            TRY_CALL(ci_search_ask(plan->search, &plan->ready));
        if (!plan->ready || !plan->idle_count)
            break;
        size_t worker = plan->idle[plan->idle_count - 1];
        TRY(plan->workers->send(plan->workers->context, worker, plan->ready));
        plan->idle_count--;
        ci_trial_free(plan->ready);
        plan->ready = NULL;
    }
    return DONE;
}

static void record(scheduler *plan, outcome status) {
    if (plan->status == DONE)
        plan->status = status;
    plan->stopped |= status != DONE;
}

static void collect(scheduler *plan) {
    ci_trial *trial = NULL;
    record(plan,
           plan->workers->receive(plan->workers->context, &plan->idle[plan->idle_count++], &trial));
    bool finished = trial && ci_trial_outcome(trial) != CI_TRIAL_PENDING;
    plan->stopped |= !finished;
    if (finished)
        record(plan, checked(ci_search_tell(plan->search, trial)));
    ci_trial_free(trial);
}

outcome schedule(ci_search *search, const workforce *workers) {
    scheduler plan = {.search = search, .workers = workers};
    plan.idle = new_zeroed(workers->count, sizeof *plan.idle);
    for (; plan.idle_count < workers->count; plan.idle_count++)
        plan.idle[plan.idle_count] = workers->count - 1 - plan.idle_count;
    for (record(&plan, hand_out(&plan)); plan.idle_count < workers->count;
         record(&plan, hand_out(&plan)))
        collect(&plan);
    ci_trial_free(plan.ready);
    free(plan.idle);
    return plan.status;
}
