/* Results that trials share, within a budget of bytes. The least recently used go first. */
#ifndef CIMBAL_CORE_CACHE_H
#define CIMBAL_CORE_CACHE_H

#include "base/arena.h"

typedef struct cache cache;

/* Made by arena_owner, so `memory` holds the item and its result. */
typedef struct cache_item {
    arena memory;
    uint64_t key;
    const void *result;
    uint64_t work; /* what it cost, which every user is charged so that a hit changes nothing */
    size_t users;
    struct cache_item *same_bucket, *older, *newer;
} cache_item;

/* With a budget of 0 the cache is NULL, which cache_free accepts. */
ci_status cache_new(size_t budget, cache **made);
void cache_free(cache *shared);

/* An item stays until each cache_find or cache_add that returned it is matched by cache_drop. */
cache_item *cache_find(cache *shared, uint64_t key);

/* Takes over `item`. If another thread was first with that key, frees it and returns theirs. */
cache_item *cache_add(cache *shared, cache_item *item);
void cache_drop(cache *shared, cache_item *item);

#endif
