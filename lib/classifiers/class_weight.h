/* The `class_weight` parameter, which most classifiers share. */
#ifndef CIMBAL_CLASSIFIERS_CLASS_WEIGHT_H
#define CIMBAL_CLASSIFIERS_CLASS_WEIGHT_H

#include <cimbal/plugin.h>

#define CLASS_WEIGHT_PARAM                                                                         \
    {                                                                                              \
        "class_weight", CI_PARAM_CHOICE, "none", "none/balanced/sqrt", "none/balanced/sqrt", NULL, \
            "`balanced` gives each class the same total weight; `sqrt` goes half way"              \
    }

/* Each row's own weight times its class's, in scratch memory. NULL if memory ran out. */
float *class_weighted(ci_call *call, const ci_rows *rows);

#endif
