/* Running searches in tests. */
#ifndef CIMBAL_TESTS_SEARCHING_H
#define CIMBAL_TESTS_SEARCHING_H

#include "support/suite.h"

/* A space that is quick, yet has resamplers, random and smooth classifiers, and shared work. */
#define QUICK_SPACE                                                                                \
    "space=\"none; smote; enn | knn; logistic_regression; decision_tree;"                          \
    "extra_trees(n_estimators=5)\", repeats=1"

/* Runs a search, or with a pipeline a fit, and returns its status. */
ci_status try_search(const ci_registry *registry, const char *options, const ci_dataset *data,
                     const char *pipeline, ci_result **result);

/* The same with the built-in components, where it must succeed. */
ci_result *run_search(const char *options, const ci_dataset *data);
ci_result *run_fit(const char *options, const ci_dataset *data, const char *pipeline);

/* Of the trials, their scores, the estimate and the model's bytes. Frees the result. */
uint64_t take_digest(ci_result *result);

bool result_has_note(const ci_result *result, const char *words);
double unseen_score(const ci_result *result, const ci_dataset *data, const char *metric);

#endif
