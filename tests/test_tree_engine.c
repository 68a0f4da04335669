/* The two growers, against plain searches written out here. */
#include "support/suite.h"

#include "base/sizes.h"
#include "numeric/trees/grow.h"
#include "numeric/trees/leafwise.h"
#include "numeric/trees/leaves.h"

/* Last, as it declares a type whose name the engine uses for parameters. */
#include "core/fitted.h"

enum { MANY_CLASSES = 4 };

typedef struct bench {
    runtime run;
    meter work;
    call root;
    ci_call *call;
    const ci_rows *rows;
    rng stream;
} bench;

/* Columns take turns to be continuous, few-valued and mostly zero. */
static void set_up(bench *on, size_t count, size_t columns, size_t classes, uint64_t seed) {
    *on = (bench){.stream = {seed}};
    on->root = call_root(&on->run, &on->work, seed);
    on->call = &on->root.api;
    frame *made;
    ASSERT_OK(
        frame_new(&on->root.scratch, (frame_shape){count, columns, .classes = classes}, &made));
    for (size_t i = 0; i < count; i++) {
        made->y[i] = (int)(i % 2 ? i / 2 % classes : 0);
        for (size_t j = 0; j < columns; j++) {
            double value = rng_normal(&on->stream) + 0.5 * made->y[i];
            made->x[i * columns + j] = (float)(j % 3 == 0   ? value
                                               : j % 3 == 1 ? round(value)
                                                            : fmax(value - 1, 0));
        }
    }
    ASSERT_OK(frame_seal(&on->root.scratch, made));
    on->rows = &made->rows;
}

static void tear_down(bench *on) { ASSERT_OK(call_end(&on->root, CI_OK)); }

static void *scratch(bench *on, size_t count, size_t size) {
    void *memory = ci_scratch(on->call, count, size);
    ck_assert_ptr_nonnull(memory);
    return memory;
}

static grower *make_grower(bench *on, const tree_rules *rules) {
    const ranked_column *columns;
    grower *engine;
    ASSERT_OK(rank_columns(on->call, on->rows, &columns));
    ASSERT_OK(grower_new(on->call, on->rows, columns, rules, on->rows->count, &engine));
    return engine;
}

static bool same_nodes(const tree *a, const tree *b) {
    return a->node_count == b->node_count &&
           memcmp(a->nodes, b->nodes, a->node_count * sizeof *a->nodes) == 0;
}

/* The weighted impurity left by a split, or infinity if a side has too few rows. */
static double impurity_after(const ci_rows *rows, const float *weights, const tree_rules *rules,
                             size_t j, float threshold) {
    double sums[2][MANY_CLASSES] = {{0}}, totals[2] = {0}, impurity = 0;
    size_t counts[2] = {0};
    for (size_t i = 0; i < rows->count; i++) {
        bool side = rows->x[i * rows->columns + j] > threshold;
        sums[side][rows->y[i]] += weights ? weights[i] : 1;
        totals[side] += weights ? weights[i] : 1;
        counts[side]++;
    }
    for (size_t side = 0; side < 2; side++)
        for (size_t c = 0; c < rows->classes; c++) {
            double share = sums[side][c] / totals[side];
            impurity += share > 0 ? sums[side][c] * (rules->entropy ? -log(share) : 1 - share) : 0;
        }
    return smaller(counts[0], counts[1]) < rules->min_leaf ? INFINITY : impurity;
}

START_TEST(the_first_split_is_the_best_there_is) {
    static const size_t sizes[] = {12, 45, 300, 1100};
    bool entropy = _i & 1, weighted = _i & 2;
    bench on;
    set_up(&on, sizes[_i >> 3], 3, _i & 4 ? MANY_CLASSES : 2, (uint64_t)_i);
    const ci_rows *rows = on.rows;
    float *weights = weighted ? scratch(&on, rows->count, sizeof(float)) : NULL;
    for (size_t i = 0; weights && i < rows->count; i++)
        weights[i] = (float)exp(rng_normal(&on.stream));
    tree_rules rules = {entropy, false, 3, 1, 2, .min_leaf = _i % 3 ? rows->count / 3 : 1};
    const tree *stump;
    ASSERT_OK(grow_tree(make_grower(&on, &rules), &(tree_sample){.row_weights = weights},
                        &on.stream, &stump));
    double best = INFINITY;
    for (size_t at = 0; at < rows->count * rows->columns; at++)
        best = fmin(best, impurity_after(rows, weights, &rules, at % rows->columns, rows->x[at]));
    ck_assert_uint_eq(stump->node_count, 3);
    float threshold = value_of((uint32_t)stump->nodes->key);
    ck_assert_double_eq_tol(impurity_after(rows, weights, &rules, stump->nodes->column, threshold),
                            best, 1e-6 * (double)rows->count);
    tear_down(&on);
}

