/* A fitted pipeline: its transforms, then its classifier. Resamplers leave nothing behind. */
#ifndef CIMBAL_CORE_FITTED_H
#define CIMBAL_CORE_FITTED_H

#include "core/call.h"

typedef struct stage {
    const ci_component *component;
    void *state;
    size_t inputs;              /* columns that arrive */
    const uint32_t *categories; /* of those, where they are spread over indicators; else NULL */
    size_t columns;             /* that the component sees */
} stage;

struct ci_fitted {
    size_t classes;
    size_t stage_count;
    stage *stages;
    size_t only_class; /* the answer, where there is no stage because one class had all the rows */
};

/* Sets the shape of a stage that takes these columns. */
ci_status stage_init(arena *memory, stage *made, const ci_component *component,
                     const uint32_t *categories, size_t columns);

/* Fits steps that end in a classifier or a transform, in the call's kept memory. */
ci_status fitted_new(call *parent, const step *steps, const frame *train, uint64_t seed,
                     const ci_fitted **fitted);

/* Fits on `train` and writes test rows x classes scores, keeping nothing. */
ci_status fit_and_predict(call *parent, const step *steps, const frame *train, const ci_rows *test,
                          uint64_t seed, double *scores);

/* Runs the transforms. The result is `x` itself or in the call's scratch memory. */
ci_status fitted_transform(call *parent, const ci_fitted *fitted, const float *x, size_t count,
                           const float **transformed);
ci_status fitted_predict(call *parent, const ci_fitted *fitted, const float *x, size_t count,
                         double *scores);
size_t fitted_inspect(const ci_fitted *fitted, const char *name, const double **values);

/* Saves or loads through the call's archive, for rows of the call's columns and categories. */
ci_status fitted_store(call *parent, const ci_fitted **fitted);

/* A child in which a stage's component works on what it has fitted. */
call call_stage(const call *parent, const stage *working, size_t classes);

#endif
