/* Delimited text: commas, semicolons, tabs, pipes or runs of blanks. */
#include "base/sizes.h"
#include "data/read/sample.h"

#include <math.h>
#include <string.h>

/* Reads the next record that is not empty. Its count is 0 at the end. */
static ci_status next_record(table *file, record *row) {
    for (window *text = &file->text.unread;;) {
        *row = (record){.cells = file->cells};
        if (text->at == text->end && text->last)
            return CI_OK;
        file->here.line = text->line;
        const char *start = text->at;
        switch (split_record(text, &file->form, file->width, row)) {
        case SPLIT_NEEDS_MORE:
            CI_TRY(input_more_of_line(&file->text));
            break;
        case SPLIT_OPEN_QUOTE:
            return FAIL(CI_ERROR_DATA, "line %zu opens a quote that never closes", text->line);
        case SPLIT_AFTER_QUOTE:
            return FAIL(CI_ERROR_DATA,
                        "line %zu has text after a closing quote, or a quote that never closes: "
                        "inside quotes, write a quote twice",
                        text->line);
        case SPLIT_DONE:
            CI_TRY(check_line_length(file->here.line, start, text->at));
            if (row->has_doubled_quotes)
                undouble_quotes(row->cells, smaller(row->count, file->width));
            if (row->used || (file->width == 1 && row->cells[0].quoted))
                return CI_OK;
            if (file->model && row->count > 1 && file->here.row)
                CI_TRY(table_note(file, "rows that hold only separators are passed over"));
        }
    }
}

static ci_status read_row(table *file) {
    record row;
    CI_TRY(next_record(file, &row));
    if (row.count == 0) {
        file->cells = NULL;
        return CI_OK;
    }
    if (row.count < file->fewest_cells || row.used > file->width)
        return FAIL_AT(file->here, NULL, "it has %zu value%s, but the table has %zu columns%s",
                       row.count, row.count == 1 ? "" : "s", file->fewest_cells,
                       file->here.row == 1      ? ": see to the row, or set separator= or skip="
                       : row.used > file->width ? ": a value that holds the separator needs quotes"
                                                : "");
    for (size_t j = row.count; j < file->width; j++)
        row.cells[j] = (cell){.text = "", .number = NAN};
    return CI_OK;
}

static ci_status read_names(table *file, size_t first_named) {
    record row;
    CI_TRY(next_record(file, &row));
    for (size_t j = 0; j < row.used && first_named + j < file->width; j++) {
        cell name = cell_trimmed(row.cells[j]);
        file->fields[first_named + j].name = arena_slice(&file->memory, name.text, name.length);
        if (!file->fields[first_named + j].name)
            return CI_ERROR_MEMORY;
    }
    file->named = true;
    return CI_OK;
}

static void find_words(table *file, const sample *rows, size_t first) {
    for (const record *row = rows->rows + first; row < rows->rows + rows->count; row++)
        for (size_t j = 0; j < smaller(row->used, file->width); j++)
            if (!file->fields[j].has_words && isnan(row->cells[j].number))
                file->fields[j].has_words = shape_of(&file->style, row->cells[j]) == SHAPE_WORD;
}

static ci_status lay_out(table *file, const sample *rows, const heading *top) {
    const record *first = &rows->rows[top->first];
    bool by_header = top->is_header && !top->lacks_first_name;
    CI_TRY(table_set_width(file, larger(by_header ? first->count : rows->width, 1)));
    file->fewest_cells = larger(rows->fewest_cells, 1);
    if (by_header && (first->count != rows->width || first->used > file->fewest_cells))
        file->fewest_cells = larger(first->used, 1);
    file->target = file->fewest_cells - 1;
    find_words(file, rows, top->first + top->is_header);
    file->text.unread = rows->starts[top->first];
    if (top->first)
        CI_TRY(table_note(file, "the table starts on line %zu; skip= overrules that",
                          file->text.unread.line));
    if (top->is_header)
        CI_TRY(read_names(file, top->lacks_first_name));
    else if (file->options.header == UNSAID)
        CI_TRY(table_note(file,
                          "there is no header, so the columns are called x1 to x%zu; "
                          "header=true overrules that",
                          file->fewest_cells));
    return table_index_names(file);
}

/* With nothing to sample, the text is empty, or reading it shows what is wrong. */
static ci_status refuse_unsampled(table *file) {
    record row;
    CI_TRY(table_set_width(file, 1));
    CI_TRY(next_record(file, &row));
    if (row.count)
        return FAIL(CI_ERROR_DATA, "the table starts too far down, on line %zu: set skip=%zu",
                    file->here.line, file->here.line - 1);
    return FAIL(CI_ERROR_DATA, "the file is empty");
}

ci_status csv_open(table *file) {
    sample rows;
    heading top;
    CI_TRY(sample_take(file, &rows));
    if (rows.count == 0)
        return refuse_unsampled(file);
    CI_TRY(find_heading(file, &rows, &top));
    CI_TRY(choose_decimal_mark(file, &rows, top.first + top.is_header));
    CI_TRY(lay_out(file, &rows, &top));
    arena_release(&file->memory, rows.cells);
    file->read_row = read_row;
    return CI_OK;
}
