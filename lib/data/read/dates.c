#include "data/read/dates.h"

#include "base/sizes.h"
#include "data/ascii.h"

#include <math.h>
#include <string.h>

typedef struct moment {
    int year, month, day, hour, minute, zone_minutes;
    double second;
} moment;

static double days_since_1970(moment when) {
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    if (when.year < 1 || when.month < 1 || when.month > 12 || when.day < 1 || when.hour > 24 ||
        when.minute > 59 || when.second >= 61)
        return NAN;
    bool leap = when.year % 4 == 0 && (when.year % 100 != 0 || when.year % 400 == 0);
    if (when.day >
        days_before[when.month] - days_before[when.month - 1] + (leap && when.month == 2))
        return NAN;
    enum { DAYS_BEFORE_1970 = 719162 };
    int years = when.year - 1;
    int days = 365 * years + years / 4 - years / 100 + years / 400 + days_before[when.month - 1] +
               (leap && when.month > 2) + when.day - 1 - DAYS_BEFORE_1970;
    return days + (60 * (60 * when.hour + when.minute - when.zone_minutes) + when.second) / 86400;
}

/* Each take_ function moves `*at` past what it reads. */

static bool take(const char **at, char wanted) {
    bool found = **at == wanted;
    *at += found;
    return found;
}

static bool take_word(const char **at, const char *word) {
    bool found = spells(*at, strlen(word), word);
    *at += found ? strlen(word) : 0;
    return found;
}

/* Returns how many digits there were. */
static size_t take_digits(const char **at, size_t most, int *value) {
    size_t count = 0;
    for (*value = 0; count < most && is_digit(**at); count++)
        *value = 10 * *value + (*(*at)++ - '0');
    return count;
}

static bool take_year(const char **at, size_t most, int *year) {
    size_t count = take_digits(at, most, year);
    if (count == 2)
        *year += *year < 69 ? 2000 : 1900; /* as POSIX's %y */
    return count == 2 || count == 4;
}

static bool take_month_name(const char **at, int *month) {
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    size_t length = 0;
    while (is_letter((*at)[length]))
        length++;
    for (size_t m = 0; length >= 3 && m < COUNT_OF(names); m++) {
        size_t same = 0;
        while (same < length && lower_case((*at)[same]) == names[m][same])
            same++;
        if (same == length) {
            *at += length;
            *month = (int)m + 1;
            return true;
        }
    }
    return false;
}

static bool take_zone(const char **at, moment *when) {
    bool named = take(at, 'Z') || take_word(at, "UTC") || take_word(at, "GMT");
    bool behind = take(at, '-');
    if (!behind && !take(at, '+'))
        return named;
    int hours, minutes;
    bool found = take_digits(at, 2, &hours);
    take(at, ':');
    take_digits(at, 2, &minutes);
    when->zone_minutes = (behind ? -1 : 1) * (60 * hours + minutes);
    return found;
}

static bool take_half_day(const char **at, moment *when) {
    bool afternoon = take_word(at, "pm");
    if (!afternoon && !take_word(at, "am"))
        return false;
    when->hour = when->hour % 12 + 12 * afternoon;
    return true;
}

static bool take_time(const char **at, moment *when) {
    take(at, ',');
    if (!(take(at, ' ') || take(at, 'T')) || !take_digits(at, 2, &when->hour) || !take(at, ':') ||
        take_digits(at, 2, &when->minute) != 2)
        return false;
    int whole = 0, fraction = 0;
    if (take(at, ':') && take_digits(at, 2, &whole) != 2)
        return false;
    size_t places = take(at, '.') || take(at, ',') ? take_digits(at, 9, &fraction) : 0;
    when->second = whole + (places ? fraction / pow(10, (double)places) : 0);
    take(at, ' ');
    if (take_half_day(at, when))
        take(at, ' ');
    return !**at || take_zone(at, when);
}

/* 2024-01-31, 2024/1/31, 2024-01 or 20240131 */
static bool take_year_first(const char **at, moment *when) {
    take_digits(at, 4, &when->year);
    char mark = **at;
    if (is_digit(mark))
        return take_digits(at, 2, &when->month) == 2 && take_digits(at, 2, &when->day) == 2;
    if (!mark || !strchr("-/.", mark) || !take(at, mark))
        return false;
    size_t count = take_digits(at, 2, &when->month);
    if (mark == '-' && count == 2 && !**at)
        return true;
    return take(at, mark) && take_digits(at, 2, &when->day);
}

