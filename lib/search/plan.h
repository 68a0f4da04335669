/* The folds of a search, prepared once and shared by every trial. */
#ifndef CIMBAL_SEARCH_PLAN_H
#define CIMBAL_SEARCH_PLAN_H

#include "search/cash.h"

typedef struct split {
    preparation prepared;
    const frame *train, *test;
    size_t offset; /* of its test rows among the held-out rows */
} split;

typedef struct plan {
    labels table;
    size_t split_count, repeats;
    split *splits; /* repeat after repeat, and one more that holds only the last offset */

    /* The test rows of every split in turn. A row comes once per repeat, at a share of its weight.
     */
    size_t held;
    uint32_t *rows;
    int *y, *truth; /* in the inner numbering, and in the dataset's */
    double *weights;

    size_t train_rows; /* of the largest split */
} plan;

ci_status plan_init(arena *memory, const runtime *run, const settings *chosen,
                    const ci_dataset *data, notes *remarks, plan *made);

static inline size_t plan_logits(const plan *of, size_t rows) {
    return rows * (of->table.classes.count - 1);
}

/* What cross-validating a pipeline took. */
typedef struct expense {
    uint64_t work;
    double seconds; /* summed over splits, so not shortened by running them at once */
} expense;

typedef struct validation {
    const plan *plan;
    runtime run;
    const step *steps;
    uint64_t seed;
    uint64_t limit; /* on the work of one split; 0 for none */
    float *logits;  /* of all held-out rows */
    bool tuned;
    expense spent;
} validation;

/* Fits and scores the splits from `first` up to `end`, and adds to what was spent. */
ci_status validate(validation *job, size_t first, size_t end);

#endif
