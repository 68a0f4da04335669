/* Components from outside: their contract, their place in a search, and the conformance suite. */
#include "base/sizes.h"
#include "support/searching.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static ci_registry *registry;
static ci_dataset *data;

static void set_up(void) {
    ASSERT_OK(ci_registry_new(&registry));
    data = make_blobs((size_t[]){80, 20, 0}, 3, 1.5, 1);
}

static void tear_down(void) {
    ci_registry_free(registry);
    ci_dataset_free(data);
}

START_TEST(built_in_components_conform) {
    enum { SLICES = 4 };
    for (size_t i = (size_t)_i; ci_registry_component(registry, i); i += SLICES)
        ASSERT_OK(
            ci_registry_check(registry, ci_registry_component(registry, i)->name, NULL, NULL));
}

/* Ignores what the services return, as a careless author might. */
static ci_status misbehave(ci_call *call, const ci_rows *rows) {
    const float bad[] = {0, NAN, 0};
    for (size_t i = 0; i < rows->count; i++)
        if (!ci_is(call, "fault", "lost_class") || rows->y[i] == 0)
            (void)ci_emit_copy(call, i);
    if (ci_is(call, "fault", "nan"))
        (void)ci_emit_point(call, 0, 0, bad);
    if (ci_is(call, "fault", "index"))
        (void)ci_emit_between(call, 0, rows->count, 0.5);
    if (ci_is(call, "fault", "parameter"))
        (void)ci_real(call, "missing");
    if (ci_is(call, "fault", "new_row"))
        (void)ci_emit_between(call, 0, 1, 0.5);
    return ci_is(call, "fault", "silent")   ? CI_ERROR_FIT
           : ci_is(call, "fault", "status") ? (ci_status)-1
                                            : CI_OK;
}

static const ci_param fault_params[] = {{"fault", CI_PARAM_CHOICE, "new_row",
                                         "new_row/nan/index/lost_class/parameter/silent/status",
                                         NULL, NULL, ""},
                                        {0}};
static const ci_component faulty = {CI_COMPONENT_HEAD,      .role = CI_RESAMPLER,
                                    .name = "faulty",       .traits = CI_ONLY_SELECTS,
                                    .params = fault_params, .resample = misbehave};

START_TEST(a_broken_contract_is_an_error_that_names_the_plugin) {
    static const char *const faults[][2] = {
        {"faulty(fault=nan) | knn", "faulty: it emitted a row with NaN"},
        {"faulty(fault=index) | knn", "faulty: it emitted row index 80"},
        {"faulty(fault=lost_class) | knn", "faulty: it lost a class"},
        {"faulty(fault=parameter) | knn", "faulty: it read the parameter missing"},
        {"faulty(fault=status) | knn", "faulty: it returned -1"},
        {"balanced_bagging(sampler=faulty(fault=nan))", "balanced_bagging: faulty: it emitted"}};
    ci_result *result;
    ASSERT_OK(ci_registry_add(registry, &faulty));
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        ASSERT_FAILS(try_search(registry, NULL, data, faults[i][0], &result), CI_ERROR_PLUGIN,
                     faults[i][1]);
    ASSERT_FAILS(try_search(registry, NULL, data, "faulty(fault=silent) | knn", &result),
                 CI_ERROR_FIT, "gave no reason");
}

START_TEST(a_broken_plugin_fails_only_its_own_trials) {
    ci_result *result;
    ASSERT_OK(ci_registry_add(registry, &faulty));
    ASSERT_OK(try_search(registry, "trials=8, space=none; faulty(fault=lost_class) | knn", data,
                         NULL, &result));
    const ci_trial *first = ci_result_trial(result, 0);
    ck_assert(ci_trial_outcome(first) == CI_TRIAL_FAILED && isnan(ci_trial_score(first)));
    ck_assert(result_has_note(result, "faulty: it lost a class"));
    ck_assert_ptr_null(strstr(ci_result_pipeline(result), "faulty"));
    ci_result_free(result);
    ASSERT_FAILS(
        try_search(registry, "trials=3, space=faulty(fault=nan) | knn", data, NULL, &result),
        CI_ERROR_PLUGIN, "every trial failed; the first: faulty");
}

