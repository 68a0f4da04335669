/* The tree classifiers, through the public API. */
#include "support/fixture.h"
#include "support/suite.h"

#include "base/rng.h"
#include "base/sizes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

/* Between them, these take every route through both growers. */
static const char *const pipelines[] = {
    "decision_tree",
    "decision_tree(criterion=entropy, min_samples_leaf=3, splitter=random)",
    "random_forest(n_estimators=9, criterion=entropy, class_weight=balanced_subsample)",
    "random_forest(n_estimators=4, bootstrap=false, min_samples_leaf=2, class_weight=sqrt)",
    "extra_trees(n_estimators=4)",
    "balanced_forest(n_estimators=5, ratio=0.5, replacement=false)",
    "adaboost(n_estimators=5, max_depth=2)",
    "rus_boost(n_estimators=5)",
    "gradient_boosting(n_estimators=4)",
    "gradient_boosting(n_estimators=4, max_depth=none, max_leaf_nodes=9, subsample=0.6)",
    "gradient_boosting(n_estimators=4, max_features=0.5, max_bins=16, class_weight=balanced)",
};

static ci_model *fit_with(const char *pipeline, const ci_dataset *data, int threads) {
    char options[64];
    (void)snprintf(options, sizeof options, "calibrate=false, threads=%d", threads);
    ci_classifier *classifier;
    ci_model *model;
    ASSERT_OK(ci_classifier_new(NULL, pipeline, options, &classifier));
    ASSERT_OK(ci_classifier_fit(classifier, data, &model));
    ci_classifier_free(classifier);
    return model;
}

static ci_model *fit(const char *pipeline, const ci_dataset *data) {
    return fit_with(pipeline, data, 1);
}

/* The caller frees the scores, whose rows are checked to be shares. */
static double *scores_of(const ci_model *model, const double *values, size_t rows) {
    size_t classes = ci_model_classes(model), faulty = 0;
    double *scores = calloc(rows * classes, sizeof *scores);
    ck_assert_ptr_nonnull(scores);
    ASSERT_OK(ci_model_predict_doubles(model, values, rows, CI_ROW_MAJOR, NULL, scores));
    for (size_t i = 0; i < rows; i++) {
        double sum = 0;
        for (size_t c = 0; c < classes; c++)
            sum += fabs(scores[i * classes + c]);
        faulty += !(fabs(sum - 1) < 1e-9);
    }
    ck_assert_uint_eq(faulty, 0);
    return scores;
}

static double *own_scores(const char *pipeline, const ci_dataset *data) {
    ci_model *model = fit(pipeline, data);
    double *scores = scores_of(model, ci_dataset_values(data), ci_dataset_rows(data));
    ci_model_free(model);
    return scores;
}

static double largest_gap(const double *a, const double *b, size_t count) {
    double gap = 0;
    for (size_t i = 0; i < count; i++)
        gap = fmax(gap, fabs(a[i] - b[i]));
    return gap;
}

static double metric_of(const ci_model *model, const ci_dataset *data, const char *metric) {
    ci_scores *scores;
    ASSERT_OK(ci_model_score(model, data, &scores));
    double value = ci_scores_metric(scores, metric);
    ci_scores_free(scores);
    return value;
}

static ci_dataset *dataset_of(const double *values, size_t rows, size_t columns, const int *y) {
    ci_dataset *data;
    ASSERT_OK(ci_dataset_from_doubles(values, rows, columns, CI_ROW_MAJOR, y, &data));
    return data;
}

static size_t members_of(const ci_model *model, size_t *with_a_say) {
    const double *weights;
    size_t count = ci_model_inspect(model, "member_weights", &weights);
    *with_a_say = 0;
    for (size_t i = 0; i < count; i++)
        *with_a_say += weights[i] > 0;
    return count;
}

