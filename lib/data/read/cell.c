#include "data/read/cell.h"

#include "base/sizes.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static bool is_among(cell value, const char *const *words, size_t count, bool any_case) {
    for (size_t i = 0; i < count; i++)
        if (spells(value.text, value.length, words[i]) &&
            (any_case || memcmp(value.text, words[i], value.length) == 0))
            return true;
    return false;
}

/* Among words the case matters, since Na and Nan are names. */
static const char *const everywhere[] = {"",    "?",    "<null>", "NA",   "N/A",  "n/a", "NaN",
                                         "nan", "NULL", "null",   "#N/A", "<NA>", "\\N"};

bool is_missing(const notation *style, cell value) {
    static const size_t counts[] = {
        [ALL_USUAL] = COUNT_OF(everywhere), [ONLY_EMPTY] = 1, [ONLY_ARFF] = 3};
    if (style->missing.names.count &&
        (!isnan(category_of_text(&style->missing, value.text, value.length)) ||
         !isnan(category_of_number(&style->missing, value.number))))
        return true;
    return isnan(value.number) && is_among(value, everywhere, counts[style->usual], false);
}

bool is_placeholder(const notation *style, cell value) {
    static const char *const among_values[] = {
        "n.a.",   "-nan", "nat",     "none",  "nil",   "missing", "-",       "--",    "\u2013",
        "\u2014", ".",    "#DIV/0!", "#NUM!", "#REF!", "#NAME?",  "#VALUE!", "#NULL!"};
    return is_missing(style, value) ||
           (isnan(value.number) && (is_among(value, among_values, COUNT_OF(among_values), true) ||
                                    is_among(value, everywhere, COUNT_OF(everywhere), true)));
}

bool read_cell_quantity(const notation *style, cell value, quantity *amount) {
    *amount = (quantity){.value = value.number};
    return !isnan(value.number) ||
           read_quantity(value.text, value.length, style->mark, style->mark_certain, amount);
}

bool is_number_somewhere(cell value) {
    quantity amount;
    return !isnan(value.number) ||
           (read_quantity(value.text, value.length, '.', true, &amount) && !*amount.unit) ||
           (read_quantity(value.text, value.length, ',', true, &amount) && !*amount.unit);
}

bool is_infinity(cell value) {
    static const char *const words[] = {"inf",       "+inf",      "-inf",   "infinity",
                                        "+infinity", "-infinity", "\u221e", "-\u221e"};
    return is_among(value, words, COUNT_OF(words), true);
}

/* The length of the character at `text` by table 3-7 of the Unicode standard, or 0. */
static size_t character_length(const unsigned char *text, size_t room) {
    unsigned lead = text[0];
    if (lead < 0x80)
        return lead != 0;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || length > room)
        return 0;
    unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < length; i++, low = 0x80, high = 0xbf)
        if (text[i] < low || text[i] > high)
            return 0;
    return length;
}

size_t valid_text_length(const char *text, size_t length) {
    size_t at = 0;
    for (size_t step = 1; at < length && step; at += step)
        step = character_length((const unsigned char *)text + at, length - at);
    return at;
}

excerpt excerpt_of(const char *text, size_t length) {
    excerpt shown = {{0}};
    size_t at = 0;
    while (at < length && at + 8 < sizeof shown.text) {
        size_t step = character_length((const unsigned char *)text + at, length - at);
        bool printable = step && (unsigned char)text[at] >= ' ';
        memcpy(shown.text + at, printable ? text + at : "?", printable ? step : 1);
        at += printable ? step : 1;
    }
    if (at < length)
        memcpy(shown.text + at, "...", sizeof "...");
    return shown;
}

excerpt column_reference(const char *name, size_t index) {
    excerpt shown = excerpt_of(name, strlen(name));
    bool bare = true;
    for (const char *at = name; *at; at++)
        bare &= is_letter(*at) || is_digit(*at) || strchr("_.-", *at);
    if (strcmp(shown.text, name) != 0 || strpbrk(name, "\"\\;$`!"))
        format_into(shown.text, sizeof shown.text, "%zu", index + 1);
    else if (!bare)
        format_into(shown.text, sizeof shown.text, "\"%s\"", name);
    return shown;
}

void excerpt_list_add(excerpt_list *list, const char *name) {
    const char *comma = list->count++ ? ", " : "";
    size_t room = sizeof list->text - list->length;
    if (room > sizeof(excerpt) + 16)
        list->length += format_into(list->text + list->length, room, "%s\"%s\"", comma, SHOW(name));
    else
        format_into(list->text + list->length, room, ", ...");
}
