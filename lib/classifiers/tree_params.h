/* The parameters that the tree classifiers share. Each macro takes a default and a search range. */
#ifndef CIMBAL_CLASSIFIERS_TREE_PARAMS_H
#define CIMBAL_CLASSIFIERS_TREE_PARAMS_H

#include "numeric/trees/grow.h"

// clang-format off
#define N_ESTIMATORS_PARAM(fallback, search)                                                       \
    {"n_estimators", CI_PARAM_INTEGER, fallback, "1..100000", search, NULL, "how many trees to grow"}

#define LEARNING_RATE_PARAM(fallback, search)                                                      \
    {"learning_rate", CI_PARAM_REAL, fallback, "0<..100", search, NULL,                            \
     "the factor on each tree's step"}

#define CRITERION_PARAM(search)                                                                    \
    {"criterion", CI_PARAM_CHOICE, "gini", "gini/entropy", search, NULL,                           \
     "the impurity that a split lowers"}

#define SPLITTER_PARAM(search)                                                                     \
    {"splitter", CI_PARAM_CHOICE, "best", "best/random", search, NULL,                             \
     "whether each column offers its best threshold, or one drawn at random"}

#define MAX_FEATURES_PARAM(fallback, search)                                                       \
    {"max_features", CI_PARAM_REAL, fallback, "one/sqrt/log2/all/0<..", search, NULL,              \
     "columns tried at each split: a rule, a share up to 1, or a count above 1"}

#define MAX_DEPTH_PARAM(fallback, search)                                                          \
    {"max_depth", CI_PARAM_INTEGER, fallback, "none/1..", search, NULL,                            \
     "the most splits from the root to a leaf"}

#define MIN_SAMPLES_SPLIT_PARAM                                                                    \
    {"min_samples_split", CI_PARAM_INTEGER, "2", "2..", NULL, NULL,                                \
     "the fewest distinct rows in a node that is split"}

#define MIN_SAMPLES_LEAF_PARAM(search)                                                             \
    {"min_samples_leaf", CI_PARAM_INTEGER, "1", "1..", search, NULL,                               \
     "the fewest distinct rows in a leaf"}

#define BOOTSTRAP_PARAM(fallback)                                                                  \
    {"bootstrap", CI_PARAM_CHOICE, fallback, "false/true", NULL, NULL,                             \
     "whether each tree draws its rows with replacement, or takes them all"}

#define FOREST_CLASS_WEIGHT_PARAM                                                                  \
    {"class_weight", CI_PARAM_CHOICE, "none", "none/balanced/balanced_subsample/sqrt",             \
     "none/balanced/sqrt", NULL,                                                                   \
     "`balanced` gives each class the same total weight, and `balanced_subsample` does so in "     \
     "each tree's own rows; `sqrt` goes half way"}
// clang-format on

/* `max_features` as a number of columns. */
size_t read_max_features(ci_call *call);

/* Reads criterion, max_features, max_depth, min_samples_split and min_samples_leaf. */
tree_rules read_tree_rules(ci_call *call, bool random_cuts);

#endif
