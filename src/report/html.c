#include "report/html.h"

#include <math.h>
#include <string.h>

static void write_text(FILE *out, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (strchr("<>&\"'", *at))
            fprintf(out, "&#%d;", *at);
        else
            fputc(*at < ' ' && *at != '\n' ? ' ' : *at, out);
    }
}

void html(FILE *out, const char *markup, ...) {
    va_list texts;
    va_start(texts, markup);
    for (; *markup; markup++) {
        if (*markup == '$')
            write_text(out, va_arg(texts, const char *));
        else
            fputc(*markup, out);
    }
    va_end(texts);
}

void card_begin(FILE *out, const char *id, card_width width, const char *title, const char *about) {
    fprintf(out, "<section class='span%d' ", (int)width);
    html(out, "id='$'><h3>$</h3>\n", id, title);
    if (about)
        html(out, "<p class='about'>$</p>\n", about);
}

void card_end(FILE *out) { fputs("</section>\n", out); }

void html_table(FILE *out, table grid, const double *heat) {
    fputs("<div class='scroll'><table>\n", out);
    for (size_t i = 0; i < grid.count; i++) {
        size_t column = i % grid.columns;
        const char *tag = i < grid.columns ? "th" : "td";
        const char *side = table_is_right_aligned(&grid, column) ? "right" : "left";
        fprintf(out, "%s<%s class='%s", column ? "" : "<tr>", tag, side);
        if (heat && !isnan(heat[i]))
            fprintf(out, " heat' style='--heat:%.2f", heat[i]);
        html(out, "'><span>$</span></$>", grid.cells[i], tag);
        fputs(column + 1 == grid.columns ? "</tr>\n" : "", out);
    }
    fputs("</table></div>\n", out);
    table_free(&grid);
}
