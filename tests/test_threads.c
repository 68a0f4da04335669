/* One seed gives one result, whatever the threads, the cache, the CPU, the locale or the process.
 */
#include "base/cpu.h"
#include "support/searching.h"

#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static ci_dataset *data;
static void make_data(void) { data = make_blobs((size_t[]){90, 24, 0}, 4, 1.2, 1); }
static void free_data(void) { ci_dataset_free(data); }

static const char *const searches[] = {
    "trials=40, folds=2, repeats=2",
    "preset=paper, trials=60, folds=2",
    "trials=20, " QUICK_SPACE,
};
enum { QUICK = 2 };

static uint64_t digest_with(int search, const char *more) {
    char options[400];
    snprintf(options, sizeof options, "%s, %s", searches[search], more);
    return take_digest(run_search(options, data));
}

START_TEST(threads_and_the_cache_change_nothing) {
    uint64_t alone = digest_with(_i, "threads=1");
    ck_assert_uint_eq(digest_with(_i, "threads=2, cache=0"), alone);
    ck_assert_uint_eq(digest_with(_i, "threads=5, cache=0.2"), alone);
}

START_TEST(another_seed_gives_another_search) {
    ck_assert_uint_ne(digest_with(QUICK, "seed=1"), digest_with(QUICK, "seed=2"));
}

static uint64_t digest_in_child(int search, const char *cpu, const char *more) {
    int ends[2], status;
    uint64_t digest = 0;
    ck_assert_int_eq(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        setenv("CIMBAL_CPU", cpu, 1);
        digest = digest_with(search, more);
        bool obeyed = strcmp(cpu, "baseline") != 0 || cpu_best() == CPU_BASELINE;
        _exit(write(ends[1], &digest, sizeof digest) != sizeof digest || !obeyed);
    }
    close(ends[1]);
    ck_assert_int_eq(read(ends[0], &digest, sizeof digest), sizeof digest);
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    close(ends[0]);
    return digest;
}

START_TEST(the_instruction_set_changes_nothing) {
    uint64_t baseline = digest_in_child(_i, "baseline", "threads=1");
    ck_assert_uint_eq(digest_in_child(_i, "avx2", "threads=1"), baseline);
    ck_assert_uint_eq(digest_with(_i, "threads=1"), baseline);
}

START_TEST(a_forked_child_searches_after_its_parent) {
    uint64_t parents = digest_with(QUICK, "threads=3");
    ck_assert_uint_eq(digest_in_child(QUICK, "", "threads=3"), parents);
}

START_TEST(a_decimal_comma_changes_nothing) {
    uint64_t plain = digest_with(QUICK, "cache=1.5");
    char text[4096];
    snprintf(text, sizeof text, "%s/locales", getenv("CIMBAL_BUILD"));
    setenv("LOCPATH", text, 1);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "de_DE"));
    snprintf(text, sizeof text, "%.1f", 1.5);
    ck_assert_str_eq(text, "1,5");
    ci_dataset *read;
    const char table[] = "x,y\n0.12345678901234567e1,a\n2.5,b\n";
    ASSERT_OK(ci_dataset_parse(table, strlen(table), NULL, &read));
    ck_assert_double_eq(ci_dataset_values(read)[0], 1.2345678901234567);
    ci_dataset_free(read);
    ck_assert_uint_eq(digest_with(QUICK, "cache=1.5"), plain);
    setlocale(LC_NUMERIC, "C");
}

typedef struct errand {
    int search;
    ci_status status;
    ci_result *result;
    ci_cash *cash;
    const ci_model *model;
    double probabilities[2 * (90 + 24)];
} errand;

static void *search_in_thread(void *context) {
    errand *own = context;
    own->status = try_search(NULL, searches[own->search], data, NULL, &own->result);
    return NULL;
}

START_TEST(two_searches_at_once_equal_their_serial_runs) {
    errand errands[] = {{.search = 1}, {.search = QUICK}};
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, search_in_thread, &errands[i]), 0);
    for (size_t i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < 2; i++) {
        ASSERT_OK(errands[i].status);
        ck_assert_uint_eq(take_digest(errands[i].result),
                          digest_with(errands[i].search, "threads=1"));
    }
}

static void *predict_and_save(void *context) {
    errand *own = context;
    void *bytes;
    size_t size;
    own->status = ci_model_to_bytes(own->model, &bytes, &size);
    ci_free(bytes);
    for (int pass = 0; pass < 5 && own->status == CI_OK; pass++)
        own->status = ci_model_predict(own->model, data, NULL, own->probabilities);
    return NULL;
}

START_TEST(many_threads_share_one_model) {
    enum { THREADS = 6 };
    ci_result *result =
        run_fit("folds=2, repeats=1", data,
                "unskew | svm + knn + logistic_regression + random_forest(n_estimators=9) +"
                "gradient_boosting(n_estimators=9) + adaboost(n_estimators=9) + "
                "ml_ensemble(n_estimators=2)");
    static errand errands[THREADS + 1];
    pthread_t threads[THREADS];
    for (size_t i = 0; i <= THREADS; i++)
        errands[i].model = ci_result_model(result);
    for (size_t i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, predict_and_save, &errands[i]), 0);
    predict_and_save(&errands[THREADS]);
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ASSERT_OK(errands[i].status);
        ck_assert_mem_eq(errands[i].probabilities, errands[THREADS].probabilities,
                         sizeof errands->probabilities);
    }
    ci_result_free(result);
}

static bool count_trial(void *context, const ci_trial *trial, double done) {
    (void)trial;
    (void)done;
    ++*(atomic_int *)context;
    return true;
}

static void *optimize(void *context) {
    errand *own = context;
    own->status = ci_cash_optimize(own->cash, data, &own->result);
    return NULL;
}

START_TEST(another_thread_cancels) {
    errand own = {0};
    atomic_int finished = 0;
    pthread_t thread;
    ASSERT_OK(ci_cash_new(NULL, "trials=1000000, threads=3, " QUICK_SPACE, &own.cash));
    ci_cash_on_progress(own.cash, count_trial, &finished);
    ck_assert_int_eq(pthread_create(&thread, NULL, optimize, &own), 0);
    while (finished < 10)
        usleep(1000);
    ci_cash_cancel(own.cash);
    pthread_join(thread, NULL);
    ASSERT_OK(own.status);
    ck_assert_int_eq(ci_result_ending(own.result), CI_ENDED_BY_CANCEL);
    ck_assert_uint_eq(ci_result_trials(own.result), (size_t)finished);
    ci_result_free(own.result);
    ci_cash_free(own.cash);
}

const char *add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, make_data, free_data);
    tcase_add_loop_test(tests, threads_and_the_cache_change_nothing, 0, 2);
    tcase_add_test(tests, another_seed_gives_another_search);
    tcase_add_loop_test(tests, the_instruction_set_changes_nothing, 0, 2);
    tcase_add_test(tests, a_forked_child_searches_after_its_parent);
    tcase_add_test(tests, a_decimal_comma_changes_nothing);
    tcase_add_test(tests, two_searches_at_once_equal_their_serial_runs);
    tcase_add_test(tests, many_threads_share_one_model);
    tcase_add_test(tests, another_thread_cancels);
    return "threads";
}
