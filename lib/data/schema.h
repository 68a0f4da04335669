/* What a table's columns and classes are called. A model keeps the schema that it was trained on.
 */
#ifndef CIMBAL_DATA_SCHEMA_H
#define CIMBAL_DATA_SCHEMA_H

#include "base/archive.h"

enum { MAX_ROWS = 1000000000, MAX_COLUMNS = 100000, MAX_CATEGORIES = 1000000, MAX_CLASSES = 1000 };

enum { UNIT_SIZE = 16 };

/* How to read a date such as 03/04/2020. */
typedef enum date_order { ORDER_UNKNOWN, DAY_FIRST, MONTH_FIRST } date_order;

typedef struct column {
    const char *name;
    ci_column_kind kind;
    size_t category_count;
    const char **categories; /* a file's are in sorted order */
    date_order order;
    char unit[UNIT_SIZE]; /* written beside each number, such as "%" */
    size_t field;         /* where it stood in a file's rows */
} column;

typedef struct schema {
    size_t column_count; /* features only */
    column *columns;
    const char *target;
    size_t class_count;
    const char **classes; /* in sorted order; by value where all are numbers */
    size_t positive;
    size_t field_count; /* of a file's rows, left-out columns included; 0 if there was no file */
    size_t target_field;
    bool named;          /* by a file's header */
    const char *missing; /* the reader's option of that name, or NULL */
} schema;

/* What a dataset and a model say of a column. `layout` may be NULL, and an index past the end. */
const char *schema_column_name(const schema *layout, size_t index);
ci_column_kind schema_column_kind(const schema *layout, size_t index);
const char *schema_category(const schema *layout, size_t index, size_t category);

/* What column `index` is called where nothing names it: x1, x2 and so on. */
char *placeholder_name(arena *memory, size_t index);
bool has_placeholder_names(const schema *layout);

/* How many features come before the target. */
size_t schema_target_position(const schema *layout);

/* The index of the class that `label` spells, in any case or as an equal number, or SIZE_MAX. */
size_t schema_find_class(const schema *layout, const char *label);

ci_status schema_copy(arena *memory, const schema *from, schema *to);

/* Saves or loads. Loading checks every count and index. */
ci_status schema_store(archive *file, schema *layout);

#endif
