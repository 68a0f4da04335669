/* Searches the host's own arrays, shows progress, and cancels the search from another thread. */
#include <cimbal/cimbal.h>

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 400, COLUMNS = 3, PATIENCE = 12 };

/* Stands in for a user, who presses Cancel after watching a few trials. */
typedef struct user {
    ci_cash *cash;
    sem_t bored;
    int trials_seen;
} user;

static bool show_progress(void *context, const ci_trial *trial, double done) {
    user *watcher = context;
    printf("%4.1f%%  %.3f  %s\n", 100 * done, ci_trial_score(trial), ci_trial_pipeline(trial));
    if (++watcher->trials_seen == PATIENCE)
        sem_post(&watcher->bored);
    return true; /* false would cancel too */
}

static void *press_cancel(void *context) {
    user *watcher = context;
    sem_wait(&watcher->bored);
    ci_cash_cancel(watcher->cash);
    return NULL;
}

/* One row in ten is positive, and lies a little higher in every column. */
static ci_status make_dataset(ci_dataset **data) {
    float values[ROWS * COLUMNS];
    int labels[ROWS];
    for (int row = 0; row < ROWS; row++) {
        labels[row] = row % 10 == 0;
        for (int column = 0; column < COLUMNS; column++)
            values[row * COLUMNS + column] = (float)(rand() % 100 + 30 * labels[row]);
    }
    return ci_dataset_from_floats(values, ROWS, COLUMNS, CI_ROW_MAJOR, labels, data);
}

static ci_status search_until_bored(ci_cash *cash, const ci_dataset *data, ci_result **result) {
    user watcher = {.cash = cash};
    pthread_t thread;
    if (sem_init(&watcher.bored, 0, 0) || pthread_create(&thread, NULL, press_cancel, &watcher))
        abort();
    ci_cash_on_progress(cash, show_progress, &watcher);
    ci_status status = ci_cash_optimize(cash, data, result);

    sem_post(&watcher.bored); /* in case the search ended first */
    pthread_join(thread, NULL);
    sem_destroy(&watcher.bored);
    return status;
}

int main(void) {
    ci_dataset *data = NULL;
    ci_cash *cash = NULL;
    ci_result *result = NULL;

    bool failed = make_dataset(&data) || ci_cash_new(NULL, "trials=1000", &cash) ||
                  search_until_bored(cash, data, &result);
    if (failed)
        fprintf(stderr, "%s\n", ci_error());
    else /* A cancelled search still returns the best model so far. */
        printf("%s after %zu trials: %s\n",
               ci_result_ending(result) == CI_ENDED_BY_CANCEL ? "cancelled" : "finished",
               ci_result_trials(result), ci_result_pipeline(result));

    ci_result_free(result);
    ci_cash_free(cash);
    ci_dataset_free(data);
    return failed;
}
