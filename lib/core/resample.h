/* Running resamplers, and holding them to their contract. */
#ifndef CIMBAL_CORE_RESAMPLE_H
#define CIMBAL_CORE_RESAMPLE_H

#include "core/call.h"

/* Both results last as long as the call's scratch memory. */
ci_status resample_step(call *parent, const step *resampler, const frame *input, uint64_t seed,
                        const frame **output);
ci_status resample_steps(call *parent, const step *steps, const frame *input, uint64_t seed,
                         const frame **output);

/* The services behind ci_emit_copy and its relatives. */
ci_status emit_copy(ci_call *api, size_t row);
ci_status emit_between(ci_call *api, size_t row, size_t partner, double share);
ci_status emit_point(ci_call *api, size_t row, size_t partner, const float *x);
ci_status emit_rows(ci_call *api, const ci_rows *rows);

/* The cache key for what `purpose` makes of these rows by that step. */
uint64_t step_result_key(const char *purpose, const step *by, const frame *input, uint64_t seed);

#endif