START_TEST(scores_match_the_peers) {
    fixture *file = fixture_open("trees");
    int cases = (int)fixture_number(file, "cases");
    ck_assert_int_gt(cases, 0);
    for (int n = 0; n < cases; n++) {
        const char *name = fixture_text(file, "%d.data", n);
        const char *pipeline = fixture_text(file, "%d.pipeline", n);
        ci_dataset *data = fixture_dataset(file, name);
        if (fixture_number(file, "%d.weighted", n) > 0)
            ASSERT_OK(ci_dataset_set_weights(data, fixture_get(file, "%s.weights", name).values));
        ci_model *model = fit(pipeline, data);
        fixture_array wanted = fixture_get(file, "%d.scores", n);
        double *scores = scores_of(model, fixture_get(file, "%s.test", name).values, wanted.rows);
        double gap = largest_gap(scores, wanted.values, wanted.rows * wanted.columns);
        ck_assert_msg(gap <= fixture_number(file, "%d.tolerance", n), "%s on %s is off by %g",
                      pipeline, name, gap);
        free(scores);
        ci_model_free(model);
        ci_dataset_free(data);
    }
    fixture_free(file);
}

START_TEST(a_full_tree_fits_every_row) {
    static const size_t counts[][5] = {{30, 5}, {2500, 900}, {900, 700, 500, 3}};
    static const char *const full[] = {"decision_tree(max_features=one)",
                                       "decision_tree(criterion=entropy)",
                                       "extra_trees(n_estimators=2)"};
    ci_dataset *data = make_blobs(counts[_i], 3, 0.5, 1);
    for (size_t p = 0; p < COUNT_OF(full); p++) {
        ci_model *model = fit(full[p], data);
        ck_assert_double_eq(metric_of(model, data, "balanced_accuracy"), 1);
        ci_model_free(model);
    }
    ci_dataset_free(data);
}

START_TEST(whole_weights_act_as_repeated_rows) {
    /* Weights are scaled to a mean of 1, here from 2, so half the penalty matches them. */
    static const struct {
        const char *repeated, *weighted;
    } exact[] = {{"decision_tree(max_depth=3)", "decision_tree(max_depth=3)"},
                 {"adaboost(n_estimators=8)", "adaboost(n_estimators=8)"},
                 {"gradient_boosting(n_estimators=8, l2_regularization=4)",
                  "gradient_boosting(n_estimators=8, l2_regularization=2)"}};
    enum { ROWS = 162 };
    ci_dataset *data = make_blobs((size_t[]){120, 42, 0}, 1, 1, 2), *repeated;
    double weights[ROWS];
    size_t rows[3 * ROWS], count = 0;
    for (size_t i = 0; i < ROWS; i++) {
        weights[i] = (double)(1 + i % 3);
        for (size_t copy = 0; copy <= i % 3; copy++)
            rows[count++] = i;
    }
    ASSERT_OK(ci_dataset_subset(data, rows, count, &repeated));
    ASSERT_OK(ci_dataset_set_weights(data, weights));
    for (size_t p = 0; p < COUNT_OF(exact); p++) {
        ci_model *model = fit(exact[p].repeated, repeated);
        double *wanted = scores_of(model, ci_dataset_values(data), ROWS);
        double *scores = own_scores(exact[p].weighted, data);
        ck_assert_msg(largest_gap(scores, wanted, 2 * (size_t)ROWS) < 1e-5, "%s",
                      exact[p].weighted);
        free(scores);
        free(wanted);
        ci_model_free(model);
    }
    ci_dataset_free(repeated);
    ci_dataset_free(data);
}

START_TEST(threads_change_no_byte) {
    bool boosting = strstr(pipelines[_i], "gradient");
    ci_dataset *data = make_blobs((size_t[]){boosting ? 66000 : 8000, 1500, 0}, 5, 1, 3);
    void *bytes[2];
    size_t sizes[2];
    for (int run = 0; run < 2; run++) {
        ci_model *model = fit_with(pipelines[_i], data, run ? 3 : 1);
        ck_assert_double_gt(metric_of(model, data, "roc_auc"), 0.75);
        ASSERT_OK(ci_model_to_bytes(model, &bytes[run], &sizes[run]));
        ci_model_free(model);
    }
    ck_assert(sizes[0] == sizes[1] && memcmp(bytes[0], bytes[1], sizes[0]) == 0);
    ci_free(bytes[0]);
    ci_free(bytes[1]);
    ci_dataset_free(data);
}

