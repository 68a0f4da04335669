/* The vector code behind nearest.h. */
#ifndef CIMBAL_NUMERIC_NEAREST_KERNELS_H
#define CIMBAL_NUMERIC_NEAREST_KERNELS_H

#include "base/cpu.h"
#include "numeric/nearest.h"

#include <string.h>

/* A rank is 31 bits that rise with distance, such as the bits of a float. An entry holds a rank and
 * a row in the bits of a normal double, so that vector minima and maxima can sort entries. */
enum { INFINITE_RANK = 0x7f800000, NORMAL_BIT = 0x00100000 };

static inline int32_t rank_of(float value) {
    int32_t rank;
    memcpy(&rank, &value, sizeof rank);
    return rank;
}

static inline float rank_value(int32_t rank) {
    float value;
    memcpy(&value, &rank, sizeof value);
    return value;
}

static inline double entry_of(int32_t rank, uint32_t row) {
    uint64_t bits = (uint64_t)((uint32_t)rank + NORMAL_BIT) << 32 | row;
    double entry;
    memcpy(&entry, &bits, sizeof entry);
    return entry;
}

static inline uint64_t entry_bits(double entry) {
    uint64_t bits;
    memcpy(&bits, &entry, sizeof bits);
    return bits;
}

static inline int32_t entry_rank(double entry) {
    return (int32_t)((entry_bits(entry) >> 32) - NORMAL_BIT);
}

static inline uint32_t entry_row(double entry) { return (uint32_t)entry_bits(entry); }

/* A list of the best entries so far is sorted, and has room for a multiple of LIST_UNIT. */
enum { LIST_UNIT = 8 };

static inline size_t list_room(size_t k) { return round_up(k, LIST_UNIT); }

static inline void list_clear(double *list, size_t room) {
    for (size_t i = 0; i < room; i++)
        list[i] = entry_of(INFINITE_RANK + 1, 0);
}

#define NO_SELF UINT32_MAX

/* One query's way through an index. */
typedef struct walk {
    const point_index *index;
    distance_metric metric;
    const float *query;
    uint32_t self; /* the row to leave out */
    size_t k;
    double *best;
    size_t blocks; /* how many were measured */
} walk;

/* Some queries' way over every point of an index, or of its grid. */
enum { SCAN_CHUNK = 512 };
typedef struct scan {
    const point_index *index;
    distance_metric metric;
    bool on_grid;
    size_t count;
    const void *queries;    /* packed: each one's columns, or its words on the grid */
    const uint32_t *selves; /* per query: the row to leave out */
    size_t k;
    double *lists; /* each with room for k */
} scan;

/* Adds to every list from SCAN_CHUNK slots, starting at `begin`. */
typedef void (*scan_kernel)(const scan *search, size_t begin);
SIMD_DECLARE(scan_kernel, scan_simd);

typedef struct nearest_kernels {
    /* Adds the nearest points of an index with a tree to the list. */
    void (*walk)(walk *search);

    /* Whether `enough` of the points from slot `begin` on have a Euclidean entry below `limit`. */
    bool (*enough_within)(const index_level *points, size_t begin, size_t columns,
                          const float *query, double limit, size_t enough);

    /* Writes the squared distances from a query to every slot of `count` blocks. */
    void (*distances)(const float *blocks, size_t count, size_t columns, const float *query,
                      float *out);
} nearest_kernels;

SIMD_DECLARE(nearest_kernels, nearest_simd);

#endif
