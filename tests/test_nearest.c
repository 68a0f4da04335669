/* Neighbour searches against a plain loop, k-means, and kNN against scikit-learn. */
#include "core/call.h"
#include "numeric/kmeans.h"
#include "numeric/nearest.h"
#include "numeric/point_grid.h"
#include "numeric/select.h"
#include "support/fixture.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

typedef enum shape { GAUSSIAN, TIED, OUTLIERS, TINY, SHAPES } shape;

static float *make_points(ci_call *api, size_t count, size_t columns, shape kind) {
    rng stream = {count * columns + kind};
    float *x = ci_scratch(api, count, columns * sizeof *x);
    ck_assert_ptr_nonnull(x);
    for (size_t i = 0; i < count * columns; i++) {
        double value = rng_normal(&stream);
        x[i] = (float)(kind == TIED       ? round(value / 2)
                       : kind == OUTLIERS ? 100 + value * (i / columns % 50 ? 1 : 300)
                       : kind == TINY     ? value * 1e-4
                                          : value);
    }
    return x;
}

/* Floats are summed as the kernels do it; a high power is worked out in doubles, to its root. */
static float plain_distance(distance_metric metric, const float *a, const float *b,
                            size_t columns) {
    float sum = 0;
    double powers = 0;
    for (size_t j = 0; j < columns; j++) {
        float gap = fabsf(a[j] - b[j]);
        if (metric.kind == METRIC_MINKOWSKI)
            powers += pow(gap, metric.power);
        else if (metric.kind == METRIC_CHEBYSHEV)
            sum = fmaxf(sum, gap);
        else if (metric.kind == METRIC_CAPPED)
            sum += fminf(gap * gap, metric.caps[j]);
        else
            sum += metric.kind == METRIC_MANHATTAN ? gap : gap * gap;
    }
    return metric.kind == METRIC_MINKOWSKI ? (float)pow(powers, 1.0 / metric.power) : sum;
}

static void check_query(const nearest_job *job, size_t count, size_t columns, size_t query,
                        uint64_t *keys) {
    const float *point = job->x + query * columns;
    size_t found = 0;
    for (uint32_t row = 0; row < count; row++) {
        float distance = plain_distance(job->metric, point, job->x + row * columns, columns);
        if (row != query || !job->skip_self)
            keys[found++] =
                order_key(job->metric.kind == METRIC_FARTHEST ? -distance : distance, row);
    }
    for (size_t i = job->k; i > 0; found = i--)
        select_smallest(keys, found, i);
    for (size_t i = 0, at = query * job->k; i < job->k; i++, at++) {
        uint32_t row = (uint32_t)keys[i];
        float wanted = plain_distance(job->metric, point, job->x + row * columns, columns);
        bool agrees = job->rows[at] == row && job->distances[at] == wanted;
        if (job->metric.kind == METRIC_MINKOWSKI) {
            float own =
                plain_distance(job->metric, point, job->x + job->rows[at] * columns, columns);
            agrees =
                fabsf(own - wanted) <= 1e-6 * wanted &&
                fabs(metric_distance(job->metric, job->distances[at]) - wanted) <= 1e-6 * wanted;
        }
        if (!agrees)
            ck_abort_msg("%zu x %zu, metric %d: neighbour %zu of row %zu is %u, not %u", count,
                         columns, job->metric.kind, i, query, job->rows[at], row);
    }
}

typedef enum route { WALK, SCAN, SWEEP } route;

static void check_search(route by, size_t count, size_t columns, shape kind, distance_metric metric,
                         size_t k, size_t queries) {
    runtime run = {0};
    call root = call_root(&run, NULL, 0);
    ci_call *api = &root.api;
    nearest_job job = {metric,
                       make_points(api, count, columns, kind),
                       {NULL, smaller(count, queries)},
                       k < count && k % 2,
                       k,
                       ci_scratch(api, count, k * sizeof(uint32_t)),
                       ci_scratch(api, count, k * sizeof(float))};
    uint64_t *keys = ci_scratch(api, count, sizeof *keys);
    point_index points;
    ASSERT_OK(point_index_build(api, job.x, columns, (row_list){NULL, count}, by == WALK || k % 2,
                                CI_SCRATCH, &points));
    points.walks = by == WALK;
    if (by == SWEEP) {
        ASSERT_OK(point_grid_add(api, &points, CI_SCRATCH));
        ck_assert_ptr_nonnull(points.grid);
    }
    ASSERT_OK(nearest_in_index(api, &points, &job));
    for (size_t query = 0; query < job.queries.count; query++)
        check_query(&job, count, columns, query, keys);
    ASSERT_OK(call_end(&root, CI_OK));
}

