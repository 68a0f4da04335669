/* Writing HTML in which the user's text stays text. */
#ifndef CIMBAL_REPORT_HTML_H
#define CIMBAL_REPORT_HTML_H

#include "io/table.h"

/* Writes markup in which each $ stands for the next text argument, escaped. */
void html(FILE *out, const char *markup, ...);

/* Columns of a row of twelve that a card takes on a wide screen. */
typedef enum card_width { THIRD = 4, HALF = 6, FULL = 12 } card_width;

void card_begin(FILE *out, const char *id, card_width width, const char *title, const char *about);
void card_end(FILE *out);

/* Writes a table whose first row is its heading, and frees it. `heat`, unless NULL, shades each
 * cell from 0 to 1, or not at all for NaN. */
void html_table(FILE *out, table grid, const double *heat);

#endif
