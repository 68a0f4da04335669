#include "data/read/numbers.h"

#include "base/sizes.h"
#include "base/text.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 399 };

/* 19 digits and 10^27 are exact in a 64-bit significand, which leaves one rounding there and one to
 * double. The two differ from a single rounding only if the first lands halfway between doubles. */
static bool scale_exactly(uint64_t digits, long exponent, double *value) {
    static const long double tens[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                       1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                       1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                       1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    if (LDBL_MANT_DIG < 64 || labs(exponent) >= (long)COUNT_OF(tens))
        return false;
    long double wide = exponent < 0 ? digits / tens[-exponent] : digits * tens[exponent];
    *value = (double)wide;
    long double mirrored = wide + (wide - *value);
    return mirrored == wide || (double)mirrored != mirrored;
}

static bool fits_64_bits(const char *start, const char *end, size_t decimals) {
    while (start < end && (*start < '1' || *start > '9'))
        start++;
    size_t length = (size_t)(end - start);
    return length - (decimals && length > decimals) <= 19;
}

static bool read_slowly(const char *text, size_t length, double *value) {
    char copy[LONGEST_NUMBER];
    if (length > sizeof copy)
        return false;
    for (size_t i = 0; i < length; i++)
        copy[i] = (char)(text[i] == ',' ? '.' : text[i]);
    return read_number(copy, length, value);
}

const char *scan_long_number(const char *start, const char *at, uint64_t digits, size_t decimals,
                             double *value) {
    bool fits = fits_64_bits(start, at, decimals);
    long exponent = 0;
    if ((*at | 0x20) == 'e') {
        const char *first = at + 1 + (at[1] == '-' || at[1] == '+'), *end = first;
        for (; is_digit(*end); end++)
            exponent = exponent < INT32_MAX / 10 ? 10 * exponent + (*end - '0') : exponent;
        exponent = at[1] == '-' ? -exponent : exponent;
        at = end > first ? end : at;
    }
    if (!fits || !scale_exactly(digits, exponent - (long)decimals, value))
        return read_slowly(start, (size_t)(at - start), value) ? at : NULL;
    *value *= *start == '-' ? -1 : 1;
    return at;
}

/* ---- Numbers as people write them ---- */

/* The length of the first of `words`, a list that ends with NULL, that `text` starts with. */
static size_t leading(const char *text, const char *const *words) {
    for (; *words; words++)
        if (**words == *text && strncmp(text, *words, strlen(*words)) == 0)
            return strlen(*words);
    return 0;
}

static const char *const minus_signs[] = {"-", "\u2212", NULL};
static const char *const currencies[] = {"$", "\u20ac", "\u00a3", "\u00a5", "\u20b9", NULL};
static const char *const spaces[] = {" ", "\u00a0", "\u202f", "\u2009", NULL};
static const char *const apostrophes[] = {"'", "\u2019", NULL};

/* Closes the gaps of 1,234,567 in place, and returns where the digits now start. */
static char *join_thousands(char *text, char other_mark) {
    size_t count = strspn(text, "0123456789");
    if (count == 0 || count > 3 || *text == '0')
        return text;
    for (;; count += 3) {
        const char *end = text + count;
        size_t gap =
            *end && *end == other_mark ? 1 : leading(end, spaces) + leading(end, apostrophes);
        if (gap == 0 || strspn(end + gap, "0123456789") != 3)
            return text;
        text = memmove(text + gap, text, count);
    }
}

static bool is_unit(const char *text) {
    if (!is_letter(*text) && *text != '%' && *text != '$' && (unsigned char)*text < 0x80)
        return false;
    return strlen(text) < UNIT_SIZE && !strpbrk(text, "0123456789 \t\r\n");
}

bool read_quantity(const char *text, size_t length, char mark, bool certain, quantity *amount) {
    char copy[LONGEST_NUMBER + 1], *at = copy;
    if (length == 0 || length >= sizeof copy || is_letter(*text) || memchr(text, 0, length))
        return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    size_t sign = leading(at, minus_signs);
    if (*at == '(' && copy[length - 1] == ')') {
        copy[length - 1] = '\0';
        sign = 1;
    }
    at += sign + (*at == '+');
    size_t currency = leading(at, currencies);
    *amount = (quantity){0};
    memcpy(amount->unit, at, currency);
    at += currency + (currency ? leading(at + currency, spaces) : 0);
    if (currency && !sign)
        at += sign = leading(at, minus_signs);
    if (*at == '-' || *at == '+')
        return false;
    char other_mark = mark == '.' ? ',' : '.';
    const char *rest =
        scan_number(join_thousands(at, (char)(certain ? other_mark : 0)), mark, &amount->value);
    if (!rest)
        return false;
    if (!sign && strcmp(rest, "-") == 0)
        rest += sign = 1;
    amount->value *= sign ? -1 : 1;
    rest += leading(rest, spaces);
    if (!*rest)
        return true;
    return !currency && is_unit(rest) && memcpy(amount->unit, rest, strlen(rest));
}