/* A process chooses its instruction set once, so each set gets a process of its own. */
static unsigned long digest_under(const char *instruction_set) {
    int ends[2], status;
    unsigned long digest = 0;
    ck_assert_int_eq(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        ck_assert_int_eq(setenv("CIMBAL_CPU", instruction_set, 1), 0);
        for (size_t run = 0; run < 2 * COUNT_OF(pipelines); run++) {
            ci_dataset *data = make_blobs((size_t[]){1300, 200, run % 2 * 50, 0}, 11, 1, 7);
            double *scores = own_scores(pipelines[run / 2], data);
            digest = crc32_z(digest, (void *)scores, 2 * ci_dataset_rows(data) * sizeof *scores);
            free(scores);
            ci_dataset_free(data);
        }
        _exit(write(ends[1], &digest, sizeof digest) != sizeof digest);
    }
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    ck_assert_int_eq(read(ends[0], &digest, sizeof digest), sizeof digest);
    ck_assert(close(ends[0]) == 0 && close(ends[1]) == 0);
    return digest;
}

START_TEST(instruction_sets_change_no_bit) {
    unsigned long plain = digest_under("baseline");
    ck_assert_uint_eq(digest_under("avx2"), plain);
    ck_assert_uint_eq(digest_under("avx512"), plain);
}

START_TEST(one_row_of_a_loaded_model_scores_as_in_a_batch) {
    enum { COLUMNS = 3 };
    size_t classes = 2 + (size_t)_i % 2;
    ci_dataset *data = make_blobs((size_t[]){1000, 101, classes > 2 ? 30 : 0, 0}, COLUMNS, 1, 4);
    const double *values = ci_dataset_values(data);
    ci_model *model = fit(pipelines[_i / 2], data), *loaded;
    void *bytes;
    size_t size;
    ASSERT_OK(ci_model_to_bytes(model, &bytes, &size));
    ASSERT_OK(ci_model_from_bytes(NULL, bytes, size, &loaded));
    double *batch = scores_of(model, values, ci_dataset_rows(data));
    for (size_t i = 0; i < ci_dataset_rows(data); i += 25) {
        double *one = scores_of(loaded, values + i * COLUMNS, 1);
        ck_assert_double_eq(largest_gap(one, batch + i * classes, classes), 0);
        free(one);
    }
    free(batch);
    ci_free(bytes);
    ci_model_free(loaded);
    ci_model_free(model);
    ci_dataset_free(data);
}

/* Damages the last bytes, which hold the trees, behind a correct checksum. */
START_TEST(damaged_trees_are_refused_or_harmless) {
    static const char *const small[] = {"random_forest(n_estimators=2, max_depth=2)",
                                        "gradient_boosting(n_estimators=1, max_depth=2)"};
    static const uint32_t poisons[] = {0, 1, 2, 5, 0x7f800000, 0x7fc00000, 0xbf800000, UINT32_MAX};
    enum { ROWS = 16, DAMAGED_BYTES = 240, WORD = 4 };
    ci_dataset *data = make_blobs((size_t[]){40, 20, _i % 2 ? 20 : 0, 0}, 2, 1, 5);
    ci_model *model = fit(small[_i / 2], data);
    unsigned char *bytes;
    size_t size, refused = 0, accepted = 0;
    ASSERT_OK(ci_model_to_bytes(model, (void **)&bytes, &size));
    ci_model_free(model);
    size_t body = size - WORD;
    for (size_t at = body - DAMAGED_BYTES; at < body; at += WORD)
        for (size_t p = 0; p < COUNT_OF(poisons); p++) {
            uint32_t original;
            memcpy(&original, bytes + at, WORD);
            memcpy(bytes + at, &poisons[p], WORD);
            uint32_t checksum = (uint32_t)crc32_z(0, bytes, body);
            for (size_t b = 0; b < WORD; b++)
                bytes[body + b] = (unsigned char)(checksum >> 8 * b);
            ci_status status = ci_model_from_bytes(NULL, bytes, size, &model);
            ck_assert_int_ne(status, CI_ERROR_MEMORY);
            if (status == CI_OK)
                free(scores_of(model, ci_dataset_values(data), ROWS));
            *(status == CI_OK ? &accepted : &refused) += 1;
            ci_model_free(model);
            memcpy(bytes + at, &original, WORD);
        }
    ck_assert(refused > 0 && accepted > 0);
    ci_free(bytes);
    ci_dataset_free(data);
}