/* Jan 31, 2024 */
static bool take_name_first(const char **at, moment *when) {
    if (!take_month_name(at, &when->month))
        return false;
    take(at, '.');
    if (!take(at, ' ') || !take_digits(at, 2, &when->day))
        return false;
    take(at, ',');
    return take(at, ' ') && take_year(at, 4, &when->year);
}

/* 31 Jan 2024, 31-Jan-24, 31.01.2024, or, in either order, 31/01/2024 and 31-01-2024 */
static bool take_year_last(const char **at, moment *when, bool *either_order) {
    take_digits(at, 2, &when->day);
    char mark = **at;
    if (!mark || !strchr("-/. ", mark) || !take(at, mark))
        return false;
    if (take_month_name(at, &when->month))
        return take(at, mark) && take_year(at, 4, &when->year);
    *either_order = mark != '.';
    if (mark == ' ' || !take_digits(at, 2, &when->month) || !take(at, mark))
        return false;
    /* 1.2.10 and 10-11-12 are more often versions and codes. */
    return mark == '/' ? take_year(at, 4, &when->year) : take_digits(at, 4, &when->year) == 4;
}

enum { DATE_SIZE = 80 };

static bool copy_date(char copy[DATE_SIZE], const char *text, size_t length) {
    if (length >= DATE_SIZE || memchr(text, 0, length))
        return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    return true;
}

bool read_date(const char *text, size_t length, date_readings *date) {
    char copy[DATE_SIZE];
    if (length < 6 || !copy_date(copy, text, length))
        return false;
    const char *at = copy;
    moment when = {.day = 1};
    bool either_order = false;
    size_t digits = strspn(copy, "0123456789");
    bool found = digits == 0   ? take_name_first(&at, &when)
                 : digits <= 2 ? take_year_last(&at, &when, &either_order)
                               : digits >= 4 && take_year_first(&at, &when);
    if (!found || (*at && !take_time(&at, &when)) || *at)
        return false;
    moment swapped = when;
    swapped.day = when.month;
    swapped.month = when.day;
    date->day_first = days_since_1970(when);
    date->month_first = either_order ? days_since_1970(swapped) : date->day_first;
    return !isnan(date->day_first) || !isnan(date->month_first);
}

double date_in_order(date_readings date, date_order order) {
    if (order == DAY_FIRST || (order == ORDER_UNKNOWN && isnan(date.month_first)))
        return date.day_first;
    if (order == MONTH_FIRST || isnan(date.day_first))
        return date.month_first;
    return date.day_first == date.month_first ? date.day_first : NAN;
}

/* ---- Patterns, which are those of Java's SimpleDateFormat ---- */

static bool take_patterned(const char **at, char letter, size_t repeats, moment *when) {
    int value;
    switch (letter) {
    case 'y':
        return take_year(at, repeats == 2 ? 2 : 4, &when->year);
    case 'M':
        return repeats > 2 ? take_month_name(at, &when->month) : take_digits(at, 2, &when->month);
    case 'd':
        return take_digits(at, 2, &when->day);
    case 'H':
    case 'h':
        return take_digits(at, 2, &when->hour);
    case 'm':
        return take_digits(at, 2, &when->minute);
    case 's':
    case 'S':
        if (!take_digits(at, letter == 's' ? 2 : 3, &value))
            return false;
        when->second += letter == 's' ? value : value / 1000.0;
        return true;
    case 'a':
        return take_half_day(at, when);
    default:
        return take_zone(at, when);
    }
}

double read_patterned_date(const char *text, size_t length, const char *pattern) {
    char copy[DATE_SIZE];
    const char *at = copy;
    moment when = {.year = 1970, .month = 1, .day = 1};
    bool fits = copy_date(copy, text, length), literal = false;
    for (size_t repeats; fits && *pattern; pattern += repeats) {
        repeats = 1;
        if (*pattern == '\'' && pattern[1] == '\'') {
            repeats = 2;
            fits = take(&at, '\'');
        } else if (*pattern == '\'') {
            literal = !literal;
        } else if (literal || !is_letter(*pattern)) {
            fits = take(&at, *pattern);
        } else {
            while (pattern[repeats] == *pattern)
                repeats++;
            fits = take_patterned(&at, *pattern, repeats, &when);
        }
    }
    return fits && !*at ? days_since_1970(when) : NAN;
}

char unknown_pattern_letter(const char *pattern) {
    for (bool literal = false; *pattern; pattern++) {
        literal ^= *pattern == '\'';
        if (!literal && is_letter(*pattern) && !strchr("yMdHhmsSaXZz", *pattern))
            break;
    }
    return *pattern;
}
