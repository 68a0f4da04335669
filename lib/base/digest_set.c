#include "base/digest_set.h"

/* Linear probing; 0 marks an empty slot. */
static bool place(digest_set *set, uint64_t digest) {
    size_t at = digest % set->capacity;
    for (; set->slots[at]; at = (at + 1) % set->capacity)
        if (set->slots[at] == digest)
            return false;
    set->slots[at] = digest;
    set->count++;
    return true;
}

ci_status digest_set_add(digest_set *set, arena *memory, uint64_t digest, bool *fresh) {
    if (2 * set->count >= set->capacity) {
        digest_set grown = {.capacity = 2 * set->capacity + 64};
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
