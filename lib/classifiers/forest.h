/* What every forest shares: trees grown apart from each other, whose class shares are averaged.
 * The state is a tree_list. */
#ifndef CIMBAL_CLASSIFIERS_FOREST_H
#define CIMBAL_CLASSIFIERS_FOREST_H

#include "classifiers/tree_draw.h"
#include "classifiers/tree_params.h"

typedef struct forest_plan {
    size_t trees;
    tree_rules rules;
    draw_plan draw;
    tree_sample weights; /* all but the copies, which each tree draws */
} forest_plan;

/* Sets the plan's weights from the rows' own and from `class_weight`. */
ci_status read_forest_weights(ci_call *call, const ci_rows *rows, forest_plan *plan);

/* Reads the whole plan of a forest that has `n_estimators` and `bootstrap`, and fits it. */
ci_status fit_plain_forest(ci_call *call, const ci_rows *rows, bool random_cuts, tree_list *forest);

ci_status fit_forest(ci_call *call, const ci_rows *rows, const forest_plan *plan,
                     tree_list *forest);
ci_status predict_forest(ci_call *call, const void *state, const float *x, size_t count,
                         double *scores);
ci_status store_forest(ci_call *call, void *state);

#define FOREST_FUNCTIONS                                                                           \
    .state_size = sizeof(tree_list), .predict = predict_forest, .store = store_forest

#endif
