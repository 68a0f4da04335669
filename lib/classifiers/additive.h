/* What boosting fits: each class's margin is a constant plus the leaves of its own trees, and the
 * scores are the softmax of the margins. Of two classes, only the second has trees. */
#ifndef CIMBAL_CLASSIFIERS_ADDITIVE_H
#define CIMBAL_CLASSIFIERS_ADDITIVE_H

#include "numeric/trees/tree.h"

typedef struct additive {
    double *constants; /* per class; -infinity for one that had no rows */
    tree_list *lists;  /* per class */
    size_t rounds;
    double *round_weights; /* published as "member_weights" */
} additive;

/* Makes room for `rounds` trees a class. Constants start at 0, or at -infinity. */
ci_status additive_init(ci_call *call, const ci_rows *rows, size_t rounds, additive *model);

/* Whether class `c` gets trees. */
static inline bool additive_grows(const ci_rows *rows, size_t c) {
    return rows->class_count[c] > 0 && (rows->classes > 2 || c == 1);
}

size_t classes_with_rows(const ci_rows *rows);

ci_status additive_predict(ci_call *call, const void *state, const float *x, size_t count,
                           double *scores);
ci_status additive_store(ci_call *call, void *state);
size_t additive_inspect(const void *state, const char *name, const double **values);

#define ADDITIVE_FUNCTIONS                                                                         \
    .state_size = sizeof(additive), .predict = additive_predict, .store = additive_store,          \
    .inspect = additive_inspect

#endif
