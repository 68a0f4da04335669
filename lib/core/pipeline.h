/* Pipeline text, parsed: `smote(k_neighbors=3) | svm(C=10)`. */
#ifndef CIMBAL_CORE_PIPELINE_H
#define CIMBAL_CORE_PIPELINE_H

#include "core/registry.h"

/* The resampler that changes nothing. Parsing leaves it out. */
#define NO_STEP "none"

typedef struct step {
    const entry *entry;
    param_value *values; /* one per parameter; an inactive one has its default */
    uint64_t key;        /* equal for steps that behave alike, however they were spelled */
    struct step *next;
} step;

typedef struct parser {
    arena *memory;
    const ci_registry *registry;
    const step *defaults; /* optional: steps whose given values replace the tables' defaults */
} parser;

/* Parses steps whose last has the role `ending`. For resamplers the list may be empty. */
ci_status pipeline_parse(const parser *by, const char *text, ci_role ending, step **steps);

/* Parses up to `most` pipelines that end in classifiers and are joined by "+". */
ci_status pipelines_parse(const parser *by, const char *text, size_t most, step **parts,
                          size_t *count);

/* Parses one step of any role, from text that has passed syntax_check. */
ci_status step_parse(const parser *by, slice text, step **parsed);

/* As param_read, but pipeline text is checked and made canonical too. */
ci_status value_parse(const parser *by, const param *of, slice text, param_value *parsed);

/* The canonical text: given, active parameters in table order. NULL if memory ran out. */
const char *pipeline_text(arena *memory, const step *steps);
const char *pipelines_text(arena *memory, step *const *parts, size_t count);
uint64_t pipeline_key(const step *steps);

/* The last step in that role, or NULL. */
const step *pipeline_find(const step *steps, ci_role role);

static inline bool step_has(const step *of, unsigned trait) {
    return (of->entry->component.traits & trait) != 0;
}

#endif
