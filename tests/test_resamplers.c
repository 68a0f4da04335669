/* Resamplers against imbalanced-learn, and against plain versions of those that take short cuts. */
#include "numeric/select.h"
#include "resamplers/condense.h"
#include "support/fixture.h"
#include "support/resampling.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_MOMENTS = 32 };

START_TEST(deterministic_ones_keep_the_same_rows) {
    const char *name = _i ? "three" : "two";
    fixture *file = fixture_open("resamplers");
    ci_dataset *data = fixture_dataset(file, name);
    ck_assert(fixture_has(file, "exact.0"));
    for (int i = 0; fixture_has(file, "exact.%d", i); i++) {
        const char *pipeline = fixture_text(file, "exact.%d", i);
        fixture_array kept = fixture_get(file, "exact.%d.%s", i, name);
        ci_dataset *output = resampled(pipeline, data, 1);
        ck_assert_msg(ci_dataset_rows(output) == kept.rows, "%s keeps %zu rows, not %zu", pipeline,
                      ci_dataset_rows(output), kept.rows);
        for (size_t row = 0; row < kept.rows; row++)
            if (source_row(output, row) != (size_t)kept.ints[row])
                ck_abort_msg("%s differs at row %zu", pipeline, row);
        ci_dataset_free(output);
    }
    ci_dataset_free(data);
    fixture_free(file);
}
END_TEST

/* For each class: its size, then each column's mean and mean square. */
static void find_moments(const ci_dataset *data, double *moments) {
    size_t columns = ci_dataset_columns(data);
    for (size_t row = 0; row < ci_dataset_rows(data); row++) {
        size_t c = (size_t)ci_dataset_labels(data)[row];
        double *own = moments + c * (1 + 2 * columns),
               count = (double)ci_dataset_class_rows(data, c);
        own[0] = count;
        for (size_t j = 0; j < columns; j++) {
            double value = ci_dataset_values(data)[row * columns + j];
            own[1 + j] += value / count;
            own[1 + columns + j] += value * value / count;
        }
    }
}

static void assert_same_distribution(const fixture *file, int i) {
    const char *pipeline = fixture_text(file, "random.%d", i);
    ci_dataset *data = fixture_dataset(file, fixture_text(file, "random.%d.data", i));
    fixture_array mean = fixture_get(file, "random.%d.mean", i),
                  sd = fixture_get(file, "random.%d.sd", i);
    double seeds = fixture_number(file, "seeds"), sums[MAX_MOMENTS] = {0};
    ck_assert_uint_le(mean.rows, MAX_MOMENTS);
    for (unsigned seed = 0; seed < (unsigned)seeds; seed++) {
        double moments[MAX_MOMENTS] = {0};
        ci_dataset *output = resampled(pipeline, data, seed);
        find_moments(output, moments);
        for (size_t m = 0; m < mean.rows; m++)
            sums[m] += moments[m];
        ci_dataset_free(output);
    }
    /* These two round each share on its own, so the peer misses the size that was asked for. */
    bool peer_rounds = strstr(pipeline, "adasyn") || strstr(pipeline, "kmeans_smote");
    for (size_t m = 0; m < mean.rows; m++) {
        if (peer_rounds && m % (1 + 2 * ci_dataset_columns(data)) == 0)
            continue;
        double error = sd.values[m] * sqrt(2 / seeds), ours = sums[m] / seeds;
        double slack = (peer_rounds ? 0.02 : 1e-5) * (1 + fabs(mean.values[m]));
        ck_assert_msg(fabs(ours - mean.values[m]) <= 4 * error + slack,
                      "%s: moment %zu is %g, not %g +- %g", pipeline, m, ours, mean.values[m],
                      error);
    }
    ci_dataset_free(data);
}

START_TEST(random_ones_match_in_distribution) {
    fixture *file = fixture_open("resamplers");
    ck_assert(fixture_has(file, "random.0"));
    for (int i = 0; fixture_has(file, "random.%d", i); i++)
        assert_same_distribution(file, i);
    fixture_free(file);
}
END_TEST

/* Whether the k nearest voters outvote a row of class 0. `keys` has room for all rows. */
static bool outvoted(const ci_rows *rows, const uint32_t *voters, size_t count, size_t row,
                     size_t k, uint64_t *keys) {
    for (size_t i = 0; i < count; i++) {
        float sum = 0;
        for (size_t j = 0; j < rows->columns; j++) {
            float gap = rows->x[voters[i] * rows->columns + j] - rows->x[row * rows->columns + j];
            sum += gap * gap;
        }
        keys[i] = order_key(sum, voters[i]);
    }
    select_smallest(keys, count, k);
    size_t against = 0;
    for (size_t i = 0; i < k; i++)
        against += (size_t)rows->y[(uint32_t)keys[i]];
    return 2 * against > k;
}

static ci_status condense_plainly(ci_call *call, const ci_rows *rows) {
    size_t seeds = ci_count(call, "n_seeds_S"), count = seeds + rows->class_count[1];
    uint32_t *sample = sample_class(call, rows, 0, seeds);
    uint32_t *kept = ci_scratch(call, rows->count, sizeof *kept);
    uint32_t *voters = ci_scratch(call, rows->count, sizeof *voters);
    uint64_t *keys = ci_scratch(call, rows->count, sizeof *keys);
    if (!sample || !kept || !voters || !keys)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++)
        kept[voters[i] = i < seeds ? sample[i] : rows->members[1][i - seeds]] = 1;
    for (uint32_t row = 0; row < rows->count; row++)
        if (!kept[row] && outvoted(rows, voters, count, row, ci_count(call, "n_neighbors"), keys))
            kept[voters[count++] = row] = 1;
    return emit_kept(call, rows, kept);
}

