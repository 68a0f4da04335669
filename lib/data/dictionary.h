/* Numbers distinct texts in the order that they are first seen. */
#ifndef CIMBAL_DATA_DICTIONARY_H
#define CIMBAL_DATA_DICTIONARY_H

#include "base/arena.h"

#define NOT_FOUND SIZE_MAX

/* Starts zeroed. */
typedef struct dictionary {
    size_t count;
    char *text;   /* the entries, each ended by a zero byte */
    size_t *ends; /* where each entry's successor starts */
    size_t text_capacity, end_capacity;
    struct slot *slots; /* open addressing, at most half full */
    size_t slot_count;
} dictionary;

size_t dictionary_find(const dictionary *words, const char *text, size_t length);

/* Finds the text, or adds a copy of it. `index` may be NULL. */
ci_status dictionary_add(dictionary *words, arena *memory, const char *text, size_t length,
                         size_t *index);

/* Valid until the next addition. */
static inline const char *dictionary_text(const dictionary *words, size_t index) {
    return words->text + (index ? words->ends[index - 1] : 0);
}

void dictionary_free(dictionary *words, arena *memory);

#endif
