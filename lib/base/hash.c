#include "base/hash.h"

#include <string.h>

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    return bytes ? XXH3_64bits_withSeed(bytes, size, seed) : XXH3_64bits_withSeed("", 0, seed);
}

uint64_t hash_text(uint64_t seed, const char *text) {
    return hash_bytes(seed, text, text ? strlen(text) : 0);
}
