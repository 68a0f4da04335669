#include "base/order.h"

#include "base/sizes.h"

/* Chooses without a branch, which real scores would mispredict half of the time. */
static void merge(const double *keys, const uint32_t *from, size_t start, size_t middle, size_t end,
                  uint32_t *to) {
    size_t left = start, right = middle, at = start;
    while (left < middle && right < end) {
        uint32_t a = from[left], b = from[right];
        bool right_first = keys[b] < keys[a];
        to[at++] = right_first ? b : a;
        right += right_first;
        left += !right_first;
    }
    while (left < middle)
        to[at++] = from[left++];
    while (right < end)
        to[at++] = from[right++];
}

uint32_t *order_of(arena *memory, const double *keys, size_t count) {
    uint32_t *order = arena_unset(memory, count, sizeof *order);
    uint32_t *spare = arena_unset(memory, count, sizeof *spare);
    if (!order || !spare)
        return NULL;
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t start = 0; start < count; start += 2 * run)
            merge(keys, order, start, smaller(start + run, count), smaller(start + 2 * run, count),
                  spare);
        uint32_t *merged = spare;
        spare = order;
        order = merged;
    }
    arena_release(memory, spare);
    return order;
}

/* Hoare's FIND (CACM, 1961). */
double select_rank(double *values, size_t count, size_t rank) {
    ptrdiff_t low = 0, high = (ptrdiff_t)count - 1, wanted = (ptrdiff_t)rank;
    while (low < high) {
        double pivot = values[wanted];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (pivot < values[j])
                j--;
            if (i <= j) {
                double moved = values[i];
                values[i++] = values[j];
                values[j--] = moved;
            }
        }
        low = j < wanted ? i : low;
        high = wanted < i ? j : high;
    }
    return values[rank];
}
