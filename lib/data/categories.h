/* Looks up a model's categories by name, or by value, so that "2.0" finds "2". */
#ifndef CIMBAL_DATA_CATEGORIES_H
#define CIMBAL_DATA_CATEGORIES_H

#include "data/dictionary.h"

typedef struct category_index {
    dictionary names, numbers;
    uint32_t *by_name, *by_number; /* the category behind each entry */
} category_index;

ci_status category_index_build(category_index *index, arena *memory, const char *const *names,
                               size_t count);

/* Each returns a category's index, or NaN where there is none. */
double category_of_text(const category_index *index, const char *text, size_t length);
double category_of_number(const category_index *index, double number);

#endif
