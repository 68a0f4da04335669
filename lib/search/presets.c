#include "search/presets.h"

#include "base/sizes.h"

/* Cheap and different first, so that even a short search ends with a useful model. */
static const char *const portfolio[] = {
    "logistic_regression(C=1, class_weight=balanced)",
    NULL,
};

/* Nguyen, Kong, Wang, Menzel, Sendhoff, Kononova and Bäck, DSAA 2021, as their runs logged it. */
static const char paper_space[] =
    "none; random_over; smote(k_neighbors=1..9);"
    "borderline_smote(k_neighbors=1..9, m_neighbors=1..9, kind=borderline-1/borderline-2);"
    "smotenc(k_neighbors=1..9); svm_smote(k_neighbors=1..9, m_neighbors=1..9, out_step=0..1);"
    "kmeans_smote(k_neighbors=1..9, cluster_balance_threshold=0.01..1); adasyn(n_neighbors=1..9);"
    "random_under(replacement=true/false); tomek_links; enn(n_neighbors=1..19, kind_sel=all/mode);"
    "repeated_enn(n_neighbors=1..19, kind_sel=all/mode);"
    "all_knn(n_neighbors=1..19, kind_sel=all/mode, allow_minority=true/false);"
    "condensed_nn(n_neighbors=1..49, n_seeds_S=1..49);"
    "one_sided_selection(n_neighbors=1..19, n_seeds_S=1..19);"
    "neighbourhood_cleaning(n_neighbors=1..19, threshold_cleaning=0..1);"
    "near_miss(version=1/2, n_neighbors=1..19);"
    "instance_hardness(cv=2..9,"
    "  estimator=random_forest/knn/decision_tree/adaboost/gradient_boosting/linear_svm);"
    "cluster_centroids(estimator=kmeans/minibatch_kmeans, voting=hard/soft);"
    "smote_enn; smote_tomek |"
    "svm(C=0.03125..200, kernel=linear/rbf/poly/sigmoid, degree=2..4, gamma=auto/scale/value,"
    "  gamma_value=0.000031..8, coef0=-1..1, tol=0.00001..0.1);"
    "random_forest(n_estimators=1..149, criterion=gini/entropy, max_features=one/sqrt/log2/all,"
    "  min_samples_split=2..19, min_samples_leaf=1..19, bootstrap=true/false,"
    "  class_weight=balanced/balanced_subsample/none);"
    "knn(n_neighbors=1..50, weights=uniform/distance, p=0..19);"
    "decision_tree(criterion=gini/entropy, max_features=one/sqrt/log2/all, max_depth=2..19,"
    "  min_samples_split=2..19, min_samples_leaf=1..19);"
    "logistic_regression(C=0.03125..100, penalty=l1/l2/elasticnet/none, l1_ratio=0..1,"
    "  tol=0.00001..0.1)";

static const char *const nothing[] = {NULL};

static const preset presets[] = {
    {
        .name = "default",
        .optimizer = "tpe",
        .portfolio = portfolio,
        .partner = "logistic_regression",
        .baseline = "random_forest",
        .large_baseline = "logistic_regression",
        .sampler = "subsample",
    },
    {
        .name = "paper",
        .published = true,
        .trials = 500,
        .optimizer = "tpe",
        .space = paper_space,
        .defaults = "smotenc(categorical=[1]); svm(max_iter=10000)",
        .portfolio = nothing,
        .partner = "logistic_regression",
        .baseline = "random_forest",
    },
};

const preset *preset_at(size_t index) { return index < COUNT_OF(presets) ? &presets[index] : NULL; }