START_TEST(bad_descriptions_are_refused) {
    ci_component copy = faulty;
    copy.name = "smote";
    ASSERT_FAILS(ci_registry_add(registry, &copy), CI_ERROR_PLUGIN, "smote is already taken");
    copy.name = "Two words";
    ASSERT_FAILS(ci_registry_add(registry, &copy), CI_ERROR_PLUGIN, "\"Two words\"");
    copy = faulty;
    copy.abi++;
    ASSERT_FAILS(ci_registry_add(registry, &copy), CI_ERROR_PLUGIN,
                 "faulty was built for a newer plugin ABI");
    copy = faulty;
    copy.resample = NULL;
    ASSERT_FAILS(ci_registry_add(registry, &copy), CI_ERROR_PLUGIN, "needs `resample`");
    copy = faulty;
    copy.params = (ci_param[]){{"k", CI_PARAM_INTEGER, "0", "1..", NULL, NULL, ""}, {0}};
    ASSERT_FAILS(ci_registry_add(registry, &copy), CI_ERROR_PLUGIN, "faulty: parameter k");
    ASSERT_FAILS(ci_registry_load(registry, "no/such.so"), CI_ERROR_PLUGIN, "no/such.so");
    ck_assert_ptr_null(ci_registry_find(registry, "faulty"));
}

/* Cuts the first column at the mean of the second class. */
static ci_status fit_cut(ci_call *call, const ci_rows *rows, void *state) {
    (void)call;
    for (size_t i = 0; i < rows->class_count[1]; i++)
        *(double *)state +=
            rows->x[rows->members[1][i] * rows->columns] / (double)rows->class_count[1];
    return CI_OK;
}

static ci_status predict_cut(ci_call *call, const void *state, const float *x, size_t count,
                             double *scores) {
    for (size_t i = 0; i < count; i++, scores += call->classes) {
        scores[1] = 1 / (1 + exp(*(const double *)state - x[i * call->columns]));
        scores[0] = 1 - scores[1];
    }
    return CI_OK;
}

static ci_status store_cut(ci_call *call, void *state) {
    return ci_store_values(call, state, 1, sizeof(double));
}

static ci_status store_nothing(ci_call *call, void *state) {
    return ci_store_values(call, state, 0, sizeof(double));
}

static const ci_component cut = {
    CI_COMPONENT_HEAD, .role = CI_CLASSIFIER,  .name = "cut",     .state_size = sizeof(double),
    .fit = fit_cut,    .predict = predict_cut, .store = store_cut};

START_TEST(a_classifier_joins_the_search_ensembles_and_saved_models) {
    ci_result *result;
    ci_model *loaded;
    void *bytes;
    size_t size;
    ASSERT_OK(ci_registry_add(registry, &cut));
    ASSERT_OK(
        try_search(registry, _i ? "trials=2, preset=paper" : "trials=2", data, NULL, &result));
    ck_assert_str_eq(ci_trial_pipeline(ci_result_trial(result, 0)), "cut");
    ci_result_free(result);

    ASSERT_OK(try_search(registry, NULL, data, "easy_ensemble(estimator=cut)", &result));
    ASSERT_OK(ci_model_to_bytes(ci_result_model(result), &bytes, &size));
    ASSERT_FAILS(ci_model_from_bytes(NULL, bytes, size, &loaded), CI_ERROR_PLUGIN,
                 "\"cut\": load the plugin");
    ASSERT_OK(ci_model_from_bytes(registry, bytes, size, &loaded));
    ci_registry_free(registry); /* the model keeps what it needs */
    registry = NULL;
    double before[200], after[200];
    ASSERT_OK(ci_model_predict(ci_result_model(result), data, NULL, before));
    ci_result_free(result);
    ASSERT_OK(ci_model_predict(loaded, data, NULL, after));
    ck_assert_mem_eq(before, after, sizeof before);
    ci_model_free(loaded);
    ci_free(bytes);
}

START_TEST(the_suite_finds_false_claims) {
    ci_component forgetful = cut, boastful = cut;
    forgetful.name = "forgetful";
    forgetful.store = store_nothing;
    boastful.name = "boastful";
    boastful.traits = CI_USES_WEIGHTS;
    const ci_component *all[] = {&cut, &forgetful, &boastful, &faulty};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        ASSERT_OK(ci_registry_add(registry, all[i]));
    ASSERT_OK(ci_registry_check(registry, "cut", NULL, NULL));
    ASSERT_FAILS(ci_registry_check(registry, "forgetful", NULL, NULL), CI_ERROR_PLUGIN,
                 "after saving and loading");
    ASSERT_FAILS(ci_registry_check(registry, "boastful", NULL, NULL), CI_ERROR_PLUGIN,
                 "weights change nothing");
    ASSERT_FAILS(ci_registry_check(registry, "faulty", NULL, NULL), CI_ERROR_PLUGIN,
                 "CI_ONLY_SELECTS");
}

