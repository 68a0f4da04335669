#include "base/arena.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Each allocation is its own malloc, so that sanitizers see its end. This header precedes it. */
typedef struct block {
    struct block *older, *newer;
    size_t size;
    size_t offset; /* from what malloc returned to the caller's bytes */
} block;

enum { CACHE_LINE = 64, ALIGNED_FROM = 256 };

#ifndef __has_feature
#define __has_feature(name) 0 /* NOLINT(bugprone-reserved-identifier): clang's, which gcc lacks */
#endif

static size_t padding_for(size_t bytes) {
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
    (void)bytes;
    return 0;
#else
    return bytes >= ALIGNED_FROM ? CACHE_LINE : 0;
#endif
}

static size_t offset_in(const char *base, size_t bytes) {
    uintptr_t start = (uintptr_t)base + sizeof(block);
    return sizeof(block) + (padding_for(bytes) ? -start % CACHE_LINE : 0);
}

static block *block_of(const void *allocation) { return (block *)allocation - 1; }
static char *base_of(block *header) { return (char *)(header + 1) - header->offset; }

static void refund(arena *memory, size_t bytes) {
    memory->bytes -= bytes;
    if (memory->allowance)
        atomic_fetch_sub(&memory->allowance->used, bytes);
}

static bool charge(arena *memory, size_t count, size_t size, size_t *bytes) {
    if (__builtin_mul_overflow(count, size, bytes) || *bytes > SIZE_MAX / 4)
        return FAIL(false, "out of memory: %zu items of %zu bytes are too many", count, size);
    memory->bytes += *bytes;
    allowance *shared = memory->allowance;
    if (shared && atomic_fetch_add(&shared->used, *bytes) + *bytes > shared->limit) {
        refund(memory, *bytes);
        return FAIL(false, "out of memory: the work needs more than the `memory` option allows");
    }
    return true;
}

static void *refused(arena *memory, size_t bytes) {
    refund(memory, bytes);
    return FAIL(NULL, "out of memory: the system refused %zu bytes", bytes);
}

static void *link_block(arena *memory, char *base, size_t bytes) {
    size_t offset = offset_in(base, bytes);
    block *header = block_of(base + offset);
    *header = (block){.older = memory->newest, .size = bytes, .offset = offset};
    if (memory->newest)
        memory->newest->newer = header;
    memory->newest = header;
    return base + offset;
}

static void unlink_block(arena *memory, const block *header) {
    if (header->older)
        header->older->newer = header->newer;
    *(header->newer ? &header->newer->older : &memory->newest) = header->older;
}

/* First touching a large array in small pages can take longer than filling it. */
static void ask_for_huge_pages(char *start, size_t bytes) {
#ifdef MADV_HUGEPAGE
    enum { HUGE_PAGE = 2 << 20 };
    size_t skipped = -(uintptr_t)start % HUGE_PAGE;
    if (bytes >= skipped + HUGE_PAGE && bytes >= 2 * (size_t)HUGE_PAGE)
        (void)madvise(start + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}

static void *allocate(arena *memory, size_t count, size_t size, bool zeroed) {
    size_t bytes;
    if (!charge(memory, count, size, &bytes))
        return NULL;
    /* calloc spares a large array from being touched, but is slower than malloc for a small one. */
    bool large = bytes >= (size_t)1 << 16;
    size_t total = sizeof(block) + padding_for(bytes) + bytes;
    char *base = zeroed && large ? calloc(1, total) : malloc(total);
    if (!base)
        return refused(memory, bytes);
    ask_for_huge_pages(base, total);
    void *allocation = link_block(memory, base, bytes);
    return zeroed && !large ? memset(allocation, 0, bytes) : allocation;
}

void *arena_zeroed(arena *memory, size_t count, size_t size) {
    return allocate(memory, count, size, true);
}

void *arena_unset(arena *memory, size_t count, size_t size) {
    return allocate(memory, count, size, false);
}

void *arena_copy(arena *memory, const void *source, size_t count, size_t size) {
    void *copy = arena_unset(memory, count, size);
    return copy && count ? memcpy(copy, source, count * size) : copy;
}

char *arena_slice(arena *memory, const char *text, size_t length) {
    char *copy = arena_unset(memory, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *arena_text(arena *memory, const char *text) {
    return arena_slice(memory, text, strlen(text));
}

void *arena_resize(arena *memory, void *old, size_t count, size_t size) {
    if (!old)
        return arena_unset(memory, count, size);
    size_t bytes;
    if (!charge(memory, count, size, &bytes))
        return NULL;
    block before = *block_of(old);
    /* Room for the old offset too, since the bytes stay there until they are realigned. */
    size_t padding = padding_for(bytes) | padding_for(before.size);
    char *base = realloc(base_of(block_of(old)), sizeof(block) + padding + bytes);
    if (!base)
        return refused(memory, bytes);
    unlink_block(memory, &before);
    refund(memory, before.size);
    size_t offset = offset_in(base, bytes);
    if (offset != before.offset)
        memmove(base + offset, base + before.offset, bytes < before.size ? bytes : before.size);
    return link_block(memory, base, bytes);
}

ci_status arena_reserve(arena *memory, void *pointer, size_t *capacity, size_t needed,
                        size_t size) {
    if (needed <= *capacity)
        return CI_OK;
    size_t doubled = *capacity < 4 ? 8 : 2 * *capacity;
    size_t grown = needed > doubled ? needed : doubled;
    void *array;
    memcpy(&array, pointer, sizeof array);
    array = arena_resize(memory, array, grown, size);
    if (!array)
        return CI_ERROR_MEMORY;
    memcpy(pointer, &array, sizeof array);
    *capacity = grown;
    return CI_OK;
}

void arena_release(arena *memory, const void *allocation) {
    if (!allocation)
        return;
    block *header = block_of(allocation);
    unlink_block(memory, header);
    refund(memory, header->size);
    free(base_of(header));
}

void arena_merge(arena *to, arena *from) {
    if (!from->newest)
        return;
    block *oldest = from->newest;
    while (oldest->older)
        oldest = oldest->older;
    oldest->older = to->newest;
    if (to->newest)
        to->newest->newer = oldest;
    to->newest = from->newest;
    to->bytes += from->bytes;
    if (to->allowance)
        atomic_fetch_add(&to->allowance->used, from->bytes);
    from->newest = NULL;
    refund(from, from->bytes);
}

void arena_free(arena *memory) {
    block *header = memory->newest;
    memory->newest = NULL;
    refund(memory, memory->bytes);
    while (header) {
        block *older = header->older;
        free(base_of(header));
        header = older;
    }
}

void *arena_owner(size_t size) {
    arena memory = {0};
    arena *owner = arena_zeroed(&memory, 1, size);
    if (owner)
        *owner = memory;
    return owner;
}
