/* Classes of characters that, unlike <ctype.h>, ignore the host's locale. */
#ifndef CIMBAL_DATA_ASCII_H
#define CIMBAL_DATA_ASCII_H

#include <stdbool.h>
#include <stddef.h>

static inline bool is_digit(char c) { return (unsigned)(c - '0') < 10; }
static inline bool is_letter(char c) { return (unsigned)((c | 0x20) - 'a') < 26; }
static inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
static inline char lower_case(char c) { return (char)(is_letter(c) ? c | 0x20 : c); }

/* Whether the `length` bytes of `text` are `word`, in any case. */
static inline bool spells(const char *text, size_t length, const char *word) {
    for (size_t i = 0; i < length; i++)
        if (!word[i] || lower_case(text[i]) != lower_case(word[i]))
            return false;
    return !word[length];
}

#endif
