/* The components that a handle can name. */
#ifndef CIMBAL_CORE_REGISTRY_H
#define CIMBAL_CORE_REGISTRY_H

#include "core/param.h"

enum { MAX_PARAMS = 64 };

typedef struct entry {
    ci_component component; /* a copy at this library's size */
    bool built_in;
    size_t param_count;
    param *params;
} entry;

/* `builtins` ends with NULL. */
ci_status registry_new(const ci_component *const *builtins, ci_registry **registry);

/* Takes another reference, which ci_registry_free gives back. */
ci_registry *registry_share(const ci_registry *registry);

/* NULL past the end, or where there is no such name. */
const entry *registry_entry(const ci_registry *registry, size_t index);
const entry *registry_find(const ci_registry *registry, slice name);

/* The same as registry_find, with a message for a name that is unknown. */
ci_status registry_require(const ci_registry *registry, slice name, const entry **found);

ci_status entry_param(const entry *of, slice name, size_t *index);
const char *role_name(ci_role role);

#endif
