/* The words in which the program and the manual describe a component. */
#ifndef CIMBAL_SUMMARY_COMPONENT_H
#define CIMBAL_SUMMARY_COMPONENT_H

#include <cimbal/plugin.h>

/* Components are listed on these shelves, in this order. */
typedef enum shelf { RESAMPLERS, TRANSFORMS, CLASSIFIERS, ENSEMBLES, OPTIMIZERS, SHELVES } shelf;

shelf shelf_of(const ci_component *component);
const char *shelf_title(shelf place);
const char *role_name(ci_role role);
const char *param_kind_name(ci_param_kind kind);

/* The component's parameters in turn, then NULL. */
const ci_param *param_at(const ci_component *component, size_t index);

/* The component's traits in turn, in words, then NULL. */
const char *trait_at(const ci_component *component, size_t index);

#endif
