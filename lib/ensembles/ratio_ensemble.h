/* One mechanism behind easy_ensemble, ml_ensemble, mu_ensemble and mm_ensemble: bags of
 * undersampled rows at one or more ratios, with a member fitted on each. */
#ifndef CIMBAL_ENSEMBLES_RATIO_ENSEMBLE_H
#define CIMBAL_ENSEMBLES_RATIO_ENSEMBLE_H

#include "ensembles/committee.h"

typedef struct ratio_ensemble {
    committee members; /* ratio by ratio; a ratio whose weight is 0 has none */
    size_t ratio_count;
    double *ratios, *weights;
} ratio_ensemble;

/* Each fits n_estimators copies of the pipeline `member` per ratio: the first at ratio 1, and the
 * second by the parameters of MULTI_RATIO_PARAMS. `member` is NULL if memory ran out. */
ci_status single_ratio_fit(ci_call *call, const ci_rows *rows, const char *member,
                           ratio_ensemble *model);
ci_status multi_ratio_fit(ci_call *call, const ci_rows *rows, const char *member,
                          ratio_ensemble *model);

ci_status ratio_ensemble_store(ci_call *call, void *state);

/* Publishes "ratios" and "weights". */
size_t ratio_ensemble_inspect(const void *state, const char *name, const double **values);

// clang-format off
#define MULTI_RATIO_PARAMS                                                                         \
    {"ratios", CI_PARAM_LIST, "auto", "auto/0<..1e9", NULL, NULL,                                  \
     "majority rows per minority row in a bag; `auto` enumerates them"},                           \
    {"ratios_below", CI_PARAM_INTEGER, "4", "0..100", NULL, "ratios=auto",                         \
     "how many ratios to space evenly between 0 and 1"},                                           \
    {"ratios_above", CI_PARAM_INTEGER, "4", "0..100", NULL, "ratios=auto",                         \
     "how many ratios to space evenly between 1 and that of the whole table"},                     \
    {"max_ratio", CI_PARAM_REAL, "5", "none/1..", NULL, "ratios=auto",                             \
     "enumerate as if the table's own ratio were at most this"},                                   \
    {"weights", CI_PARAM_CHOICE, "asset", "uniform/gauss/asset", "uniform/asset", NULL,            \
     "how the ratios are combined; all but `uniform` are learned on validation rows"},             \
    {"k", CI_PARAM_REAL, "1", "0..20", NULL, "weights=asset",                                      \
     "how much more a row counts when few ratios get it right"},                                   \
    {"balance_assets", CI_PARAM_CHOICE, "true", "false/true", NULL, "weights=asset",               \
     "let each class's validation rows count equally in all"},                                     \
    {"validation_fraction", CI_PARAM_REAL, "0.25", "0<..<1", NULL, "weights=gauss/asset",          \
     "the share of each class that is held out to learn the weights"},                             \
    {"refit", CI_PARAM_CHOICE, "true", "false/true", NULL, "weights=gauss/asset",                  \
     "once the weights are known, fit the members again with the validation rows"}
// clang-format on

#endif
