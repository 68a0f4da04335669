#include "io/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void *must_have(void *allocated) {
    if (!allocated) {
        fputs("cimbal: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return allocated;
}

void *new_zeroed(size_t count, size_t size) { return must_have(calloc(count ? count : 1, size)); }

char *new_text(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must_have(length < 0 ? NULL : text);
}

FILE *text_begin(text_stream *stream) {
    stream->file = must_have(open_memstream(&stream->text, &stream->size));
    return stream->file;
}

char *text_end(text_stream *stream) {
    bool whole = !ferror(stream->file);
    return must_have(fclose(stream->file) == 0 && whole ? stream->text : NULL);
}

void hide_controls(char *text) {
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0) /* U+0080 to U+009F */
            at[0] = at[1] = '?';
        else if (*at < ' ' || *at == 0x7f)
            *at = strchr("\t\r\n", *at) ? ' ' : '?';
    }
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

void write_wrapped(FILE *out, const char *text, size_t column, size_t indent, size_t width) {
    for (bool first = true; *text; first = false) {
        size_t length = strcspn(text, " ");
        if (!first && column + 1 + length > width) {
            fprintf(out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (!first) {
            fputc(' ', out);
            column++;
        }
        fwrite(text, 1, length, out);
        column += length;
        text += length + strspn(text + length, " ");
    }
    fputc('\n', out);
}

spelling count_text(double count) {
    spelling plain, grouped;
    if (fabs(count) >= 1e15 || (count != 0 && fabs(count) < 0.05)) {
        snprintf(plain.text, sizeof plain.text, "%.3g", count);
        return plain;
    }
    int decimals = fabs(count - round(count)) > 1e-6;
    snprintf(plain.text, sizeof plain.text, "%.*f", decimals, count);
    size_t digits = strspn(plain.text, "0123456789"), length = 0;
    for (size_t i = 0; plain.text[i]; i++) {
        if (i > 0 && i < digits && (digits - i) % 3 == 0)
            grouped.text[length++] = ',';
        grouped.text[length++] = plain.text[i];
    }
    grouped.text[length] = '\0';
    return grouped;
}

spelling score_text(double score) {
    spelling score_spelt = {"-"};
    if (isfinite(score))
        snprintf(score_spelt.text, sizeof score_spelt.text, fabs(score) < 1e9 ? "%.3f" : "%.3g",
                 score);
    return score_spelt;
}

/* Writes whole / 10^decimals, with no zeros at the end of its fraction. */
static spelling decimal_text(long long whole, int decimals) {
    for (; decimals > 0 && whole % 10 == 0; decimals--)
        whole /= 10;
    char backwards[24];
    int count = 0;
    for (long long rest = llabs(whole); rest || count <= decimals; rest /= 10)
        backwards[count++] = (char)('0' + rest % 10);
    spelling number = {"-"};
    char *to = number.text + (whole < 0);
    while (count--) {
        *to++ = backwards[count];
        if (count == decimals && count)
            *to++ = '.';
    }
    *to = '\0';
    return number;
}

static spelling exact_text_by_printf(double value) {
    spelling number;
    snprintf(number.text, sizeof number.text, "%.15g", value);
    if (strtod(number.text, NULL) != value)
        snprintf(number.text, sizeof number.text, "%.17g", value);
    return number;
}

/* Fifteen digits where they are enough, else seventeen. printf would take half of predict's time.
 */
spelling exact_text(double value) {
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22}; /* all the powers that
                                                                                a double holds
                                                                                exactly */
    double size = fabs(value);
    if (size < 1e15 && value == trunc(value))
        return decimal_text((long long)value, 0);
    if (!(size > 1e-6 && size < 1e15))
        return exact_text_by_printf(value);
    int decimals = 20;
    while (size * tens[decimals] >= 1e15)
        decimals--;
    long long whole = llround(value * tens[decimals]);
    if ((double)whole / tens[decimals] == value) /* this division rounds just as strtod will */
        return decimal_text(whole, decimals);
    double scale = tens[decimals + 2], rounded = value * scale, lost = fma(value, scale, -rounded);
    return decimal_text((long long)rounded + llround(lost), decimals + 2);
}

spelling date_text(double days) {
    enum { SECONDS_A_DAY = 86400 };
    time_t seconds = fabs(days) < 1e9 ? (time_t)llround(days * SECONDS_A_DAY) : 0;
    struct tm parts;
    spelling date;
    gmtime_r(&seconds, &parts);
    strftime(date.text, sizeof date.text, seconds % SECONDS_A_DAY ? "%FT%T" : "%F", &parts);
    return date;
}
