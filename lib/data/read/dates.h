/* Dates, as days since 1970-01-01 in the Gregorian calendar. A time with no zone counts as UTC. */
#ifndef CIMBAL_DATA_READ_DATES_H
#define CIMBAL_DATA_READ_DATES_H

#include "data/schema.h"

/* What a text means in each order, or NaN. The two are equal where the order does not matter. */
typedef struct date_readings {
    double day_first, month_first;
} date_readings;

/* Reads the usual spellings, with or without a time. False if neither order gives a date. */
bool read_date(const char *text, size_t length, date_readings *date);

/* The reading in `order`. With no order, the only reading that there is. Otherwise NaN. */
double date_in_order(date_readings date, date_order order);

/* Reads by one of ARFF's patterns, such as yyyy-MM-dd'T'HH:mm:ss. Returns NaN if it does not fit.
 */
double read_patterned_date(const char *text, size_t length, const char *pattern);

/* The first letter of a pattern that read_patterned_date does not know, or 0. */
char unknown_pattern_letter(const char *pattern);

#endif
