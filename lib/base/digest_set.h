/* A set of 64-bit digests, for telling what has been seen before. */
#ifndef CIMBAL_BASE_DIGEST_SET_H
#define CIMBAL_BASE_DIGEST_SET_H

#include "base/arena.h"

/* Starts zeroed. */
typedef struct digest_set {
    uint64_t *slots;
    size_t count, capacity;
} digest_set;

/* `fresh` says whether the digest was absent. */
ci_status digest_set_add(digest_set *set, arena *memory, uint64_t digest, bool *fresh);
bool digest_set_has(const digest_set *set, uint64_t digest);

#endif
