/* The options that every reader takes; docs/data.md explains them. */
#ifndef CIMBAL_DATA_READ_OPTIONS_H
#define CIMBAL_DATA_READ_OPTIONS_H

#include "data/schema.h"

typedef enum file_format { ANY_FORMAT, FORMAT_CSV, FORMAT_ARFF, FORMAT_LIBSVM } file_format;
typedef enum answer { UNSAID, YES, NO } answer;

typedef struct text_list {
    const char **items;
    size_t count, capacity;
} text_list;

/* Zero stands for an option that was not given. */
typedef struct read_options {
    const char *target, *positive, *encoding;
    const char *weight, *group, *time, *fold;
    text_list drop, numeric, nominal, date, keep;
    const char *missing; /* a list, as it was written */
    answer labels, header;
    file_format format;
    char separator, decimal; /* a space stands for any run of blanks */
    date_order order;
    bool skip_given;
    size_t skip;
} read_options;

ci_status read_options_parse(arena *memory, const char *text, read_options *options);

/* Adds the items of "a; b; c". */
ci_status text_list_add(text_list *list, arena *memory, const char *text);

#endif
