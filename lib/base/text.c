#include "base/text.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* glibc and musl hand out their built-in "C" locale here, so nothing is allocated. */
static locale_t plain_locale(void) { return newlocale(LC_ALL_MASK, "C", (locale_t)0); }

size_t format_into_v(char *buffer, size_t size, const char *format, va_list arguments) {
    locale_t plain = plain_locale();
    locale_t hosts = uselocale(plain);
    int length = vsnprintf(buffer, size, format, arguments);
    uselocale(hosts);
    freelocale(plain);
    return length < 0 ? 0 : (size_t)length;
}

size_t format_into(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = format_into_v(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

char *arena_format_v(arena *memory, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = format_into_v(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_unset(memory, size, 1);
    if (text)
        format_into_v(text, size, format, arguments);
    return text;
}

char *arena_format(arena *memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_v(memory, format, arguments);
    va_end(arguments);
    return text;
}

char *spell_number(char buffer[NUMBER_SIZE], double value) {
    static const int digits[] = {6, 15, 17};
    if (fabs(value) < 1e15 && value == floor(value)) {
        format_into(buffer, NUMBER_SIZE, "%lld", (long long)value);
        return buffer;
    }
    for (size_t i = 0; i < 3; i++) {
        double back;
        size_t length = format_into(buffer, NUMBER_SIZE, "%.*g", digits[i], value);
        if (read_number(buffer, length, &back) && back == value)
            break;
    }
    return buffer;
}

static bool read_by_libc(const char *text, size_t length, double *value) {
    char copy[400];
    if (length == 0 || length >= sizeof copy)
        return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    if (strspn(copy, "0123456789+-.eE") != length)
        return false;
    char *end;
    locale_t plain = plain_locale();
    *value = strtod_l(copy, &end, plain);
    freelocale(plain);
    return end == copy + length && isfinite(*value);
}

/* Up to 15 digits and their power of ten are exact doubles, so one division rounds correctly
 * (Clinger, "How to read floating point numbers accurately", 1990). */
bool read_number(const char *text, size_t length, double *value) {
    static const double tens[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *at = text, *end = text + length;
    bool negative = at < end && *at == '-';
    at += negative;
    uint64_t whole = 0;
    size_t digits = 0, decimals = 0;
    for (; at < end && (unsigned)(*at - '0') < 10; at++, digits++)
        whole = 10 * whole + (uint64_t)(*at - '0');
    if (at < end && *at == '.')
        for (at++; at < end && (unsigned)(*at - '0') < 10; at++, digits++, decimals++)
            whole = 10 * whole + (uint64_t)(*at - '0');
    if (at != end || digits == 0 || digits > 15)
        return read_by_libc(text, length, value);
    double magnitude = (double)(int64_t)whole / tens[decimals];
    *value = negative ? -magnitude : magnitude;
    return true;
}

void builder_add_slice(builder *text, const char *slice, size_t length) {
    text->failed = text->failed || arena_reserve(text->memory, &text->text, &text->capacity,
                                                 text->length + length + 1, 1) != CI_OK;
    if (text->failed)
        return;
    memcpy(text->text + text->length, slice, length);
    text->length += length;
    text->text[text->length] = '\0';
}

void builder_add(builder *text, const char *words) {
    builder_add_slice(text, words, strlen(words));
}

const char *builder_text(const builder *text) {
    if (text->failed)
        return NULL;
    return text->text ? text->text : "";
}
