#include "base/digest_set.h"

/* Linear probing in a power of two of slots; 0 marks an empty slot. */
static uint64_t *slot_for(const digest_set *set, uint64_t digest) {
    size_t mask = set->capacity - 1, at = digest & mask;
    while (set->slots[at] && set->slots[at] != digest)
        at = (at + 1) & mask;
    return &set->slots[at];
}

static bool place(digest_set *set, uint64_t digest) {
    uint64_t *slot = slot_for(set, digest);
    bool fresh = *slot == 0;
    *slot = digest;
    set->count += fresh;
    return fresh;
}

bool digest_set_has(const digest_set *set, uint64_t digest) {
    return set->capacity && *slot_for(set, digest ? digest : 1);
}

ci_status digest_set_add(digest_set *set, arena *memory, uint64_t digest, bool *fresh) {
    if (2 * set->count >= set->capacity) {
        digest_set grown = {.capacity = set->capacity ? 2 * set->capacity : 64};
        grown.slots = arena_zeroed(memory, grown.capacity, sizeof *grown.slots);
        if (!grown.slots)
            return CI_ERROR_MEMORY;
        for (size_t i = 0; i < set->capacity; i++)
            if (set->slots[i])
                place(&grown, set->slots[i]);
        arena_release(memory, set->slots);
        *set = grown;
    }
    *fresh = place(set, digest ? digest : 1);
    return CI_OK;
}
