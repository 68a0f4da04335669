/* Fitting a pipeline with its own scores and decision, and looking at the model. */
#ifndef CIMBAL_TESTS_PLAIN_FIT_H
#define CIMBAL_TESTS_PLAIN_FIT_H

#include <cimbal/plugin.h>

/* Each of these fails the test on any error. The caller frees the model, and the scores. */
ci_model *plain_fit(const ci_dataset *data, const char *pipeline);
ci_model *plain_fit_with(const ci_dataset *data, const char *pipeline, const char *options);
double *plain_scores(const ci_model *model, const ci_dataset *data);
double plain_metric(const ci_model *model, const ci_dataset *data, const char *metric);
bool model_has_note(const ci_model *model, const char *words);

/* Asserts that the model's bytes are the same on 1, 2 and 5 threads and on each instruction set,
 * and that it scores the same once loaded. Call it before anything else fits in the test: a
 * process chooses its instruction set once. */
void assert_reproducible(const ci_dataset *data, const char *pipeline);

#endif
