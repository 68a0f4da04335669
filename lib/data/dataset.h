/* A table in the user's own units. */
#ifndef CIMBAL_DATA_DATASET_H
#define CIMBAL_DATA_DATASET_H

#include "base/notes.h"
#include "data/schema.h"

#define NO_ROW UINT32_MAX

struct ci_dataset {
    arena memory;
    schema schema;
    size_t rows;
    double *values; /* rows x columns, finite or NaN; a nominal value is a category's index */

    /* One value per row each, or NULL. */
    int *labels;
    double *weights; /* finite and not negative */
    int *groups;
    double *times;
    int *folds;
    uint32_t *sources, *partners; /* of resampled rows; a copy's partner is NO_ROW */

    notes notes;
    bool from_array; /* so a number in a model's nominal column is an index, not a name */
};

/* A dataset with a copy of `layout` and unset values, and with unset labels if asked. */
ci_status dataset_new(const schema *layout, size_t rows, bool labelled, ci_dataset **data);

/* Hands `made` over in `*data` if `status` is CI_OK, and otherwise frees it. Returns `status`. */
ci_status dataset_deliver(ci_status status, ci_dataset *made, ci_dataset **data);

/* Copies the weights, groups, times, folds and origins of the listed rows, or of all for NULL. */
ci_status dataset_copy_extras(ci_dataset *to, const ci_dataset *from, const size_t *rows);

/* Makes the rarest class that has rows the positive one; of equals, the last. */
void dataset_choose_positive(ci_dataset *data);

/* Gives `data` the columns, categories and classes of `layout`, matched by name. An unseen category
 * becomes missing; a missing column is an error, as is an unseen label if `labelled`. `*aligned` is
 * NULL where `data` already agrees, and otherwise the caller's to free. */
ci_status dataset_align(const ci_dataset *data, const schema *layout, bool labelled,
                        ci_dataset **aligned);

/* ci_reader_open, given the model's schema, which must outlive the reader. */
ci_status reader_open(const schema *layout, const char *path, const char *options,
                      ci_reader **reader);

#endif
