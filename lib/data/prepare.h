/* Turning values in the user's units into what components see: finite, standardised and coded. */
#ifndef CIMBAL_DATA_PREPARE_H
#define CIMBAL_DATA_PREPARE_H

#include "data/labels.h"

/* Past this many categories, the rarest share one code. */
enum { MAX_CODES = 64 };

typedef enum prepare_style {
    PREPARE_FULL,  /* a column that has gaps also gets a column that marks them */
    PREPARE_PLAIN, /* one output per input */
    PREPARE_RANKED /* plain, and a nominal column becomes a number: its category's rank */
} prepare_style;

typedef struct nominal_map {
    size_t column, count;
    float *codes; /* what each category becomes */
} nominal_map;

typedef struct preparation {
    size_t inputs, outputs;
    double *centres, *scales; /* a number becomes (value - centre) * scale */
    double *fills;            /* what a missing value becomes */
    double *medians;          /* the same in the user's units, for a number; not stored */
    size_t nominal_count;
    nominal_map *nominals;
    uint32_t *marked;     /* the input behind each output past the inputs */
    uint32_t *categories; /* per output, as in ci_rows */
} preparation;

/* Learns from the listed rows alone. */
ci_status prepare_fit(arena *memory, const labels *table, const uint32_t *rows, size_t count,
                      prepare_style style, preparation *made);

/* Prepares the listed rows of `values`, or with no list the first. False if one holds infinity. */
bool prepare_rows(const preparation *by, const double *values, const uint32_t *rows, size_t count,
                  float *out);

/* A short cut for finite floats in columns that are plain numbers. False for any others. */
bool prepare_plain_floats(const preparation *by, const float *values, size_t count, float *out);

/* Saves or loads. Loading checks every count and index. */
ci_status prepare_store(archive *file, size_t inputs, preparation *stored);

#endif
