/* Pipeline text, space text and options. */
#include "base/sizes.h"
#include "core/pipeline.h"
#include "support/searching.h"

#include <string.h>

static const char *const spellings[][2] = {
    {"smote(k_neighbors=3) | svm(C=10, kernel=rbf)",
     "smote(k_neighbors=3) | svm(C=10, kernel=rbf)"},
    {" none|svm( kernel = 'rbf' , degree=4,C=1e1 ) ", "svm(C=10, kernel=rbf)"},
    {"SMOTE() | KNN(N_NEIGHBORS=3.0)", "smote | knn(n_neighbors=3)"},
    {"random_forest(bootstrap=False, max_depth=None)",
     "random_forest(max_depth=none, bootstrap=false)"},
    {"easy_ensemble(estimator=none|svm(C=0.50))", "easy_ensemble(estimator=svm(C=0.5))"},
    {"mu_ensemble(ratios=[.5,1])", "mu_ensemble(ratios=[0.5, 1])"},
    {"svm(C=1e+2)+knn", "svm(C=100) + knn"},
};

START_TEST(text_has_one_canonical_spelling) {
    arena memory = {0};
    ci_registry *registry;
    ASSERT_OK(ci_registry_new(&registry));
    for (size_t pass = 0; pass < 2; pass++) {
        step *parts[2];
        size_t count;
        ASSERT_OK(pipelines_parse(&(parser){&memory, registry, NULL}, spellings[_i][pass], 2, parts,
                                  &count));
        ck_assert_str_eq(pipelines_text(&memory, parts, count), spellings[_i][1]);
    }
    ci_registry_free(registry);
    arena_free(&memory);
}

static const char *const bad_pipelines[][2] = {
    {"", "no component name"},
    {"smot | knn", "did you mean smote?"},
    {"knn(k=3)", "knn has no parameter \"k\"; it takes n_neighbors"},
    {"knn(n_neighbors=0)", "n_neighbors cannot be \"0\""},
    {"knn(n_neighbors=2.5)", "a whole number"},
    {"svm(C=nan)", "C cannot be \"nan\""},
    {"svm(kernel=cubic)", "one of"},
    {"svm(C=1, C=2)", "given twice"},
    {"svm(C)", "expected name=value"},
    {"svm(C=1", "\")\" is missing"},
    {"smote() knn", "joined by \"|\""},
    {"smote", "must end with a classifier"},
    {"knn | svm", "cannot come before"},
    {"easy_ensemble(estimator=smote)", "must end with a classifier"},
    {"(((((((((((((((((", "limited to 16 levels"},
};

START_TEST(bad_text_names_its_fault) {
    ci_classifier *classifier;
    ASSERT_FAILS(ci_classifier_new(NULL, bad_pipelines[_i][0], NULL, &classifier),
                 CI_ERROR_ARGUMENT, bad_pipelines[_i][1]);
    ck_assert_ptr_null(classifier);
}

START_TEST(overlong_text_is_refused) {
    static char text[MAX_TEXT_LENGTH + 2];
    memset(text, ' ', MAX_TEXT_LENGTH + 1);
    ci_classifier *classifier;
    ASSERT_FAILS(ci_classifier_new(NULL, text, NULL, &classifier), CI_ERROR_ARGUMENT,
                 "limited to 65536 bytes");
}

static const char *const bad_options[][2] = {
    {"trails=5", "unknown option \"trails\""},
    {"trials", "has no value"},
    {"trials=0", "a whole number from 1"},
    {"time=soon", "not \"soon\""},
    {"metric=accuracy", "the metrics are gmean"},
    {"preset=fast", "default or paper"},
    {"prune=yes", "true or false"},
    {"optimizer=knn", "must end with an optimizer"},
    {"metric=f1, cost_fn=5", "only one of"},
    {"calibrate=false, average=3", "needs calibrate=true"},
    {"space=svn", "did you mean svm?"},
    {"space=tpe", "optimizer=tpe"},
    {"space=svm(C=-1..5)", "C cannot be \"-1\""},
    {"space=svm(C=1..)", "both ends"},
    {"space=svm(C=5..1)", "not one range"},
    {"space=svm(C=1); svm(C=2)", "names svm twice"},
    {"space=svm, exclude=svm", "no classifier is left"},
};

START_TEST(bad_options_name_their_fault) {
    ci_cash *cash;
    ASSERT_FAILS(ci_cash_new(NULL, bad_options[_i][0], &cash), CI_ERROR_ARGUMENT,
                 bad_options[_i][1]);
    ck_assert_ptr_null(cash);
}

START_TEST(a_refused_setting_leaves_the_old_one) {
    ci_dataset *data = make_blobs((size_t[]){40, 10, 0}, 2, 2, 1);
    ci_cash *cash;
    ci_result *result;
    ASSERT_OK(ci_cash_new(NULL, "trials=2", &cash));
    ASSERT_OK(ci_cash_set(cash, "space", "none | knn(n_neighbors=3, p=1..2)"));
    ASSERT_FAILS(ci_cash_set(cash, "space", "nothing"), CI_ERROR_ARGUMENT, "unknown component");
    ASSERT_OK(ci_cash_optimize(cash, data, &result));
    ck_assert_ptr_nonnull(strstr(ci_result_pipeline(result), "knn(n_neighbors=3"));
    ci_result_free(result);
    ci_cash_free(cash);
    ci_dataset_free(data);
}

const char *add_tests(TCase *tests) {
    tcase_add_loop_test(tests, text_has_one_canonical_spelling, 0, COUNT_OF(spellings));
    tcase_add_loop_test(tests, bad_text_names_its_fault, 0, COUNT_OF(bad_pipelines));
    tcase_add_test(tests, overlong_text_is_refused);
    tcase_add_loop_test(tests, bad_options_name_their_fault, 0, COUNT_OF(bad_options));
    tcase_add_test(tests, a_refused_setting_leaves_the_old_one);
    return "pipeline text";
}
