/* The components that every registry starts with. */
#ifndef CIMBAL_API_BUILTINS_H
#define CIMBAL_API_BUILTINS_H

#include <cimbal/plugin.h>

/* Ends with NULL. */
extern const ci_component *const builtin_components[];

/* A reference to the given registry, or a new one for NULL. */
ci_status registry_or_builtins(const ci_registry *given, ci_registry **registry);

#endif