START_TEST(awkward_tables_give_finite_scores) {
    rng stream = {(uint64_t)_i};
    for (int table = 0; table < 40; table++) {
        enum { MAX_ROWS = 70, COLUMNS = 2 };
        size_t rows = 4 + rng_below(&stream, MAX_ROWS - 4), levels = 1 + rng_below(&stream, 4);
        double values[MAX_ROWS * COLUMNS], weights[MAX_ROWS];
        int y[MAX_ROWS];
        for (size_t i = 0; i < rows; i++) {
            y[i] = i < 4 ? (int)i % 2 : table % 2 * (int)rng_below(&stream, 4);
            weights[i] = pow(10, 24 * rng_unit(&stream) - 12);
            for (size_t j = 0; j < COLUMNS; j++)
                values[i * COLUMNS + j] = rng_below(&stream, levels);
        }
        ci_dataset *data = dataset_of(values, rows, COLUMNS, y);
        ASSERT_OK(ci_dataset_set_weights(data, table % 3 ? NULL : weights));
        free(own_scores(pipelines[_i], data));
        ci_dataset_free(data);
    }
}

START_TEST(extreme_settings_give_finite_scores) {
    static const char *const extreme[] = {
        "random_forest(n_estimators=3, min_samples_leaf=1000000000, max_features=1e9)",
        "balanced_forest(n_estimators=3, ratio=1e-300, max_features=1e-300)",
        "adaboost(learning_rate=100)",
        "adaboost(learning_rate=1e-300, max_depth=none)",
        "rus_boost(learning_rate=100, max_depth=40, replacement=true)",
        "gradient_boosting(learning_rate=100, max_depth=none)",
        "gradient_boosting(subsample=1e-9, max_bins=2)",
        "gradient_boosting(l2_regularization=1e300, min_samples_leaf=1000000000)",
    };
    ci_dataset *data = make_blobs((size_t[]){80, 12, _i ? 3 : 0, 0}, 3, 1, 6);
    for (size_t p = 0; p < COUNT_OF(extreme); p++)
        free(own_scores(extreme[p], data));
    ci_dataset_free(data);
}

START_TEST(a_tied_leaf_goes_to_the_larger_class) {
    const double values[] = {0, 0, 1, 1, 1, 2};
    int larger_class = _i, rare = 1 - _i, decision;
    const int y[] = {rare, larger_class, larger_class, larger_class, larger_class, rare};
    ci_dataset *data = dataset_of(values, COUNT_OF(y), 1, y);
    ci_model *model = fit("decision_tree", data);
    double scores[2];
    ASSERT_OK(ci_model_predict_doubles(model, values, 1, CI_ROW_MAJOR, &decision, scores));
    ck_assert_double_eq(scores[0], 0.5);
    ck_assert_int_eq(decision, larger_class);
    ci_model_free(model);
    ci_dataset_free(data);
}

START_TEST(fifty_rounds_of_rus_boost_give_fifty_members) {
    const size_t counts[] = {300, 15, 0};
    ci_dataset *data = make_blobs(counts, 4, 1.5, 10 + (uint64_t)_i);
    ci_dataset *unseen = make_blobs((size_t[]){1000, 500, 0}, 4, 1.5, 99);
    ci_model *model = fit("rus_boost", data);
    size_t with_a_say;
    ck_assert_uint_eq(members_of(model, &with_a_say), 50);
    ck_assert_uint_eq(with_a_say, 50);
    ck_assert_double_gt(metric_of(model, unseen, "roc_auc"), 0.8);
    ci_model_free(model);
    ci_dataset_free(unseen);
    ci_dataset_free(data);
}

