/* Picking the few smallest of many values, without sorting them. */
#ifndef CIMBAL_NUMERIC_SELECT_H
#define CIMBAL_NUMERIC_SELECT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A key that orders by `value`, then by `index`. Casting it to uint32_t gives the index back. */
static inline uint64_t order_key(float value, uint32_t index) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits ^= (0U - (bits >> 31)) | 0x80000000U;
    return (uint64_t)bits << 32 | index;
}

/* Moves the `wanted` smallest of distinct keys to the front, in no particular order. */
void select_smallest(uint64_t *keys, size_t count, size_t wanted);

#endif