static void find_leaves(const tree *one, const ci_rows *rows, uint32_t *leaves) {
    for (size_t i = 0; i < rows->count; i++) {
        const float *row = rows->x + i * rows->columns;
        const tree_node *at = one->nodes;
        while (at->skip)
            at += at->skip + (row[at->column] > value_of((uint32_t)at->key));
        leaves[i] = (uint32_t)(at - one->nodes);
    }
}

/* The counts lie on both sides of each change of route, and of each tile's and block's end. */
START_TEST(every_route_reaches_the_leaf_of_a_plain_walk) {
    static const size_t depths[] = {1, 4, 8, 0}, widths[] = {1, 6, 300};
    static const size_t counts[] = {1, 7, 8, 9, 64, 65, 129, 2049};
    enum { ROWS = 4000, TREES = 11 };
    bench on;
    size_t columns = widths[_i / 4];
    set_up(&on, ROWS, columns, 2, (uint64_t)_i);
    on.call->columns = columns;
    tree_rules rules = {false, true, 1, depths[_i % 4], 2, 1};
    grower *engine = make_grower(&on, &rules);
    tree trees[TREES];
    uint32_t leaves[ROWS], outcomes[ROWS];
    double expected[ROWS] = {0};
    size_t faulty = 0;
    for (size_t t = 0; t < TREES; t++) {
        const tree *grown;
        ASSERT_OK(grow_tree(engine, &(tree_sample){0}, &on.stream, &grown));
        ASSERT_OK(keep_tree(on.call, grown, 1, &trees[t]));
        for (size_t n = 0; n < grown->node_count; n++)
            trees[t].nodes[n].value = grown->nodes[n].skip ? 0 : (float)rng_normal(&on.stream);
        find_leaves(grown, on.rows, leaves);
        ASSERT_OK(find_outcomes(on.call, &trees[t], on.rows, outcomes));
        for (size_t i = 0; i < ROWS; i++) {
            expected[i] += trees[t].nodes[leaves[i]].value;
            faulty += outcomes[i] != trees[t].nodes[leaves[i]].outcome;
        }
    }
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        double *sums = scratch(&on, counts[c], sizeof *sums);
        ASSERT_OK(
            add_leaves(on.call, &(tree_list){TREES, trees}, 1, on.rows->x, counts[c], sums, 1));
        for (size_t i = 0; i < counts[c]; i++)
            faulty += sums[i] != expected[i];
    }
    ck_assert_uint_eq(faulty, 0);
    tear_down(&on);
}

/* A leaf must describe exactly the training rows that prediction sends to it. */
START_TEST(leaves_hold_the_rows_that_reach_them) {
    bench on;
    set_up(&on, _i & 1 ? 3 * (size_t)MAX_RANKS : 700, _i & 4 ? 37 : 3, 2, (uint64_t)_i);
    const ci_rows *rows = on.rows;
    tree_rules rules = {.random_cuts = _i & 2,
                        .max_features = _i & 8 ? rows->columns : 2 + rows->columns / 8,
                        .min_split = 2,
                        .min_leaf = 4};
    const tree *grown;
    ASSERT_OK(grow_tree(make_grower(&on, &rules), &(tree_sample){0}, &on.stream, &grown));
    uint32_t *leaves = scratch(&on, rows->count, sizeof *leaves);
    double(*counts)[2] = scratch(&on, grown->node_count, sizeof *counts);
    find_leaves(grown, rows, leaves);
    for (size_t i = 0; i < rows->count; i++)
        counts[leaves[i]][rows->y[i]]++;
    size_t faulty = 0;
    for (size_t n = 0; n < grown->node_count; n++) {
        double total = counts[n][0] + counts[n][1];
        if (!grown->nodes[n].skip)
            faulty += total < 4 || grown->nodes[n].value != (float)(counts[n][1] / total);
    }
    ck_assert_uint_gt(grown->node_count, 10);
    ck_assert_uint_eq(faulty, 0);
    tear_down(&on);
}

