#ifndef CIMBAL_COMMANDS_COMMANDS_H
#define CIMBAL_COMMANDS_COMMANDS_H

#include "commands/job.h"

outcome run_search(job *work);
outcome run_evaluate(job *work);
outcome run_fit(job *work);
outcome run_predict(job *work);
outcome run_score(job *work);
outcome run_resample(job *work);
outcome run_components(job *work);
outcome run_check(job *work);

/* The steps of run_search, for a program that evaluates the trials elsewhere. Between the two,
 * fill in `data` and `search`. `run_trials` stands for ci_search_run. */
outcome search_prepare(job *work);
outcome search_complete(job *work, outcome (*run_trials)(ci_search *, void *), void *context);

/* Finds a component, or fails with the nearest name. */
outcome find_component(const job *work, const char *name, const ci_component **component);

#endif
