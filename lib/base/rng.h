/* Random streams: SplitMix64 (Steele, Lea and Flood, OOPSLA 2014). Any state is a good seed. */
#ifndef CIMBAL_BASE_RNG_H
#define CIMBAL_BASE_RNG_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *stream) {
    uint64_t bits = stream->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* The seed of the `index`th stream under `seed`. */
static inline uint64_t seed_for(uint64_t seed, uint64_t index) {
    rng parent = {seed};
    rng child = {rng_next(&parent) ^ index};
    return rng_next(&child);
}

/* In [0, 1). */
static inline double rng_unit(rng *stream) { return (double)(rng_next(stream) >> 11) * 0x1p-53; }

/* In [0, bound), for a bound of at most 2^32. */
static inline uint32_t rng_below(rng *stream, size_t bound) {
    return (uint32_t)(((rng_next(stream) >> 32) * bound) >> 32);
}

/* Box and Muller's transform. */
static inline double rng_normal(rng *stream) {
    double radius = sqrt(-2 * log(1 - rng_unit(stream)));
    return radius * cos(6.283185307179586 * rng_unit(stream));
}

/* Moves a uniform sample of `wanted` items to the front, in random order. */
static inline void rng_sample(rng *stream, uint32_t *items, size_t count, size_t wanted) {
    for (size_t i = 0; i < wanted && i < count; i++) {
        size_t j = i + rng_below(stream, count - i);
        uint32_t drawn = items[j];
        items[j] = items[i];
        items[i] = drawn;
    }
}

#endif
