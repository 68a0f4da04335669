/* Numbers that plugins compile in, but that no function's type mentions, so abidiff misses them. */
#include <cimbal/plugin.h>

#define FROZEN(name, value) _Static_assert((name) == (value), #name " is part of the ABI")

FROZEN(CI_DETERMINISTIC, 1);
FROZEN(CI_ONE_HOT, 2);
FROZEN(CI_USES_WEIGHTS, 4);
FROZEN(CI_SMOOTH_SCORES, 8);
FROZEN(CI_ONLY_SELECTS, 16);
FROZEN(CI_KEEPS_INPUT, 32);
FROZEN(CI_MEETS_RATIO, 64);
FROZEN(CI_ENSEMBLE, 128);
FROZEN(CI_ON_REQUEST, 256);
FROZEN(CI_ALL_CLASSES + 1, 0);
