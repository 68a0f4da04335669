/* Running resamplers. */
#ifndef CIMBAL_CORE_RESAMPLE_H
#define CIMBAL_CORE_RESAMPLE_H

#include "core/emission.h"

/* Both results last as long as the call's scratch memory. */
ci_status resample_step(call *parent, const step *resampler, const frame *input, uint64_t seed,
                        const frame **output);
ci_status resample_steps(call *parent, const step *steps, const frame *input, uint64_t seed,
                         const frame **output);

/* The same, where the last step's rows go to `take` and make no frame. */
typedef ci_status emitted_fn(void *context, const emitter *output);
ci_status resample_into(call *parent, const step *steps, const frame *input, uint64_t seed,
                        emitted_fn *take, void *context);

/* The cache key for what `purpose` makes of some rows by that step. */
uint64_t step_result_key(const char *purpose, const step *by, uint64_t seed);

#endif
