/* The conformance suite: what every component owes, chosen by its role and its declared traits. */
#ifndef CIMBAL_API_CONFORMANCE_CHECKS_H
#define CIMBAL_API_CONFORMANCE_CHECKS_H

#include "base/sizes.h"
#include "data/dataset.h"

typedef enum sample_kind {
    SAMPLE_PLAIN, /* two classes that overlap a little */
    SAMPLE_THREE_CLASSES,
    SAMPLE_TWO_RARE_ROWS,
    SAMPLE_FAR_APART,
    SAMPLE_NOMINAL_AND_MISSING,
    SAMPLE_ALL_NOMINAL,
    SAMPLE_CONSTANT_AND_IDENTICAL,
    SAMPLE_WEIGHTED
} sample_kind;

/* One check at work. The suite frees whatever it leaves here. */
typedef struct exam {
    const ci_registry *registry;
    const ci_component *component;
    const char *pipeline; /* the component, before a plain classifier if it is a transform */
    arena memory;
    ci_dataset *data, *outputs[2];
    ci_model *models[2];
} exam;

ci_status sample_make(arena *memory, sample_kind kind, ci_dataset **data);

typedef struct check {
    const char *name;
    unsigned traits; /* that a component must declare for this to apply */
    sample_kind sample;
    ci_status (*run)(exam *sitting);
} check;

#define BROKEN(...) FAIL(CI_ERROR_PLUGIN, __VA_ARGS__)

/* Each list ends with {0}. */
extern const check resampler_checks[], model_checks[], optimizer_checks[];

/* The checks that a component passes just by getting through a hard sample. */
#define HARD_SAMPLES(run)                                                                          \
    {"works on three classes", 0, SAMPLE_THREE_CLASSES, run},                                      \
        {"works on a class of two rows", 0, SAMPLE_TWO_RARE_ROWS, run},                            \
        {"works on classes that are far apart", 0, SAMPLE_FAR_APART, run},                         \
        {"works on nominal columns and missing values", 0, SAMPLE_NOMINAL_AND_MISSING, run},       \
        {"works on nominal columns alone", 0, SAMPLE_ALL_NOMINAL, run},                            \
        {"works on constant columns and identical rows", 0, SAMPLE_CONSTANT_AND_IDENTICAL, run}, { \
        "works on weighted rows", 0, SAMPLE_WEIGHTED, run                                          \
    }

ci_status check_search_ranges(exam *sitting);

#endif
