/* Option text: name=value, name="a value, with a comma". */
#ifndef CIMBAL_BASE_OPTIONS_H
#define CIMBAL_BASE_OPTIONS_H

#include "base/arena.h"

typedef ci_status (*option_fn)(void *context, const char *name, const char *value);

/* Calls `set` for each option in turn. The strings live in `memory`. `text` may be NULL. */
ci_status options_parse(arena *memory, const char *text, option_fn set, void *context);

/* Each reads a value, or fails with a message that names the option and what it takes. */
ci_status option_flag(const char *name, const char *value, bool *flag);
ci_status option_real(const char *name, const char *value, double low, double high, double *real);
ci_status option_count(const char *name, const char *value, size_t low, size_t high, size_t *count);

#endif
