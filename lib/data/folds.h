/* Which rows train and which are held out. */
#ifndef CIMBAL_DATA_FOLDS_H
#define CIMBAL_DATA_FOLDS_H

#include "data/labels.h"

typedef struct folding {
    const labels *table;
    size_t count;
    bool forward; /* each fold trains on the earlier ones; fold -1 only trains */
    int *fold_of; /* per row of table->rows */
} folding;

typedef struct fold_request {
    size_t count;
    bool shuffled; /* if not, as scikit-learn's StratifiedKFold assigns them */
    uint64_t seed;
} fold_request;

/* Follows the dataset's own folds, times or groups, in that order, and else stratifies. Makes fewer
 * folds than were asked for where the rare class is too small. */
ci_status folds_assign(arena *memory, const labels *table, fold_request asked, folding *made);

typedef struct row_split {
    uint32_t *train, *test;
    size_t train_count, test_count;
} row_split;

ci_status folds_split(arena *memory, const folding *folds, size_t fold, row_split *made);

#endif