START_TEST(remembering_cuts_changes_no_tree) {
    bench on;
    set_up(&on, 400, 4, 2 + (size_t)_i % 2, 1);
    tree_rules rules = {.max_features = _i < 2 ? 2 : 4, .min_split = 2, .min_leaf = 1};
    grower *engines[] = {make_grower(&on, &rules), make_grower(&on, &rules)};
    ASSERT_OK(grower_remember_cuts(engines[1]));
    uint64_t work[2] = {0};
    for (uint64_t seed = 0; seed < 30; seed++) {
        const tree *grown[2];
        for (size_t e = 0; e < 2; e++) {
            uint64_t before = on.work.spent;
            ASSERT_OK(grow_tree(engines[e], &(tree_sample){0}, &(rng){seed}, &grown[e]));
            work[e] += on.work.spent - before;
        }
        ck_assert(same_nodes(grown[0], grown[1]));
    }
    ck_assert_uint_lt(work[1], work[0]);
    tear_down(&on);
}

START_TEST(runs_are_ordered_and_fair) {
    enum { ITEMS = 500, HEAVY = 123 };
    rng stream = {(uint64_t)_i};
    size_t limit = 8 + rng_below(&stream, 2 * (size_t)ITEMS);
    float mass[ITEMS], held[ITEMS] = {0};
    uint16_t run[ITEMS];
    for (size_t i = 0; i < ITEMS; i++)
        mass[i] = i == HEAVY ? 1e5F : 1;
    ck_assert_uint_eq(group_by_mass(mass, ITEMS, limit, run), smaller(limit, ITEMS));
    for (size_t i = 0; i < ITEMS; i++) {
        ck_assert(i == 0 ? run[i] == 0 : run[i] == run[i - 1] || run[i] == run[i - 1] + 1);
        held[run[i]] += mass[i];
    }
    for (size_t r = 0; r < ITEMS; r++)
        ck_assert(r == run[HEAVY] ? held[r] == mass[HEAVY]
                                  : held[r] <= 1 + 2.0 * ITEMS / (double)limit);
}

/* The wide table has more histograms than the grower may hold at once. */
START_TEST(boosted_leaves_take_the_newton_step_of_their_rows) {
    enum { ROWS = 300, IDLE = 60, MIN_LEAF = 3, CURVATURE = 1000, L2 = 500 };
    bench on;
    set_up(&on, ROWS, _i ? 9000 : 11, 2, 2);
    const binned_table *table;
    ASSERT_OK(bin_columns(on.call, on.rows, MAX_BINS, &table));
    leafwise_rules rules = {0, 24, MIN_LEAF, on.rows->columns, L2, 1, .learning_rate = 0.5};
    leafwise *engine;
    ASSERT_OK(leafwise_new(on.call, table, &rules, &engine));
    derivatives of_row[ROWS];
    uint32_t order[ROWS], leaves[ROWS];
    float margins[ROWS] = {0};
    for (uint32_t i = 0; i < ROWS; i++) {
        of_row[i] = (derivatives){(int32_t)rng_below(&on.stream, 2001) - 1000, CURVATURE};
        order[i] = i;
    }
    leafwise_task task = {of_row, 1, {order + IDLE, ROWS - IDLE}, {order, IDLE}, margins};
    const tree *grown;
    ASSERT_OK(leafwise_grow(engine, &task, &on.stream, &grown));
    ck_assert_uint_eq(grown->node_count, 2 * rules.max_leaves - 1);
    find_leaves(grown, on.rows, leaves);
    for (size_t i = 0; i < ROWS; i++) {
        double slope = 0, count = 0;
        for (size_t k = IDLE; k < ROWS; k++) {
            slope += leaves[k] == leaves[i] ? of_row[k].slope : 0;
            count += leaves[k] == leaves[i];
        }
        ck_assert_double_ge(count, MIN_LEAF);
        ck_assert_double_eq_tol(margins[i], 0.5 * slope / (count * CURVATURE + L2), 1e-6);
        ck_assert_float_eq(margins[i], grown->nodes[leaves[i]].value);
    }
    tear_down(&on);
}

