#include "api/builtins.h"

#define DECLARE(name) extern const ci_component name##_component;
#define LIST(name) &name##_component,

#define COMPONENT DECLARE
#include "api/builtins.def"
#undef COMPONENT

#define COMPONENT LIST
const ci_component *const builtin_components[] = {
#include "api/builtins.def"
    NULL};
