/* Memory that is freed all at once, so that an early return leaks nothing. */
#ifndef CIMBAL_BASE_ARENA_H
#define CIMBAL_BASE_ARENA_H

#include "base/status.h"

#include <stdatomic.h>

/* A limit on the bytes that several arenas hold together. */
typedef struct allowance {
    atomic_size_t used;
    size_t limit;
} allowance;

/* Starts zeroed, belongs to one thread at a time, and may be moved by assignment. */
typedef struct arena {
    struct block *newest;
    size_t bytes;
    allowance *allowance; /* optional */
} arena;

/* These return NULL, with the error message set, when memory runs out. A count of 0 succeeds.
 * Arrays of a few hundred bytes or more start on a cache line. */
void *arena_zeroed(arena *memory, size_t count, size_t size);
void *arena_unset(arena *memory, size_t count, size_t size);
void *arena_copy(arena *memory, const void *source, size_t count, size_t size);
char *arena_text(arena *memory, const char *text);
char *arena_slice(arena *memory, const char *text, size_t length);

/* Like realloc: `old` may be NULL, new bytes are unset, and on failure `old` is untouched. */
void *arena_resize(arena *memory, void *old, size_t count, size_t size);

/* Makes room for `needed` elements in the array whose pointer is at `pointer`, by doubling. */
ci_status arena_reserve(arena *memory, void *pointer, size_t *capacity, size_t needed, size_t size);

/* Frees one allocation, or nothing for NULL. */
void arena_release(arena *memory, const void *allocation);

/* Moves all of `from` into `to`. */
void arena_merge(arena *to, arena *from);

/* Frees everything. The arena itself may live in its own memory. */
void arena_free(arena *memory);

/* Allocates a zeroed struct whose first member is the arena that owns it. */
void *arena_owner(size_t size);

#endif
