#include "core/registry.h"
#include "api/builtins.h"

ci_status ci_registry_new(ci_registry **registry) {
    REQUIRE_OUTPUT(registry);
    return registry_new(builtin_components, registry);
}

ci_status registry_or_builtins(const ci_registry *given, ci_registry **registry) {
    if (!given)
        return ci_registry_new(registry);
    *registry = registry_share(given);
    return CI_OK;
}
