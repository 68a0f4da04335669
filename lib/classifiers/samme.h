/* Boosting by reweighting rows, which adaboost and rus_boost share. */
#ifndef CIMBAL_CLASSIFIERS_SAMME_H
#define CIMBAL_CLASSIFIERS_SAMME_H

#include "classifiers/additive.h"
#include "classifiers/tree_draw.h"
#include "classifiers/tree_params.h"

typedef struct samme_plan {
    const float *weights;        /* per row, before the first round */
    draw_plan draw;              /* where it draws rows, no round ends the boosting */
    const double *class_weights; /* on the rows that a tree draws, or NULL */
} samme_plan;

/* Reads `n_estimators`, `learning_rate` and `max_depth`. */
ci_status fit_samme(ci_call *call, const ci_rows *rows, const samme_plan *plan, additive *model);

#endif
