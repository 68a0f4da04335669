/* What a table's columns and classes are called. A model keeps the schema that it was trained on.
 */
#ifndef CIMBAL_DATA_SCHEMA_H
#define CIMBAL_DATA_SCHEMA_H

#include "base/archive.h"

enum { MAX_ROWS = 1000000000, MAX_COLUMNS = 100000, MAX_CATEGORIES = 1000000, MAX_CLASSES = 1000 };

typedef struct column {
    const char *name;
    ci_column_kind kind;
    size_t category_count;
    const char **categories; /* a file's are in sorted order */
} column;

typedef struct schema {
    size_t column_count; /* features only */
    column *columns;
    const char *target;
    size_t class_count;
    const char **classes; /* in sorted order; by value where all are numbers */
    size_t positive;
} schema;

ci_status schema_copy(arena *memory, const schema *from, schema *to);

/* Saves or loads. Loading checks every count and index. */
ci_status schema_store(archive *file, schema *layout);

#endif
