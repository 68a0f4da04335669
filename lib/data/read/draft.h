/* A table while it is read. Each cell is kept as a number or as a reference to its text, so that
 * one pass is enough, and each column's kind is chosen afterwards from all of its rows. */
#ifndef CIMBAL_DATA_READ_DRAFT_H
#define CIMBAL_DATA_READ_DRAFT_H

#include "data/dataset.h"
#include "data/read/table.h"

#include <math.h>
#include <string.h>

enum { MAX_LABEL_SPELLINGS = 10 * MAX_CLASSES };

typedef enum purpose { FEATURE, TARGET, WEIGHT, GROUP, TIME, FOLD, LEFT_OUT } purpose;

typedef struct word_use {
    size_t count;
    place first;
    double meaning; /* the value that the word stands for, once the kind is chosen */
} word_use;

typedef struct draft_column {
    const field *source;
    purpose use;
    field_kind wanted; /* by the file or the user */
    bool insisted;     /* by the user, so it is never left out */
    bool as_text;      /* even its numbers are kept as words */
    size_t numbers;    /* cells that are kept as numbers */
    dictionary words;
    word_use *uses;
    size_t use_capacity;
    column result;
} draft_column;

typedef struct draft {
    table file;
    ci_dataset *data; /* its rows have `width` values, until the features are packed */
    draft_column *columns;
    size_t width;
    size_t unlabelled_rows, first_unlabelled_line;
} draft;

/* A word is kept as a quiet NaN with the word's index, from 1, in its low bits. */
static inline double word_reference(size_t index) {
    uint64_t bits = UINT64_C(0x7ff8) << 48 | (index + 1);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double meaning_of(const draft_column *item, double kept) {
    if (!isnan(kept))
        return kept;
    uint64_t bits;
    memcpy(&bits, &kept, sizeof bits);
    return (uint32_t)bits ? item->uses[(uint32_t)bits - 1].meaning : kept;
}

static inline double *draft_cell(const draft *rows, const draft_column *item, size_t row) {
    return &rows->data->values[row * rows->width + (size_t)(item - rows->columns)];
}

static inline cell word_cell(const draft *rows, const draft_column *item, size_t index) {
    const char *text = dictionary_text(&item->words, index);
    return cell_of(text, strlen(text), rows->file.form.mark);
}

/* gather.c */

/* Gives each field its purpose, and reads every row. */
ci_status draft_gather(draft *rows);

/* Turns the cells that were kept as numbers into words. */
ci_status draft_spell_numbers(draft *rows, draft_column *item);

/* kinds.c */

/* Sets a column's `result` and the meaning of each word, or leaves it out. */
ci_status choose_kind(draft *rows, draft_column *item);

/* Notes why, and how to keep it after all. */
ci_status leave_out(draft *rows, draft_column *item, const char *reason, const char *option);

/* names.c */

/* Makes categories of the words, in sorted order. */
ci_status name_categories(draft *rows, draft_column *item);

/* Makes the dataset's classes of the target's words. */
ci_status name_classes(draft *rows, draft_column *item);

/* identifiers.c */

bool has_identifier_name(const field *source);

/* Leaves out a column of ids, row numbers or free text. */
ci_status screen_numbers(draft *rows, draft_column *item);
ci_status screen_words(draft *rows, draft_column *item);

/* leaks.c */

/* Notes the features of the finished dataset that all but give the positive class away. */
ci_status note_leaks(table *file, const ci_dataset *data);

#endif