START_TEST(adaboost_stops_when_perfect_or_at_chance) {
    const double values[] = {0, 0, 0, 1, 1, 0, 1, 1};
    const int labels[][4] = {{0, 1, 1, 0}, {0, 0, 1, 1}}; /* no stump helps with the first */
    ci_dataset *data = dataset_of(values, 4, 2, labels[_i]);
    ci_model *model = fit("adaboost", data);
    size_t with_a_say;
    ck_assert_uint_eq(members_of(model, &with_a_say), (size_t)_i);
    const char *note = ci_model_note(model, 0);
    ck_assert_int_eq(note && strstr(note, "chance"), _i == 0);
    ci_model_free(model);
    ci_dataset_free(data);
}

/* With nothing to split on, the one leaf shows what a tree drew. */
START_TEST(a_balanced_tree_draws_the_ratio_asked_for) {
    static const struct {
        const char *pipeline;
        double rare_share;
    } cases[] = {{"balanced_forest(n_estimators=3)", 0.5},
                 {"balanced_forest(n_estimators=3, ratio=0.25, replacement=false)", 0.2},
                 {"balanced_forest(n_estimators=3, ratio=0.01)", 0.1}};
    enum { ROWS = 100 };
    const double values[ROWS] = {0};
    int y[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        y[i] = i % 10 == 0;
    ci_dataset *data = dataset_of(values, ROWS, 1, y);
    double *scores = own_scores(cases[_i].pipeline, data);
    ck_assert_double_eq_tol(scores[1], cases[_i].rare_share, 1e-6);
    free(scores);
    ci_dataset_free(data);
}

/* 8,000 distinct values share ranks, but the 20 of the rare class must stay apart from the rest. */
START_TEST(shared_ranks_stay_fine_at_the_rare_class) {
    enum { ROWS = 8000 };
    static double values[ROWS];
    static int y[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        values[i] = (double)i;
        y[i] = i % 401 == 200;
    }
    ci_dataset *data = dataset_of(values, ROWS, 1, y);
    ci_model *model = fit("decision_tree", data);
    ck_assert_double_eq(metric_of(model, data, "balanced_accuracy"), 1);
    ci_model_free(model);
    ci_dataset_free(data);
}

const char *add_tests(TCase *tests) {
    tcase_add_test(tests, scores_match_the_peers);
    tcase_add_loop_test(tests, a_full_tree_fits_every_row, 0, 3);
    tcase_add_test(tests, whole_weights_act_as_repeated_rows);
    tcase_add_loop_test(tests, threads_change_no_byte, 0, COUNT_OF(pipelines));
    tcase_add_loop_test(tests, one_row_of_a_loaded_model_scores_as_in_a_batch, 0,
                        2 * COUNT_OF(pipelines));
    tcase_add_test(tests, instruction_sets_change_no_bit);
    tcase_add_loop_test(tests, damaged_trees_are_refused_or_harmless, 0, 4);
    tcase_add_loop_test(tests, awkward_tables_give_finite_scores, 0, COUNT_OF(pipelines));
    tcase_add_loop_test(tests, extreme_settings_give_finite_scores, 0, 2);
    tcase_add_loop_test(tests, a_tied_leaf_goes_to_the_larger_class, 0, 2);
    tcase_add_loop_test(tests, fifty_rounds_of_rus_boost_give_fifty_members, 0, 10);
    tcase_add_loop_test(tests, adaboost_stops_when_perfect_or_at_chance, 0, 2);
    tcase_add_loop_test(tests, a_balanced_tree_draws_the_ratio_asked_for, 0, 3);
    tcase_add_test(tests, shared_ranks_stay_fine_at_the_rare_class);
    return "trees";
}
