/* Hoare's FIND, with a partition that has no branch to mispredict. */
#include "numeric/select.h"

#include "base/rng.h"

/* Returns where the key at `chosen` ends up, with all smaller keys before it. */
static size_t partition(uint64_t *keys, size_t count, size_t chosen) {
    uint64_t pivot = keys[chosen];
    keys[chosen] = keys[count - 1];
    size_t below = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        uint64_t key = keys[i];
        keys[i] = keys[below];
        keys[below] = key;
        below += key < pivot;
    }
    keys[count - 1] = keys[below];
    keys[below] = pivot;
    return below;
}

void select_smallest(uint64_t *keys, size_t count, size_t wanted) {
    rng stream = {count};
    while (wanted > 0 && wanted < count) {
        /* Of two candidates, the one that is likelier to lie near the cut. */
        size_t a = rng_below(&stream, count), b = rng_below(&stream, count);
        size_t below = partition(keys, count, (keys[a] < keys[b]) == (2 * wanted < count) ? a : b);
        if (below >= wanted) {
            count = below;
        } else {
            keys += below + 1;
            count -= below + 1;
            wanted -= below + 1;
        }
    }
}
