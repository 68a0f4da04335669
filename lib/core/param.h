/* A component's parameters: their ranges and their values. */
#ifndef CIMBAL_CORE_PARAM_H
#define CIMBAL_CORE_PARAM_H

#include "base/arena.h"
#include "core/syntax.h"

/* Parsed from text such as "none/1..100:log". */
typedef struct range {
    bool spans; /* whether there is an interval of numbers */
    bool low_open, high_open, log;
    double low, high;
    size_t word_count; /* the other alternatives */
    const char **words;
} range;

ci_status range_parse(arena *memory, slice text, range *parsed);
bool range_has_word(const range *within, const char *word);

typedef struct param_value {
    const char *text; /* the canonical spelling */
    double number;    /* NaN unless it is one */
    const double *list;
    size_t list_count;
    bool given; /* by the user, so that it shows in canonical text */
} param_value;

typedef struct param {
    const ci_param *table;
    range valid;
    param_value fallback;
    size_t controller; /* the earlier parameter whose value decides whether this one is active */
    range when;        /* has no words if it always is */
} param;

/* Parses and checks row `index` of a table, whose earlier rows are already in `params`. */
ci_status param_init(arena *memory, const ci_param *table, size_t index, param *params);

/* Checks a value against the valid range. Pipeline text is taken as it is. */
ci_status param_read(arena *memory, const param *of, slice text, param_value *read);

bool param_holds_pipeline(const param *of);

#endif
