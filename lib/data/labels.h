/* A dataset's classes as fitting sees them: only those with rows, from the largest down. */
#ifndef CIMBAL_DATA_LABELS_H
#define CIMBAL_DATA_LABELS_H

#include "data/dataset.h"

typedef struct class_map {
    size_t count;
    size_t *named;      /* each class's index among the dataset's classes */
    size_t named_count; /* of those, with rows or not */
    size_t positive;
} class_map;

typedef struct labels {
    const ci_dataset *data;
    class_map classes;
    size_t *class_rows;
    size_t count;
    uint32_t *rows; /* those whose weight is not zero */

    /* Indexed by the dataset's rows. */
    int *y;
    float *weights; /* with a mean of 1; NULL where all are equal */
} labels;

/* Refuses rows that have no labels, no columns, or only one class. */
ci_status labels_init(arena *memory, const ci_dataset *data, bool weighted, labels *made);

static inline const char *labels_class_name(const labels *of, size_t index) {
    return of->data->schema.classes[of->classes.named[index]];
}

#endif
