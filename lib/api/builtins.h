/* The components that every registry starts with. */
#ifndef CIMBAL_API_BUILTINS_H
#define CIMBAL_API_BUILTINS_H

#include <cimbal/plugin.h>

/* Ends with NULL. */
extern const ci_component *const builtin_components[];

#endif
