/* The model file; docs/model-format.md describes it. */
#ifndef CIMBAL_MODEL_MODEL_FILE_H
#define CIMBAL_MODEL_MODEL_FILE_H

#include "model/model.h"

#define MODEL_MAGIC "CIMBALMD"

/* Takes over the caller's reference to `registry`, whatever the outcome. */
ci_status model_from_bytes(ci_registry *registry, const void *bytes, size_t size, ci_model **model);

#endif
