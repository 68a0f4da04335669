/* A fitted support vector machine, whichever solver made it. */
#ifndef CIMBAL_CLASSIFIERS_SVM_MODEL_H
#define CIMBAL_CLASSIFIERS_SVM_MODEL_H

#include "numeric/kernel.h"

#include <cimbal/plugin.h>

/* A positive margin favours the second class. */
typedef struct machine {
    size_t first, second;
    panels vectors;
    double *factors; /* one per vector, padded with zeros */
} machine;

typedef struct svm_model {
    kernel function;
    size_t machine_count;
    machine *machines;
    double *biases; /* one per machine */
    size_t support_count;
    double *support; /* training rows that are support vectors, rising */
} svm_model;

ci_status svm_model_predict(ci_call *call, const void *state, const float *x, size_t count,
                            double *scores);
ci_status svm_model_store(ci_call *call, void *state);

/* Publishes "support". */
size_t svm_model_inspect(const void *state, const char *name, const double **values);

#endif
