#include "core/cache.h"

#include <pthread.h>

enum { BUCKETS = 4096, ITEM_OVERHEAD = 512 };

struct cache {
    arena memory;
    pthread_mutex_t lock;
    size_t budget, bytes;
    cache_item *oldest, *newest; /* the items that no one is using */
    cache_item *buckets[BUCKETS];
};

static size_t size_of(const cache_item *item) { return item->memory.bytes + ITEM_OVERHEAD; }

static cache_item **link_to(cache *shared, uint64_t key) {
    cache_item **link = &shared->buckets[key % BUCKETS];
    while (*link && (*link)->key != key)
        link = &(*link)->same_bucket;
    return link;
}

static void leave_idle_list(cache *shared, cache_item *item) {
    *(item == shared->oldest ? &shared->oldest : &item->older->newer) = item->newer;
    *(item == shared->newest ? &shared->newest : &item->newer->older) = item->older;
}

static cache_item *use(cache *shared, cache_item *item) {
    if (item && item->users++ == 0)
        leave_idle_list(shared, item);
    return item;
}

static void evict_down_to(cache *shared, size_t bytes) {
    while (shared->bytes > bytes && shared->oldest) {
        cache_item *item = shared->oldest;
        leave_idle_list(shared, item);
        *link_to(shared, item->key) = item->same_bucket;
        shared->bytes -= size_of(item);
        arena_free(&item->memory);
    }
}

ci_status cache_new(size_t budget, cache **made) {
    *made = NULL;
    if (budget == 0)
        return CI_OK;
    if (!(*made = arena_owner(sizeof **made)))
        return CI_ERROR_MEMORY;
    pthread_mutex_init(&(*made)->lock, NULL);
    (*made)->budget = budget;
    return CI_OK;
}

void cache_free(cache *shared) {
    if (!shared)
        return;
    evict_down_to(shared, 0);
    pthread_mutex_destroy(&shared->lock);
    arena_free(&shared->memory);
}

cache_item *cache_find(cache *shared, uint64_t key) {
    pthread_mutex_lock(&shared->lock);
    cache_item *item = use(shared, *link_to(shared, key));
    pthread_mutex_unlock(&shared->lock);
    return item;
}

cache_item *cache_add(cache *shared, cache_item *item) {
    pthread_mutex_lock(&shared->lock);
    cache_item **link = link_to(shared, item->key);
    cache_item *earlier = use(shared, *link);
    if (!earlier) {
        *link = item;
        item->users = 1;
        shared->bytes += size_of(item);
        evict_down_to(shared, shared->budget);
    }
    pthread_mutex_unlock(&shared->lock);
    if (!earlier)
        return item;
    arena_free(&item->memory);
    return earlier;
}

void cache_drop(cache *shared, cache_item *item) {
    pthread_mutex_lock(&shared->lock);
    if (--item->users == 0) {
        item->older = shared->newest;
        item->newer = NULL;
        *(shared->newest ? &shared->newest->newer : &shared->oldest) = item;
        shared->newest = item;
        evict_down_to(shared, shared->budget);
    }
    pthread_mutex_unlock(&shared->lock);
}