/* Each test runs in a process of its own, so it can choose the instruction set. */
static void use_instruction_set(int which) {
    setenv("CIMBAL_CPU", (const char *[]){"baseline", "avx2", "best"}[which], 1);
}

START_TEST(walks_and_scans_match_a_plain_loop) {
    use_instruction_set(_i);
    static const float caps[] = {0.25F, INFINITY, 1e-8F, 0, 1};
    const distance_metric metrics[] = {
        metric_of_power(0),  metric_of_power(1),        metric_of_power(2),      metric_of_power(3),
        metric_of_power(19), {.kind = METRIC_FARTHEST}, {METRIC_CAPPED, 2, caps}};
    const size_t cases[][3] = {{1, 1, 1},    {16, 2, 16},   {17, 5, 1},  {257, 3, 2},
                               {300, 4, 71}, {600, 2, 150}, {4100, 3, 9}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t m = 0; m < COUNT_OF(metrics); m++)
            for (shape kind = 0; kind < SHAPES; kind++)
                for (route by = WALK; by <= SCAN; by++)
                    check_search(by, cases[i][0], cases[i][1], kind, metrics[m], cases[i][2],
                                 cases[i][0] > 300 ? 9 : 17);
}
END_TEST

START_TEST(sweeps_match_a_plain_loop) {
    use_instruction_set(_i);
    for (shape kind = 0; kind < SHAPES; kind++) {
        check_search(SWEEP, 1501, 41, kind, metric_of_power(2), 5, 131);
        check_search(SWEEP, 3000, 3, kind, metric_of_power(2), 14, 40);
        check_search(SWEEP, 20, 8, kind, metric_of_power(2), 1, 20);
    }
}
END_TEST

/* Enough rows for the queries to be reordered, and shared among threads. */
START_TEST(a_large_search_is_right_on_threads) {
    enum { ROWS = 45000, COLUMNS = 3, QUERIES = 5000, K = 3 };
    runtime run = {0};
    ASSERT_OK(pool_new(3, &run.pool));
    call root = call_root(&run, NULL, 0);
    static uint32_t rows[QUERIES * K];
    static float distances[QUERIES * K];
    static uint64_t keys[ROWS];
    nearest_job job = {metric_of_power(2),
                       make_points(&root.api, ROWS, COLUMNS, GAUSSIAN),
                       {NULL, QUERIES},
                       true,
                       K,
                       rows,
                       distances};
    ASSERT_OK(nearest_among(&root.api, job.x, COLUMNS, (row_list){NULL, ROWS}, &job));
    for (size_t query = 0; query < QUERIES; query += 217)
        check_query(&job, ROWS, COLUMNS, query, keys);
    ASSERT_OK(call_end(&root, CI_OK));
    pool_free(run.pool);
}
END_TEST

START_TEST(kmeans_finds_separate_clusters) {
    enum { CLUSTERS = 40, ROWS = 4000 };
    runtime run = {0};
    call root = call_root(&run, NULL, 1);
    float *x = make_points(&root.api, ROWS, 2, GAUSSIAN), centres[CLUSTERS][2];
    for (size_t row = 0; row < ROWS; row++)
        x[2 * row] += (float)(200 * (row % CLUSTERS));
    static uint32_t labels[ROWS];
    clustering job = {x, 2, {NULL, ROWS}, CLUSTERS, *centres, labels};
    ASSERT_OK((_i ? minibatch_kmeans : kmeans)(&root.api, &job));
    for (size_t c = 0; c < CLUSTERS; c++) {
        double mean = 0;
        for (size_t row = c; row < ROWS; row += CLUSTERS)
            mean += labels[row] == labels[c] ? x[2 * row] * (double)CLUSTERS / ROWS : NAN;
        ck_assert_double_eq_tol(centres[labels[c]][0], mean, _i ? 0.3 : 1e-3);
    }
    ASSERT_OK(call_end(&root, CI_OK));
}
END_TEST

