#include "data/dictionary.h"

#include "base/hash.h"

#include <string.h>

typedef struct slot {
    uint32_t hash;
    uint32_t entry; /* counted from 1; 0 is an empty slot */
} slot;

static bool holds(const dictionary *words, size_t index, const char *text, size_t length) {
    const char *entry = dictionary_text(words, index);
    return entry + length + 1 == words->text + words->ends[index] &&
           memcmp(entry, text, length) == 0;
}

/* The slot that holds the text, or the empty one where it belongs. */
static slot *probe(const dictionary *words, uint32_t hash, const char *text, size_t length) {
    for (size_t i = hash;; i++) {
        slot *place = &words->slots[i & (words->slot_count - 1)];
        if (!place->entry || (place->hash == hash && holds(words, place->entry - 1, text, length)))
            return place;
    }
}

static ci_status grow(dictionary *words, arena *memory) {
    size_t count = words->slot_count ? 2 * words->slot_count : 16;
    slot *slots = arena_zeroed(memory, count, sizeof *slots);
    if (!slots)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < words->slot_count; i++) {
        if (!words->slots[i].entry)
            continue;
        size_t place = words->slots[i].hash & (count - 1);
        while (slots[place].entry)
            place = (place + 1) & (count - 1);
        slots[place] = words->slots[i];
    }
    arena_release(memory, words->slots);
    words->slots = slots;
    words->slot_count = count;
    return CI_OK;
}

size_t dictionary_find(const dictionary *words, const char *text, size_t length) {
    if (words->count == 0)
        return NOT_FOUND;
    const slot *place = probe(words, (uint32_t)hash_bytes(0, text, length), text, length);
    return place->entry ? place->entry - 1 : NOT_FOUND;
}

static ci_status append(dictionary *words, arena *memory, const char *text, size_t length) {
    size_t start = words->count ? words->ends[words->count - 1] : 0;
    CI_TRY(arena_reserve(memory, &words->text, &words->text_capacity, start + length + 1, 1));
    CI_TRY(arena_reserve(memory, &words->ends, &words->end_capacity, words->count + 1,
                         sizeof *words->ends));
    memcpy(words->text + start, text, length);
    words->text[start + length] = '\0';
    words->ends[words->count++] = start + length + 1;
    return CI_OK;
}

ci_status dictionary_add(dictionary *words, arena *memory, const char *text, size_t length,
                         size_t *index) {
    if (2 * words->count >= words->slot_count)
        CI_TRY(grow(words, memory));
    uint32_t hash = (uint32_t)hash_bytes(0, text, length);
    slot *place = probe(words, hash, text, length);
    if (!place->entry) {
        CI_TRY(append(words, memory, text, length));
        *place = (slot){.hash = hash, .entry = (uint32_t)words->count};
    }
    if (index)
        *index = place->entry - 1;
    return CI_OK;
}

void dictionary_free(dictionary *words, arena *memory) {
    arena_release(memory, words->text);
    arena_release(memory, words->ends);
    arena_release(memory, words->slots);
    *words = (dictionary){0};
}
