/* Fails each of the library's allocations in turn. The linker sends its malloc, calloc, realloc and
 * free here, so a leak shows without a sanitizer too. */
#include "base/sizes.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool armed;
static long countdown, live;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_realloc(void *old, size_t size);
void __real_free(void *old);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *old, size_t size);
void __wrap_free(void *old);

void *__wrap_realloc(void *old, size_t size) {
    if (armed && countdown-- == 0)
        return NULL;
    live += armed && !old;
    return __real_realloc(old, size);
}

void *__wrap_malloc(size_t size) { return __wrap_realloc(NULL, size); }

void *__wrap_calloc(size_t count, size_t size) {
    void *made = __wrap_realloc(NULL, count * size);
    return made ? memset(made, 0, count * size) : NULL;
}

void __wrap_free(void *old) {
    live -= armed && old;
    __real_free(old);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* What a job has made so far, so that it may return at any point. */
typedef struct desk {
    ci_dataset *data, *output;
    ci_cash *cash;
    ci_result *result;
    ci_classifier *classifier;
    ci_resampler *resampler;
    ci_transform *transform;
    ci_optimizer *optimizer;
    ci_model *model, *loaded;
    ci_reader *reader;
    ci_scores *scores;
    void *bytes;
} desk;

static void clear_desk(desk *used) {
    ci_free(used->bytes);
    ci_scores_free(used->scores);
    ci_reader_free(used->reader);
    ci_model_free(used->loaded);
    ci_model_free(used->model);
    ci_optimizer_free(used->optimizer);
    ci_transform_free(used->transform);
    ci_resampler_free(used->resampler);
    ci_classifier_free(used->classifier);
    ci_result_free(used->result);
    ci_cash_free(used->cash);
    ci_dataset_free(used->output);
    ci_dataset_free(used->data);
}

typedef ci_status (*job_fn)(desk *own, const char *text);

static ci_registry *registry;
static ci_dataset *table;
static char table_path[] = "/tmp/cimbal-table-XXXXXX", model_path[64];

static void fail_each(job_fn job, const char *text) {
    for (long turn = 0;; turn++) {
        desk own = {0};
        countdown = turn;
        armed = true;
        ci_status status = job(&own, text);
        clear_desk(&own);
        armed = false;
        bool refused = countdown < 0;
        if (live != 0 || status != (refused ? CI_ERROR_MEMORY : CI_OK) ||
            (refused && !strstr(ci_error(), "memory")))
            ck_abort_msg("%s: failing allocation %ld gave status %d, \"%s\", and left %ld blocks",
                         text, turn, status, ci_error(), live);
        if (!refused) {
            ck_assert_int_gt(turn, 3);
            return;
        }
    }
}

static void set_up(void) {
    FILE *file = fdopen(mkstemp(table_path), "w");
    ck_assert_ptr_nonnull(file);
    fputs("size,colour,shop,label\n", file);
    for (int i = 0; i < 24; i++)
        fprintf(file, i % 7 ? "%d.5,%s,%d,%s\n" : "%.0d,%s,%d,%s\n",
                i % 7 ? i * 5 % 11 + 4 * (i % 4 == 1) : 0,
                (const char *[]){"red", "green", "blue"}[i % 3], i / 3, i % 4 == 1 ? "yes" : "no");
    fclose(file);
    snprintf(model_path, sizeof model_path, "%s.cim", table_path);
    ASSERT_OK(ci_registry_new(&registry));
    ASSERT_OK(ci_dataset_read(table_path, NULL, &table));
}

static void tear_down(void) {
    unlink(table_path);
    unlink(model_path);
    ci_dataset_free(table);
    ci_registry_free(registry);
}

static ci_status read_search_save_load_predict(desk *own, const char *options) {
    const ci_dataset *batch;
    int classes[24];
    CI_TRY(ci_dataset_read(table_path, strstr(options, "gmean") ? "group=shop" : NULL, &own->data));
    CI_TRY(ci_cash_new(registry, options, &own->cash));
    CI_TRY(ci_cash_optimize(own->cash, own->data, &own->result));
    CI_TRY(ci_model_save(ci_result_model(own->result), model_path));
    CI_TRY(ci_model_load(registry, model_path, &own->loaded));
    CI_TRY(ci_reader_open(own->loaded, table_path, NULL, &own->reader));
    CI_TRY(ci_reader_next(own->reader, 24, &batch));
    CI_TRY(ci_model_predict(own->loaded, batch, classes, NULL));
    return ci_model_score(own->loaded, own->data, &own->scores);
}

START_TEST(a_whole_job_fails_cleanly) {
    fail_each(
        read_search_save_load_predict,
        _i ? "threads=1, folds=2, trials=2, preset=paper, optimizer=grid, space=none; smote | knn"
           : "threads=1, folds=2, repeats=1, trials=3, window=1, optimizer=tpe(startup=0), "
             "metric=gmean,"
             "importance=true, space=smote | knn(p=2); decision_tree");
}

static ci_status fit_save_load_predict(desk *own, const char *pipeline) {
    size_t size;
    int classes[24];
    CI_TRY(ci_classifier_new(registry, pipeline, "threads=1, calibrate=false", &own->classifier));
    CI_TRY(ci_classifier_fit(own->classifier, table, &own->model));
    CI_TRY(ci_model_to_bytes(own->model, &own->bytes, &size));
    CI_TRY(ci_model_from_bytes(registry, own->bytes, size, &own->loaded));
    return ci_model_predict(own->loaded, table, classes, NULL);
}

static ci_status resample(desk *own, const char *pipeline) {
    CI_TRY(ci_resampler_new(registry, pipeline, "threads=1", &own->resampler));
    return ci_resampler_apply(own->resampler, table, &own->output);
}

static ci_status transform(desk *own, const char *pipeline) {
    CI_TRY(ci_transform_new(registry, pipeline, "threads=1", &own->transform));
    CI_TRY(ci_transform_fit(own->transform, table));
    return ci_transform_apply(own->transform, table, &own->output);
}

static ci_status minimise(desk *own, const char *text) {
    CI_TRY(ci_optimizer_new(registry, text, 1, &own->optimizer));
    CI_TRY(ci_optimizer_add_axis(own->optimizer, CI_AXIS_REAL, 0, 1));
    for (int trial = 0; trial < 6; trial++) {
        double point;
        CI_TRY(ci_optimizer_ask(own->optimizer, &point));
        CI_TRY(ci_optimizer_tell(own->optimizer, &point, point));
    }
    return CI_OK;
}

/* Every further member repeats the same allocations, so ensembles are kept small. */
static void spell_small(const ci_component *component, char *text, size_t size) {
    size_t length = (size_t)snprintf(text, size, "%s(", component->name);
    static const char *const settings[][2] = {
        {"n_estimators", "2"}, {"ratios", "[0.5, 1]"}, {"cv", "2"}};
    for (const ci_param *row = component->params; row && row->name; row++) {
        const char *small = row->kind == CI_PARAM_CLASSIFIER ? "decision_tree" : NULL;
        for (size_t i = 0; i < COUNT_OF(settings); i++)
            small = strcmp(row->name, settings[i][0]) == 0 ? settings[i][1] : small;
        if (small)
            length += (size_t)snprintf(text + length, size - length, "%s%s=%s",
                                       text[length - 1] == '(' ? "" : ",", row->name, small);
    }
    snprintf(text + length, size - length, ")");
}

START_TEST(each_component_fails_cleanly) {
    static const job_fn jobs[] = {[CI_RESAMPLER] = resample,
                                  [CI_TRANSFORM] = transform,
                                  [CI_CLASSIFIER] = fit_save_load_predict,
                                  [CI_OPTIMIZER] = minimise};
    const ci_component *component;
    for (size_t i = 0; (component = ci_registry_component(registry, i)); i++) {
        char text[200];
        spell_small(component, text, sizeof text);
        fail_each(jobs[component->role], text);
    }
}

static ci_status open_with_builtins(desk *own, const char *options) {
    return ci_cash_new(NULL, options, &own->cash);
}

START_TEST(the_registry_fails_cleanly) { fail_each(open_with_builtins, "space=svm(C=1..2)"); }

const char *add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_whole_job_fails_cleanly, 0, 2);
    tcase_add_test(tests, each_component_fails_cleanly);
    tcase_add_test(tests, the_registry_fails_cleanly);
    return "allocation";
}