/* The model has been saved and loaded. */
static ci_model *fit(const char *pipeline, const ci_dataset *data) {
    ci_classifier *classifier;
    ci_model *fitted, *loaded;
    void *bytes;
    size_t size;
    ASSERT_OK(ci_classifier_new(NULL, pipeline, "calibrate=false, threads=1", &classifier));
    ASSERT_OK(ci_classifier_fit(classifier, data, &fitted));
    ASSERT_OK(ci_model_to_bytes(fitted, &bytes, &size));
    ASSERT_OK(ci_model_from_bytes(NULL, bytes, size, &loaded));
    ci_free(bytes);
    ci_model_free(fitted);
    ci_classifier_free(classifier);
    return loaded;
}

START_TEST(knn_matches_scikit_learn) {
    fixture *file = fixture_open("resamplers");
    ci_dataset *data = fixture_dataset(file, "three");
    fixture_array queries = fixture_get(file, "queries");
    double scores[128];
    ck_assert(fixture_has(file, "knn.0") && 3 * queries.rows <= COUNT_OF(scores));
    for (int i = 0; fixture_has(file, "knn.%d", i); i++) {
        ci_model *model = fit(fixture_text(file, "knn.%d", i), data);
        const double *wanted = fixture_get(file, "knn.%d.scores", i).values;
        ASSERT_OK(ci_model_predict_doubles(model, queries.values, queries.rows, CI_ROW_MAJOR, NULL,
                                           scores));
        for (size_t at = 0; at < 3 * queries.rows; at++)
            ck_assert_double_eq_tol(scores[at], wanted[at], 1e-5);
        ci_model_free(model);
    }
    ci_dataset_free(data);
    fixture_free(file);
}
END_TEST

START_TEST(knn_votes_by_weight_and_breaks_ties_by_rule) {
    static const struct {
        const char *pipeline;
        double share; /* of label 0, the rarer */
        int label;
    } cases[] = {{"knn(n_neighbors=1)", 1, 0},        /* of two rows as near, the earlier */
                 {"knn(n_neighbors=2)", 0.5, 1},      /* a tied vote goes to the larger class */
                 {"knn(n_neighbors=99)", 3.0 / 7, 1}, /* k shrinks, and weights count */
                 {"knn(n_neighbors=2, class_weight=balanced)", 4.0 / 7, 0}};
    ci_dataset *data;
    ASSERT_OK(ci_dataset_from_doubles((double[]){1, -1, 5, -5, 9, -9}, 6, 1, CI_ROW_MAJOR,
                                      (int[]){0, 1, 0, 1, 1, 1}, &data));
    ASSERT_OK(ci_dataset_set_weights(data, (double[]){1, 1, 2, 1, 1, 1}));
    ci_model *model = fit(cases[_i].pipeline, data);
    double scores[2], query = 0;
    int label;
    ASSERT_OK(ci_model_predict_doubles(model, &query, 1, CI_ROW_MAJOR, &label, scores));
    ck_assert_double_eq_tol(scores[0], cases[_i].share, 1e-6);
    ck_assert_int_eq(label, cases[_i].label);
    ci_model_free(model);
    ci_dataset_free(data);
}
END_TEST

const char *add_tests(TCase *tests) {
    tcase_add_loop_test(tests, walks_and_scans_match_a_plain_loop, 0, 3);
    tcase_add_loop_test(tests, sweeps_match_a_plain_loop, 0, 3);
    tcase_add_test(tests, a_large_search_is_right_on_threads);
    tcase_add_loop_test(tests, kmeans_finds_separate_clusters, 0, 2);
    tcase_add_test(tests, knn_matches_scikit_learn);
    tcase_add_loop_test(tests, knn_votes_by_weight_and_breaks_ties_by_rule, 0, 4);
    return "nearest";
}
