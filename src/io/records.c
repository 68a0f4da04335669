#include "io/records.h"

#include "io/messages.h"
#include "io/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_number(const char *text) {
    char *end;
    (void)strtod(text, &end);
    return !*end && strspn(text, "+-.0123456789eE") == strlen(text);
}

/* Quotes do not stop a spreadsheet from running these. A number or a lone sign is harmless. */
static bool is_formula(const char *text) {
    const char *start = text + strspn(text, " \t\r\n");
    return *start && strchr("=+-@", *start) && start[1] && !is_number(start);
}

/* Semicolons and tabs too, since a spreadsheet may split on them. */
static bool needs_quotes(const char *text) {
    return *text && (strpbrk(text, ",;\t\"\r\n") || *text == ' ' || text[strlen(text) - 1] == ' ');
}

static void write_csv_text(records *rows, const char *text) {
    bool defuse = !rows->verbatim && is_formula(text), quote = needs_quotes(text);
    rows->defused += defuse;
    if (quote)
        putc_unlocked('"', rows->out);
    if (defuse)
        putc_unlocked('\'', rows->out);
    for (; *text; text++) {
        if (*text == '"')
            putc_unlocked('"', rows->out);
        putc_unlocked(*text, rows->out);
    }
    if (quote)
        putc_unlocked('"', rows->out);
}

static void end_csv_cell(records *rows) {
    rows->at = (rows->at + 1) % rows->columns;
    putc_unlocked(rows->at ? ',' : '\n', rows->out);
}

static void add_json_cell(records *rows, json_object *value) {
    if (rows->at == 0)
        rows->row = new_object();
    put(rows->row, rows->names[rows->at], value);
    rows->at = (rows->at + 1) % rows->columns;
    if (rows->at == 0)
        write_json(rows->out, rows->row);
}

void records_add_column(records *rows, const char *name) {
    rows->names = must_have(reallocarray(rows->names, rows->columns + 1, sizeof *rows->names));
    rows->names[rows->columns++] = new_text("%s", name);
}

/* The program's own columns come last, and keep their names. */
static void make_names_distinct(records *rows) {
    json_object *taken = new_object();
    for (size_t i = rows->columns; i-- > 0;) {
        while (json_object_object_get_ex(taken, rows->names[i], NULL)) {
            char *longer = new_text("%s_", rows->names[i]);
            free(rows->names[i]);
            rows->names[i] = longer;
        }
        put(taken, rows->names[i], NULL);
    }
    json_object_put(taken);
}

void records_begin(records *rows) {
    make_names_distinct(rows);
    for (size_t i = 0; i < rows->columns && !rows->json; i++)
        records_text(rows, rows->names[i]);
}

void records_text(records *rows, const char *text) {
    if (rows->json) {
        add_json_cell(rows, new_string(text));
        return;
    }
    write_csv_text(rows, text ? text : "");
    end_csv_cell(rows);
}

void records_number(records *rows, double value) {
    if (rows->json) {
        add_json_cell(rows, new_number(value));
        return;
    }
    if (isfinite(value))
        fputs_unlocked(exact_text(value).text, rows->out);
    end_csv_cell(rows);
}

void records_end(records *rows) {
    if (rows->defused)
        inform("note: put an apostrophe before %s cell%s that a spreadsheet would run as a "
               "formula; --verbatim leaves such text alone",
               count_text((double)rows->defused).text, plural(rows->defused));
    for (size_t i = 0; i < rows->columns; i++)
        free(rows->names[i]);
    free(rows->names);
}