static ci_status propose_top(ci_call *call, const ci_history *history, double *point) {
    for (size_t a = 0; a < history->axis_count; a++)
        point[a] = history->axes[a]->high -
                   (double)history->proposals * (history->axes[a]->high > 5) +
                   ci_real(call, "excess");
    return CI_OK;
}

START_TEST(an_optimizer_drives_the_search_within_its_axes) {
    static const ci_param params[] = {{"excess", CI_PARAM_REAL, "0", NULL, NULL, NULL, ""}, {0}};
    static const ci_component top = {CI_COMPONENT_HEAD, .role = CI_OPTIMIZER, .name = "top",
                                     .params = params, .propose = propose_top};
    ci_result *result;
    ASSERT_OK(ci_registry_add(registry, &top));
    ASSERT_OK(try_search(registry, "optimizer=top, trials=3, space=none | knn(n_neighbors=1..9)",
                         data, NULL, &result));
    ck_assert_ptr_nonnull(
        strstr(ci_trial_pipeline(ci_result_trial(result, 2)), "knn(n_neighbors=7"));
    ci_result_free(result);
    ASSERT_FAILS(try_search(registry, "optimizer=top(excess=1)", data, NULL, &result),
                 CI_ERROR_PLUGIN, "top: the value");
}

/* With no transform before it, a column of row numbers gives each row away, however it is scaled.
 */
enum { SPIED_ROWS = 60 };
static atomic_int sightings, leaks;

static ci_status spy_on(ci_call *call, const ci_rows *rows) {
    /* Folds are row numbers modulo 3, so a training set lacks one residue of the gaps between rows.
     */
    const float *x = rows->x;
    double unit = INFINITY, mean = 0;
    for (size_t i = 0; i < rows->count; i++) {
        unit = i ? fmin(unit, x[i] - x[i - 1]) : unit;
        mean += x[i];
    }
    unsigned residues = 0;
    for (size_t i = 0; i < rows->count; i++)
        residues |= 1U << lround((x[i] - x[0]) / unit) % 3;
    sightings += rows->count < SPIED_ROWS;
    leaks += rows->count < SPIED_ROWS && (residues == 7 || fabs(mean) > 1e-4);
    leaks += rows->count != SPIED_ROWS && rows->count != 2 * SPIED_ROWS / 3;
    return ci_emit_rows(call, rows);
}

START_TEST(a_spy_never_sees_a_validation_row_or_its_scaling) {
    static const ci_component spy = {CI_COMPONENT_HEAD, .role = CI_RESAMPLER, .name = "spy",
                                     .resample = spy_on};
    double numbers[SPIED_ROWS];
    int labels[SPIED_ROWS], folds[SPIED_ROWS];
    for (int i = 0; i < SPIED_ROWS; i++) {
        numbers[i] = i;
        labels[i] = i % 5 == 0;
        folds[i] = i % 3;
    }
    ci_dataset *rows;
    ci_result *result;
    ASSERT_OK(ci_dataset_from_doubles(numbers, SPIED_ROWS, 1, CI_ROW_MAJOR, labels, &rows));
    ASSERT_OK(ci_dataset_set_folds(rows, folds));
    ASSERT_OK(ci_registry_add(registry, &spy));
    ASSERT_OK(try_search(registry, "trials=5, cache=0, space=spy | knn", rows, NULL, &result));
    ck_assert_int_eq(sightings, 15);
    ck_assert_int_eq(leaks, 0);
    ci_result_free(result);
    ci_dataset_free(rows);
}

const char *add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, built_in_components_conform, 0, 4);
    tcase_add_test(tests, a_broken_contract_is_an_error_that_names_the_plugin);
    tcase_add_test(tests, a_broken_plugin_fails_only_its_own_trials);
    tcase_add_test(tests, bad_descriptions_are_refused);
    tcase_add_loop_test(tests, a_classifier_joins_the_search_ensembles_and_saved_models, 0, 2);
    tcase_add_test(tests, the_suite_finds_false_claims);
    tcase_add_test(tests, an_optimizer_drives_the_search_within_its_axes);
    tcase_add_test(tests, a_spy_never_sees_a_validation_row_or_its_scaling);
    return "plugins";
}
