/* Numbers as programs and people write them. Every result is correctly rounded. */
#ifndef CIMBAL_DATA_READ_NUMBERS_H
#define CIMBAL_DATA_READ_NUMBERS_H

#include "data/ascii.h"
#include "data/schema.h"

/* Finishes scan_number for an exponent or for many digits. */
const char *scan_long_number(const char *start, const char *at, uint64_t digits, size_t decimals,
                             double *value);

/* Reads a plain number such as -1.5e3, with `mark` as its decimal mark, and returns where it ends,
 * or NULL. Some other byte must follow it. Up to 15 digits and their power of ten are exact
 * doubles, so one division rounds correctly (Clinger 1990). */
static inline const char *scan_number(const char *start, char mark, double *value) {
    static const double tens[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    static const double signs[] = {1, -1};
    bool negative = *start == '-';
    const char *first = start + (negative | (*start == '+')), *at = first;
    uint64_t digits = 0;
    for (; is_digit(*at); at++)
        digits = 10 * digits + (uint64_t)(*at - '0');
    size_t count = (size_t)(at - first), decimals = 0;
    if (*at == mark) {
        for (first = ++at; is_digit(*at); at++)
            digits = 10 * digits + (uint64_t)(*at - '0');
        decimals = (size_t)(at - first);
    }
    if (count + decimals == 0)
        return NULL;
    if (count + decimals > 15 || (*at | 0x20) == 'e')
        return scan_long_number(start, at, digits, decimals, value);
    *value = (double)(int64_t)digits / tens[decimals] * signs[negative];
    return at;
}

typedef struct quantity {
    double value;
    char unit[UNIT_SIZE];
} quantity;

/* Reads all of a text such as "1 234,5", "(12.50)", "$1,200" or "12 kg". The other of point and
 * comma may part the thousands only if `mark` is `certain`. */
bool read_quantity(const char *text, size_t length, char mark, bool certain, quantity *amount);

#endif
