/* A file of any format as named fields and a series of rows of cells. */
#ifndef CIMBAL_DATA_READ_TABLE_H
#define CIMBAL_DATA_READ_TABLE_H

#include "base/notes.h"
#include "data/read/options.h"
#include "data/read/split.h"

enum { MAX_FIELDS = MAX_COLUMNS + 1, MAX_SPARSE_CELLS = 500000000, MAX_NOTES = 100 };

typedef enum field_kind { KIND_UNKNOWN, KIND_NUMERIC, KIND_NOMINAL, KIND_DATE } field_kind;

/* A column of the file, whether or not it becomes a feature. */
typedef struct field {
    const char *name;
    field_kind kind; /* as the file declares it */
    bool unnamed;
    bool has_words;           /* in the first rows */
    bool unused;              /* KEEL lists it as neither input nor output */
    text_list declared;       /* ARFF's categories */
    const char *date_pattern; /* ARFF's; the `number` of such a cell is its date */
} field;

/* Both count from 1. A line of 0 is unknown. */
typedef struct place {
    size_t line, row;
} place;

typedef struct table {
    arena memory;
    read_options options;
    const schema *model; /* that the rows are for, or NULL */
    input text;
    notation style;
    notes notes;
    size_t notes_left_off;

    field *fields;
    size_t width;
    size_t target; /* unless an option names another */
    bool named;    /* by a header or by declarations */
    bool sparse;
    dictionary names;        /* entry j is field j's */
    dictionary folded_names; /* in lower case */
    size_t *folded_fields;   /* the field of each of those, or NOT_FOUND where two share it */

    cell *cells; /* of the current row, or NULL after the last */
    place here;

    /* The format's own. */
    ci_status (*read_row)(struct table *file);
    dialect form;
    size_t fewest_cells; /* a CSV row may leave off the empty cells after these */
    size_t first_index;  /* LIBSVM's */
} table;

/* Reads up to the first row. Call table_close even if this fails. */
ci_status table_open(table *file, const origin *from, const char *options, const schema *model);
void table_close(table *file);

/* Moves to the next row. The cells live until the next call. */
ci_status table_next(table *file);

/* The field with that name, or else the only one with it in another case, or NOT_FOUND. */
size_t table_find(const table *file, const char *name);

/* The field that an option refers to, by name or position. */
ci_status table_resolve(const table *file, const char *option, const char *reference,
                        size_t *index);

/* Adds a note, or past MAX_NOTES only counts it. */
CI_PRINTF(2, 3) ci_status table_note(table *file, const char *format, ...);

/* Refuses a sparse file that would take too much memory as a full table. */
ci_status table_check_sparse_size(size_t rows, size_t columns);

/* The current row's weight, from field `index`. */
ci_status table_weight(const table *file, size_t index, double *weight);

/* Reads a date, or refuses it. */
ci_status table_date(const table *file, place where, const char *name, cell value, date_order order,
                     double *days);

#define NOT_UTF8 "\"%s\" is not UTF-8 text: name the file's encoding, as in encoding=windows-1252"

/* Refuses a cell that is not UTF-8. */
ci_status table_check_text(const table *file, size_t index, cell value);

/* Puts the line, row and column before the message, and yields CI_ERROR_DATA. */
#define FAIL_AT(where, name, ...) (set_message(__VA_ARGS__), add_place(where, name), CI_ERROR_DATA)
void add_place(place where, const char *name);

/* Refuses a cell where a number or a date belongs, and says what would help. */
ci_status refuse_value(const table *file, place where, const char *name, cell value,
                       field_kind kind);

/* Puts the path before the message of a failure, and returns `status`. */
ci_status add_path(ci_status status, const char *path);

/* Each format sets the fields, `target` and `read_row`. */
ci_status csv_open(table *file);
ci_status arff_open(table *file);
ci_status libsvm_open(table *file);
bool looks_like_arff(window text);
bool looks_like_libsvm(window text);

/* For the formats. The first makes the cells, and blank fields if there are none yet. The second
 * gives each field a name of its own, once the file has named those that it will. */
ci_status table_set_width(table *file, size_t width);
ci_status table_index_names(table *file);

#endif
