/* The pages of the manual that are generated from the option and parameter tables. */
#ifndef CIMBAL_MANUAL_MANUAL_H
#define CIMBAL_MANUAL_MANUAL_H

#include "cli/options.h"

#include <cimbal/plugin.h>

void print_man_page(void);
void print_options_page(void);
void print_components_page(const ci_registry *registry);

/* Such as "search, fit", or "all". Free it. */
char *commands_of(const option_spec *entry);

#endif