START_TEST(few_rows_give_the_cut_of_their_histogram) {
    const newton_kernels *kernels = SIMD_PICK(newton_steps);
    rng stream = {(uint64_t)_i};
    uint8_t bins[FEW_ROWS];
    uint32_t rows[FEW_ROWS];
    bin_sums histogram[MAX_BINS + SLACK] = {0}, total = {0};
    few_rows leaf = {(size_t)_i, .rows = rows};
    for (uint32_t i = 0; i < leaf.count; i++) {
        rows[i] = i;
        bins[i] = i < 4 ? (uint8_t)i : (uint8_t)rng_below(&stream, _i % 2 ? 6 : MAX_BINS);
        leaf.terms[i] = (derivatives){(int32_t)rng_below(&stream, 3) - 1, 2}; /* so that cuts tie */
        for (bin_sums *const *to = (bin_sums *[]){&histogram[bins[i]], &total, NULL}; *to; to++) {
            (*to)->slope += leaf.terms[i].slope;
            (*to)->curvature += leaf.terms[i].curvature;
            (*to)->rows++;
        }
    }
    leaf_limits limits = {2, 1, 0.5F};
    bin_cut by_histogram = {.score = -1}, by_rows = by_histogram;
    kernels->scan(histogram, MAX_BINS - 1, 0, total, &limits, &by_histogram);
    kernels->scan_rows(bins, &leaf, 0, total, &limits, &by_rows);
    ck_assert_float_ge(by_histogram.score, 0);
    ck_assert_mem_eq(&by_rows, &by_histogram, sizeof by_rows);
}

/* An ensemble's bag may lack a class. */
START_TEST(a_class_with_no_rows_scores_nothing) {
    static const char *const pipelines[] = {"random_forest(class_weight=balanced)",
                                            "extra_trees(class_weight=balanced_subsample)",
                                            "balanced_forest",
                                            "adaboost",
                                            "rus_boost",
                                            "gradient_boosting(class_weight=sqrt)"};
    enum { ROWS = 120, COLUMNS = 3 };
    bench on;
    set_up(&on, ROWS, COLUMNS, 2, 3);
    ci_registry *registry;
    ASSERT_OK(ci_registry_new(&registry));
    arena *memory = &on.root.scratch;
    frame *gapped;
    ASSERT_OK(frame_new(memory, (frame_shape){ROWS, COLUMNS, .classes = 3}, &gapped));
    memcpy(gapped->x, on.rows->x, sizeof(float[ROWS][COLUMNS]));
    for (size_t i = 0; i < ROWS; i++)
        gapped->y[i] = 2 * on.rows->y[i];
    ASSERT_OK(frame_seal(memory, gapped));
    step *steps;
    ASSERT_OK(
        pipeline_parse(&(parser){memory, registry, NULL}, pipelines[_i], CI_CLASSIFIER, &steps));
    double two[ROWS][2], three[ROWS][3];
    ASSERT_OK(fit_and_predict(&on.root, steps, frame_of(on.rows), on.rows, 1, *two));
    ASSERT_OK(fit_and_predict(&on.root, steps, gapped, on.rows, 1, *three));
    for (size_t i = 0; i < ROWS; i++) {
        ck_assert_double_eq(three[i][1], 0);
        ck_assert_double_eq_tol(three[i][2], two[i][1], 1e-4);
    }
    tear_down(&on);
    ci_registry_free(registry);
}

const char *add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_first_split_is_the_best_there_is, 0, 32);
    tcase_add_loop_test(tests, every_route_reaches_the_leaf_of_a_plain_walk, 0, 12);
    tcase_add_loop_test(tests, leaves_hold_the_rows_that_reach_them, 0, 16);
    tcase_add_loop_test(tests, remembering_cuts_changes_no_tree, 0, 4);
    tcase_add_loop_test(tests, runs_are_ordered_and_fair, 0, 20);
    tcase_add_loop_test(tests, boosted_leaves_take_the_newton_step_of_their_rows, 0, 2);
    tcase_add_loop_test(tests, few_rows_give_the_cut_of_their_histogram, 4, FEW_ROWS + 1);
    tcase_add_loop_test(tests, a_class_with_no_rows_scores_nothing, 0, 6);
    return "tree engine";
}
