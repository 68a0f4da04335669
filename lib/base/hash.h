/* A 64-bit digest of bytes, for cache keys and look-up tables. */
#ifndef CIMBAL_BASE_HASH_H
#define CIMBAL_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Pass one digest as the next one's seed to chain them. NULL counts as no bytes. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t hash_text(uint64_t seed, const char *text);

#endif
