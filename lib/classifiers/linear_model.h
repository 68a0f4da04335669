/* What logistic_regression and linear_svm share: a linear margin per class. */
#ifndef CIMBAL_CLASSIFIERS_LINEAR_MODEL_H
#define CIMBAL_CLASSIFIERS_LINEAR_MODEL_H

#include "numeric/linear_fit.h"

#define LINEAR_TOL_PARAM                                                                           \
    {                                                                                              \
        "tol", CI_PARAM_REAL, "0.0001", "0..", NULL, NULL,                                         \
            "stop once the gradient is this share of its first value"                              \
    }

typedef struct linear_model {
    size_t present;    /* classes that had rows */
    uint32_t *classes; /* which they are, rising */
    size_t size;
    double *coefficients; /* as linear_fit gives them, for each output in turn */
} linear_model;

/* Two classes share one margin, which favours the second. */
static inline size_t linear_outputs(const linear_model *model) {
    return model->present == 2 ? 1 : model->present;
}

/* Lists the model's classes and zeroes its coefficients. Fills in the problem's rows, and from the
 * parameters class_weight, tol and max_iter its weights and limits. */
ci_status linear_model_begin(ci_call *call, const ci_rows *rows, linear_model *model,
                             linear_problem *problem);

/* Fits one output to tell its class from all the others. */
ci_status linear_model_fit_output(ci_call *call, const ci_rows *rows, linear_problem problem,
                                  const linear_model *model, size_t output);

/* Fits every output at once, under the softmax loss. */
ci_status linear_model_fit_jointly(ci_call *call, const ci_rows *rows, linear_problem problem,
                                   const linear_model *model);

ci_status linear_model_predict(ci_call *call, const void *state, const float *x, size_t count,
                               double *scores);
ci_status linear_model_store(ci_call *call, void *state);

/* Publishes "coefficients". */
size_t linear_model_inspect(const void *state, const char *name, const double **values);

#endif