START_TEST(condensing_matches_a_plain_vote) {
    static const ci_param params[] = {CONDENSE_PARAMS, {0}};
    static const ci_component plain = {
        CI_COMPONENT_HEAD, .role = CI_RESAMPLER,
        .name = "plain",   .summary = "Condenses by a full vote on each row",
        .params = params,  .resample = condense_plainly};
    /* The last has enough voters for the route through an index. */
    static const size_t cases[][4] = {
        {300, 40, 1, 1}, {300, 40, 4, 7}, {300, 10, 25, 30}, {2600, 700, 3, 900}};
    ci_registry *registry;
    ASSERT_OK(ci_registry_new(&registry));
    ASSERT_OK(ci_registry_add(registry, &plain));
    ci_dataset *data = make_blobs((size_t[]){cases[_i][0], cases[_i][1], 0}, 3, 0.5, 5),
               *outputs[2];
    for (size_t i = 0; i < 2; i++) {
        char pipeline[80];
        (void)snprintf(pipeline, sizeof pipeline, "%s(n_neighbors=%zu, n_seeds_S=%zu)",
                       i ? "plain" : "condensed_nn", cases[_i][2], cases[_i][3]);
        outputs[i] = resampled_by(registry, pipeline, data, 3);
    }
    assert_same_rows(outputs[0], outputs[1], "condensed_nn");
    ci_dataset_free(outputs[0]);
    ci_dataset_free(outputs[1]);
    ci_dataset_free(data);
    ci_registry_free(registry);
}
END_TEST

START_TEST(repeated_editing_matches_editing_afresh) {
    ci_dataset *data = make_blobs((size_t[]){1500, 150, 0}, 3, 1, 6);
    ci_dataset *fast = resampled("repeated_enn(n_neighbors=8, max_iter=4)", data, 0);
    ci_dataset *plain = resampled(
        "enn(n_neighbors=8) | enn(n_neighbors=8) | enn(n_neighbors=8) | enn(n_neighbors=8)", data,
        0);
    assert_same_rows(fast, plain, "repeated_enn");
    ci_dataset_free(plain);
    ci_dataset_free(fast);
    ci_dataset_free(data);
}
END_TEST

/* The G-mean of classifying each row by its nearest other row in the sample. */
static double nearest_neighbour_gmean(const ci_dataset *data, const ci_dataset *sample) {
    const double *x = ci_dataset_values(data), *kept = ci_dataset_values(sample);
    double right[2] = {0};
    for (size_t row = 0; row < ci_dataset_rows(data); row++) {
        double best = INFINITY;
        int guess = 0, truth = ci_dataset_labels(data)[row];
        for (size_t i = 0; i < ci_dataset_rows(sample); i++) {
            double gap = hypot(x[2 * row] - kept[2 * i], x[2 * row + 1] - kept[2 * i + 1]);
            if (gap < best && source_row(sample, i) != row) {
                best = gap;
                guess = ci_dataset_labels(sample)[i];
            }
        }
        right[truth] += (guess == truth) / (double)ci_dataset_class_rows(data, (size_t)truth);
    }
    return sqrt(right[0] * right[1]);
}

START_TEST(evolution_beats_every_random_sample) {
    static const struct {
        const char *pipeline;
        size_t common, wanted;
    } cases[] = {{"evolutionary_under", 400, 40},
                 {"evolutionary_under(windows=4)", 400, 40},
                 {"evolutionary_under(ratio=0.5)", 400, 80},
                 {"evolutionary_under(evaluations=3000)", 2500, 40}};
    ci_dataset *data = make_blobs((size_t[]){cases[_i].common, 40, 0}, 2, 1, 7);
    ci_dataset *evolved = resampled(cases[_i].pipeline, data, 1);
    ck_assert_uint_eq(ci_dataset_class_rows(evolved, 1), 40);
    ck_assert_double_eq_tol((double)ci_dataset_class_rows(evolved, 0) / (double)cases[_i].wanted, 1,
                            0.15);
    double score = nearest_neighbour_gmean(data, evolved);
    for (unsigned seed = 0; seed < 10; seed++) {
        ci_dataset *drawn = resampled("random_under", data, seed);
        ck_assert_double_gt(score, nearest_neighbour_gmean(data, drawn) + 0.03);
        ci_dataset_free(drawn);
    }
    ci_dataset_free(evolved);
    ci_dataset_free(data);
}
END_TEST

const char *add_tests(TCase *tests) {
    tcase_add_loop_test(tests, deterministic_ones_keep_the_same_rows, 0, 2);
    tcase_add_test(tests, random_ones_match_in_distribution);
    tcase_add_loop_test(tests, condensing_matches_a_plain_vote, 0, 4);
    tcase_add_test(tests, repeated_editing_matches_editing_afresh);
    tcase_add_loop_test(tests, evolution_beats_every_random_sample, 0, 4);
    return "resamplers";
}
