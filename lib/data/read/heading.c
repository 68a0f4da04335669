/* Tells titles, a header and data apart at the top of a delimited file. */
#include "data/read/sample.h"

#include "base/sizes.h"

#include <math.h>
#include <string.h>

static size_t filled_cells(const record *row) {
    size_t filled = 0;
    for (size_t j = 0; j < row->used; j++)
        filled += row->cells[j].length > 0;
    return filled;
}

static bool fits(const sample *rows, const record *row) {
    return row->count >= rows->fewest_cells && row->used <= rows->width;
}

static bool same_text(cell a, cell b) {
    a = cell_trimmed(a);
    b = cell_trimmed(b);
    bool same = a.length == b.length;
    for (size_t i = 0; same && i < a.length; i++)
        same = lower_case(a.text[i]) == lower_case(b.text[i]);
    return same;
}

static bool is_word(cell value, const char *word) {
    value = cell_trimmed(value);
    return word && spells(value.text, value.length, word);
}

/* Whether the cell at row i, column j comes again further down. */
static bool recurs(const sample *rows, size_t i, size_t j) {
    for (size_t k = i + 1; k < rows->count; k++)
        if (j < rows->rows[k].count && same_text(rows->rows[i].cells[j], rows->rows[k].cells[j]))
            return true;
    return false;
}

static bool has_values_below(const notation *style, const sample *rows, size_t i, size_t j) {
    enum { ENOUGH = 15 };
    size_t values = 0, words = 0;
    for (size_t k = i + 1; k < rows->count && values + words < ENOUGH; k++)
        if (j < rows->rows[k].count) {
            shape kind = shape_of(style, rows->rows[k].cells[j]);
            values += kind == SHAPE_VALUE;
            words += kind == SHAPE_WORD;
        }
    return values > words;
}

/* How the cells of a row compare with the columns below them. */
typedef struct votes {
    size_t names;      /* a word above numbers or dates */
    size_t values;     /* a number or a date, other than above words */
    size_t repeats;    /* a word that its column has again */
    size_t strangers;  /* a word that its column, of recurring words, never has again */
    size_t in_series;  /* a number that is the column's own position, as pandas names them */
    size_t first_name; /* the column of the first of `names` */
    bool names_target;
} votes;

static votes count_votes(const table *file, const sample *rows, size_t i) {
    static const char *const usual_targets[] = {"class", "label", "target"};
    const record *row = &rows->rows[i];
    votes count = {0};
    size_t offset = row->count && row->cells[0].length == 0; /* of an unnamed index */
    for (size_t j = 0; j < row->used; j++) {
        cell value = row->cells[j];
        shape kind = shape_of(&file->style, value);
        count.in_series += value.number == (double)(j - offset) && value.length < 7 &&
                           !memchr(value.text, '.', value.length);
        if (kind == SHAPE_BLANK)
            continue;
        if (kind == SHAPE_VALUE) {
            count.values++;
            continue;
        }
        bool above_values = has_values_below(&file->style, rows, i, j);
        bool repeats = !above_values && recurs(rows, i, j);
        count.repeats += repeats;
        if (above_values && count.names++ == 0)
            count.first_name = j;
        if (!above_values && !repeats && i + 1 < rows->count && j < rows->rows[i + 1].count)
            count.strangers += recurs(rows, i + 1, j);
        count.names_target |= is_word(value, file->options.target);
        for (size_t k = 0; !repeats && k < COUNT_OF(usual_targets); k++)
            count.names_target |= is_word(value, usual_targets[k]);
    }
    return count;
}

static answer judge_header(const table *file, const sample *rows, size_t i) {
    votes count = count_votes(file, rows, i);
    if (count.names_target ||
        (count.names && !count.values && count.names + count.strangers > count.repeats))
        return YES;
    if (count.in_series == count.values && !count.repeats &&
        count.values >= (count.names + count.strangers ? 2 : 5))
        return YES;
    if (count.names)
        return count.names > 1 && !count.repeats ? YES : UNSAID;
    if (count.values)
        return NO;
    /* One row of words alone is more likely something to predict than a header with no rows. */
    if (file->model && i + 1 == rows->count)
        return NO;
    return !count.repeats || count.strangers > count.repeats ? YES : NO;
}

