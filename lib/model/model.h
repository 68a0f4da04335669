/* A model: a preparation, fitted pipelines, and the decision that joins their scores. */
#ifndef CIMBAL_MODEL_MODEL_H
#define CIMBAL_MODEL_MODEL_H

#include "core/fitted.h"
#include "data/prepare.h"
#include "model/decision.h"

enum { MAX_MEMBERS = 32 };

typedef struct member {
    const ci_fitted *fitted;
    double floor, weight; /* see decision.h */
} member;

struct ci_model {
    arena memory;
    ci_registry *registry;
    schema schema;
    const char *pipeline;
    preparation prepared;
    size_t member_count;
    member members[MAX_MEMBERS];
    decision decision;
    notes notes;
};

/* The listed rows, prepared. */
ci_status frame_of_rows(arena *memory, const labels *table, const preparation *by,
                        const uint32_t *rows, size_t count, const frame **made);

/* A model with no members and an untuned decision, and in `scratch` the rows to fit members on. */
ci_status model_start(arena *scratch, const ci_registry *registry, const labels *table,
                      prepare_style style, ci_model **model, const frame **rows);

/* A member on its way into a model. */
typedef struct recruit {
    arena memory;
    notebook book;
    const ci_fitted *fitted;
} recruit;

/* On failure there is nothing to free. */
ci_status recruit_fit(runtime run, const step *steps, const frame *rows, uint64_t seed,
                      recruit *made);
void recruit_free(recruit *spent);

/* Moves the recruit's memory and notes into the model, whose decision is already set. */
ci_status model_enlist(ci_model *model, recruit *joining, const step *steps, double weight);

/* Writes count x classes probabilities, in the inner numbering, for prepared rows. */
ci_status members_predict(call *working, const member *members, size_t member_count,
                          const decision *by, const float *x, size_t count, double *inner);

#endif
