#include "search/presets.h"

#include "base/sizes.h"

/* Unlike each other, since an average gains from that. The strong and cheap ones come first, so
 * that even a short search ends with a useful model. */
static const char *const portfolio[] = {
    "unskew | logistic_regression(penalty=l1, C=1.5, class_weight=sqrt)",
    "balanced_forest(splitter=random, ratio=0.3, max_features=0.5)",
    ("gradient_boosting(n_estimators=200, learning_rate=0.05, max_depth=8, max_leaf_nodes=31,"
     "  min_samples_leaf=10, l2_regularization=2, subsample=0.8, max_features=0.5)"),
    "unskew | svm(C=1, class_weight=sqrt)",
    "random_forest(criterion=entropy, min_samples_leaf=4, class_weight=balanced)",
    "unskew | discriminant(class_weight=balanced)",
    "logistic_regression(C=10)",
    "unskew | svm(C=1, gamma=value, gamma_value=0.02, class_weight=balanced)",
    "unskew | knn(n_neighbors=30, weights=distance, p=1, class_weight=sqrt)",
    "extra_trees(criterion=entropy, max_features=0.7, min_samples_leaf=2, class_weight=sqrt)",
    ("gradient_boosting(learning_rate=0.05, max_depth=3, min_samples_leaf=5, l2_regularization=3,"
     "  subsample=0.7, max_features=0.5, class_weight=balanced)"),
    "svm(C=10)",
    ("gradient_boosting(n_estimators=300, max_depth=4, min_samples_leaf=5, l2_regularization=2,"
     "  max_features=0.5)"),
    "rus_boost(n_estimators=100, learning_rate=0.2, max_depth=2)",
    "logistic_regression(penalty=l1, C=0.2, class_weight=balanced)",
    "unskew | svm(C=10, gamma=value, gamma_value=0.02, class_weight=balanced)",
    "balanced_forest",
    "unskew | discriminant(pooling=5, ridge=0.05, class_weight=balanced)",
    "svm(C=3, gamma=value, gamma_value=1, class_weight=balanced)",
    "unskew | logistic_regression(C=0.03, class_weight=balanced)",
    "random_forest(max_features=one, min_samples_leaf=3, class_weight=sqrt)",
    "unskew | knn(n_neighbors=10, weights=distance, class_weight=balanced)",
    "unskew | svm(C=1, gamma=value, gamma_value=0.4, class_weight=balanced)",
    ("gradient_boosting(learning_rate=0.1, max_depth=2, min_samples_leaf=5, l2_regularization=1,"
     "  subsample=0.6, max_features=0.3, class_weight=sqrt)"),
    "extra_trees",
    "unskew | svm(C=0.3, class_weight=balanced)",
    "svm(C=100, gamma=value, gamma_value=0.02, class_weight=sqrt)",
    "smote | knn(n_neighbors=40, weights=distance)",
    "smote | random_forest(n_estimators=60, min_samples_leaf=3)",
    "easy_ensemble(estimator=logistic_regression(C=3))",
    "unskew | svm(C=10, class_weight=sqrt)",
    "lmnn | knn(n_neighbors=20, weights=distance, class_weight=balanced)",
    "extra_trees(max_features=0.5, min_samples_leaf=8, class_weight=balanced)",
    "easy_ensemble",
    "self_paced",
    "ml_ensemble",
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