/* The first row that holds half of a model's column names, or NOT_FOUND. */
static size_t find_model_names(const schema *model, const sample *rows) {
    enum { TOP_ROWS = 30, NAMES_TRIED = 16 };
    size_t tried = smaller(model->column_count, NAMES_TRIED);
    for (size_t i = 0; i < smaller(rows->count, TOP_ROWS); i++) {
        size_t found = 0;
        for (size_t k = 0; k < tried; k++)
            for (size_t j = 0; j < rows->rows[i].used; j++)
                if (is_word(rows->rows[i].cells[j], model->columns[k].name)) {
                    found++;
                    break;
                }
        bool has_values = false; /* which names that are numbers would match */
        for (size_t j = 0; j < rows->rows[i].used && found < tried; j++)
            has_values |= !isnan(rows->rows[i].cells[j].number);
        if (found && 2 * found >= tried && !has_values)
            return i;
    }
    return NOT_FOUND;
}

static bool is_all_words(const notation *style, const record *row) {
    for (size_t j = 0; j < row->used; j++)
        if (shape_of(style, row->cells[j]) == SHAPE_VALUE)
            return false;
    return true;
}

/* With no header to end them, only remarks and lone phrases are titles: the rest may be data. */
static bool is_plain_title(const table *file, const sample *rows, size_t i, size_t first_full) {
    const record *row = &rows->rows[i];
    if (row->used == 0 || shape_of(&file->style, row->cells[0]) != SHAPE_WORD)
        return false;
    if (row->cells[0].text[0] == '#')
        return true;
    bool above_values = shape_of(&file->style, rows->rows[first_full].cells[0]) == SHAPE_VALUE;
    if (file->form.separator == ' ')
        return above_values && is_all_words(&file->style, row);
    return row->used == 1 && (above_values || !fits(rows, row));
}

static size_t find_first_full(const sample *rows) {
    for (size_t i = 0; i < rows->count; i++)
        if (fits(rows, &rows->rows[i]) && 2 * filled_cells(&rows->rows[i]) > rows->fewest_cells)
            return i;
    return 0;
}

/* A row of names of the wrong width is a header, whose rows are then refused, and no title. */
static bool is_odd_header(const table *file, const sample *rows, const record *row) {
    return row->used > 1 && 2 * filled_cells(row) > rows->width && row->cells[0].text[0] != '#' &&
           is_all_words(&file->style, row);
}

static bool has_row_names(const sample *rows, size_t header) {
    for (size_t i = header + 1; i < rows->count; i++)
        if (rows->rows[i].count == 0 || !rows->rows[i].cells[0].quoted || recurs(rows, i, 0))
            return false;
    return rows->rows[header].count + 1 == rows->width && header + 1 < rows->count;
}

static ci_status refuse_doubtful_header(const table *file, const sample *rows, size_t i) {
    size_t j = count_votes(file, rows, i).first_name;
    return FAIL(
        CI_ERROR_DATA,
        "line %zu (row 1), column %zu: \"%s\" is not a number, but the rest of the line looks like "
        "data: correct it, or set header=true or header=false",
        rows->starts[i].line, j + 1, SHOW_CELL(rows->rows[i].cells[j]));
}

ci_status find_heading(const table *file, const sample *rows, heading *top) {
    answer header = file->options.header;
    bool has_titles = !file->options.skip_given;
    size_t first = has_titles ? find_first_full(rows) : 0;
    size_t named = file->model && header != NO ? find_model_names(file->model, rows) : NOT_FOUND;
    answer verdict = header == NO ? NO : judge_header(file, rows, first);
    if (named != NOT_FOUND && (named == 0 || has_titles)) {
        first = named;
        header = YES;
    } else if (verdict != YES && header != NO && first &&
               is_odd_header(file, rows, &rows->rows[first - 1])) {
        first--;
        header = YES;
    }
    header = header ? header : verdict;
    if (header == UNSAID)
        return refuse_doubtful_header(file, rows, first);
    *top = (heading){.first = first, .is_header = header == YES};
    if (!top->is_header || (verdict != YES && file->options.header == YES && first != named))
        for (top->first = 0; top->first < first; top->first++)
            if (!is_plain_title(file, rows, top->first, first))
                break;
    top->lacks_first_name = top->is_header && has_row_names(rows, top->first);
    return CI_OK;
}
