#include "data/read/sample.h"

#include "base/sizes.h"
#include "data/read/dates.h"

#include <math.h>
#include <string.h>

static bool reads_with(cell value, char mark, quantity *amount) {
    return read_quantity(value.text, value.length, mark, true, amount);
}

shape shape_of(const notation *style, cell value) {
    date_readings date;
    value = cell_trimmed(value);
    if (is_number_somewhere(value) || read_date(value.text, value.length, &date) ||
        is_infinity(value))
        return SHAPE_VALUE;
    return is_placeholder(style, value) ? SHAPE_BLANK : SHAPE_WORD;
}

/* Of equally common widths, the earliest wins, so that a later row is the one called ragged. */
static void measure_width(sample *rows) {
    rows->width = rows->regular_rows = rows->fewest_cells = 0;
    for (size_t i = 0; i < rows->count && rows->regular_rows < rows->count - i + 1; i++) {
        size_t same = 0;
        for (size_t k = i; k < rows->count; k++)
            same += rows->rows[k].count == rows->rows[i].count;
        if (same > rows->regular_rows || (same == rows->regular_rows && rows->width == 1)) {
            rows->regular_rows = same;
            rows->width = rows->rows[i].count;
        }
    }
    for (size_t i = 0; i < rows->count; i++)
        if (rows->rows[i].count == rows->width)
            rows->fewest_cells = larger(rows->fewest_cells, rows->rows[i].used);
}

/* A line whose quotes are wrong is passed over here, and refused when it is read. */
static void split_rows(sample *rows, window text, char separator, size_t most) {
    dialect form = dialect_of(separator, '.');
    size_t taken = 0;
    for (rows->count = 0; rows->count < most && text.at < text.end;) {
        record *row = &rows->rows[rows->count];
        rows->starts[rows->count] = text;
        row->cells = rows->cells + taken;
        split_outcome outcome = split_record(&text, &form, rows->capacity - taken, row);
        if (outcome == SPLIT_DONE && row->count > rows->capacity - taken) {
            rows->too_wide = rows->count == 0;
            break;
        }
        if (outcome != SPLIT_DONE) {
            *row = (record){.cells = row->cells};
            if (outcome != SPLIT_AFTER_QUOTE || !window_pass(&text, find_line_end(text.at)))
                break;
        }
        if (outcome != SPLIT_DONE || row->used) {
            taken += row->count;
            rows->count++;
        }
    }
    measure_width(rows);
}

static bool holds_separator(cell value) {
    for (size_t i = 0; i < value.length; i++)
        if (value.text[i] == ',' || value.text[i] == ';' || value.text[i] == '\t')
            return true;
    return false;
}

/* The right separator gives rows of one width, whose cells hold no other and are often numbers. */
static double plausibility(const sample *rows) {
    if (rows->width < 2)
        return 0;
    enum { CELLS_PER_ROW = 32 };
    double merit = 0;
    size_t count = smaller(rows->width, CELLS_PER_ROW);
    for (const record *row = rows->rows; row < rows->rows + rows->count; row++)
        for (size_t j = 0; row->count == rows->width && j < count; j++) {
            cell value = row->cells[j];
            merit += is_number_somewhere(value)                ? 1.25
                     : value.quoted || !holds_separator(value) ? 1
                                                               : 0.25;
        }
    return merit / (double)(count * rows->count);
}

static char choose_separator(sample *rows, window text) {
    enum { TRIAL_ROWS = 60 };
    char best = ',';
    double highest = 0;
    for (const char *candidate = "\t;,| "; *candidate; candidate++) {
        if (*candidate != ' ' && !memchr(text.at, *candidate, (size_t)(text.end - text.at)))
            continue;
        split_rows(rows, text, *candidate, TRIAL_ROWS);
        /* Ordinary text holds spaces too, so they must do clearly better. */
        double merit = plausibility(rows) * (*candidate == ' ' ? 0.95 : 1);
        if (merit > highest) {
            highest = merit;
            best = *candidate;
        }
    }
    return best;
}

/* Excel reads and some programs write a first line such as "sep=;". */
static char take_declared_separator(window *text) {
    char *stop = find_line_end(text->at);
    if (stop - text->at != 5 || memcmp(text->at, "sep=", 4) != 0 || !strchr("\t;,| ", stop[-1]))
        return 0;
    return (char)(window_pass(text, stop) ? stop[-1] : 0);
}

ci_status sample_take(table *file, sample *rows) {
    window *text = &file->text.unread;
    *rows =
        (sample){.capacity = smaller((size_t)(text->end - text->at) + 1, 4 * (size_t)MAX_FIELDS)};
    rows->rows = arena_unset(&file->memory, SAMPLE_ROWS, sizeof *rows->rows);
    rows->starts = arena_unset(&file->memory, SAMPLE_ROWS, sizeof *rows->starts);
    rows->cells = arena_unset(&file->memory, rows->capacity + 1, sizeof *rows->cells);
    if (!rows->rows || !rows->starts || !rows->cells)
        return CI_ERROR_MEMORY;
    char separator = take_declared_separator(text);
    if (file->options.separator)
        separator = file->options.separator;
    if (!separator)
        separator = choose_separator(rows, *text);
    file->form = dialect_of(separator, '.');
    split_rows(rows, *text, separator, SAMPLE_ROWS);
    return rows->too_wide ? table_set_width(file, rows->capacity) : CI_OK;
}

typedef struct mark_evidence {
    size_t points, commas; /* cells that only that mark can read */
    cell doubtful;         /* one such as 1,234, which both read */
    size_t doubtful_line;
} mark_evidence;

static void weigh_cell(mark_evidence *seen, cell value, char separator, size_t line) {
    bool has_comma = memchr(value.text, ',', value.length);
    if (!has_comma && !memchr(value.text, '.', value.length))
        return;
    quantity amount;
    bool by_point = !isnan(value.number) || reads_with(value, '.', &amount);
    bool by_comma = reads_with(value, ',', &amount);
    seen->points += by_point && !by_comma;
    seen->commas += by_comma && !by_point;
    /* Outside the semicolon files of decimal-comma countries, 1.234 has only one meaning. */
    if (by_point && by_comma && !seen->doubtful_line && (has_comma || separator == ';')) {
        seen->doubtful = value;
        seen->doubtful_line = line;
    }
}

ci_status choose_decimal_mark(table *file, const sample *rows, size_t first) {
    enum { CONVINCING = 200 };
    char separator = file->form.separator, mark = file->options.decimal;
    mark_evidence seen = {0};
    for (size_t i = first; !mark && i < rows->count && seen.points + seen.commas < CONVINCING; i++)
        for (size_t j = 0; j < rows->rows[i].count; j++)
            weigh_cell(&seen, cell_trimmed(rows->rows[i].cells[j]), separator,
                       rows->starts[i].line);
    if (seen.points + seen.commas)
        mark = seen.commas > seen.points ? ',' : '.';
    if (!mark && seen.doubtful_line)
        return FAIL(CI_ERROR_DATA,
                    "line %zu: \"%s\" may hold decimals or thousands: name the decimal mark, with "
                    "decimal=point or decimal=comma",
                    seen.doubtful_line, SHOW_CELL(seen.doubtful));
    file->style.mark_certain = mark != 0;
    file->style.mark = (char)(mark ? mark : '.');
    file->form = dialect_of(separator, file->style.mark);
    if (mark == separator && !file->options.decimal)
        return table_note(file, "quoted numbers such as \"1,5\" are read with a decimal comma; "
                                "decimal=point overrules that");
    return CI_OK;
}
