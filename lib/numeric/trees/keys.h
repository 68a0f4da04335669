/* Floats as whole numbers of the same order, which compare and sort faster. */
#ifndef CIMBAL_NUMERIC_TREES_KEYS_H
#define CIMBAL_NUMERIC_TREES_KEYS_H

#include <stdint.h>
#include <string.h>

/* A word that, read as a signed number, rises with the value. Both zeros have one key. */
static inline uint32_t key_of(float value) {
    uint32_t bits;
    value += 0.0F;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ -(bits >> 31) >> 1;
}

static inline float value_of(uint32_t key) {
    uint32_t bits = key ^ -(key >> 31) >> 1;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
