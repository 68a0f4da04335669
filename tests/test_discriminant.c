/* Discriminant analysis. */
#include "support/fixture.h"
#include "support/searching.h"

START_TEST(scores_match_the_oracles) {
    fixture *file = fixture_open("discriminant");
    ci_dataset *data = fixture_dataset(file, "rows");
    ci_result *result = run_fit("calibrate=false", data, fixture_text(file, "%d.pipeline", _i));
    fixture_array expected = fixture_get(file, "%d.scores", _i);
    double scores[50 * 3];
    ASSERT_OK(ci_model_predict(ci_result_model(result), data, NULL, scores));
    for (size_t at = 0; at < expected.rows * expected.columns; at++)
        ck_assert_double_eq_tol(scores[at], expected.values[at], 1e-5);
    ci_result_free(result);
    ci_dataset_free(data);
    fixture_free(file);
}

START_TEST(a_wide_table_gets_diagonal_covariances) {
    ci_dataset *data = make_blobs((size_t[]){150, 50, 0}, 400, 6, 1);
    ci_result *result = run_fit("folds=2, repeats=1", data, "discriminant(pooling=100, ridge=0.1)");
    ck_assert(result_has_note(result, "independent"));
    ck_assert_double_gt(ci_result_estimate(result), 0.95);
    ci_result_free(result);
    ci_dataset_free(data);
}

const char *add_tests(TCase *tests) {
    tcase_add_loop_test(tests, scores_match_the_oracles, 0, 2);
    tcase_add_test(tests, a_wide_table_gets_diagonal_covariances);
    return "discriminant";
}
