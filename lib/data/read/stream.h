/* A reader of batches, in a model's own columns. */
#ifndef CIMBAL_DATA_READ_STREAM_H
#define CIMBAL_DATA_READ_STREAM_H

#include "data/read/table.h"

/* The fields that hold what a model needs. */
typedef struct field_map {
    size_t *columns; /* one for each of the model's */
    size_t target;   /* NOT_FOUND unless labels are read */
    size_t weight;   /* or NOT_FOUND */
    size_t *kept;
} field_map;

ci_status map_fields(table *file, field_map *map);

/* reader_open, for a file or for bytes that outlive the reader. */
ci_status reader_open_origin(const schema *layout, const origin *from, const char *options,
                             ci_reader **reader);

#endif
