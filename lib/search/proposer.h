/* Running an optimizer: its history, its contract, and the promise that no point comes twice. */
#ifndef CIMBAL_SEARCH_PROPOSER_H
#define CIMBAL_SEARCH_PROPOSER_H

#include "base/digest_set.h"
#include "core/call.h"

typedef struct axis_list {
    const ci_axis **items;
    size_t count, capacity;
} axis_list;

ci_status axis_list_add(axis_list *list, arena *memory, ci_axis axis);

/* Gives a digest that is equal for points that mean the same. */
typedef ci_status (*identify_fn)(void *context, const double *point, uint64_t *digest);

/* Set the first group of members, and zero the rest. */
typedef struct proposer {
    arena *memory;
    const ci_registry *registry;
    const step *optimizer;
    const axis_list *axes;
    uint64_t seed;
    identify_fn identify;
    void *context;

    digest_set seen;
    double *points, *losses;
    size_t count, point_capacity, loss_capacity;
    size_t proposals;
    size_t walked; /* points of a finite space that have been checked in turn */
} proposer;

/* `found` is false once no new point is left. Otherwise `identify` was last called on the point. */
ci_status proposer_next(proposer *from, double *point, bool *found);

/* Adds a finished trial to the history. */
ci_status proposer_record(proposer *to, const double *point, double loss);

/* Clears inactive axes and rounds whole ones. Gives `blame` for a value that is out of range. */
ci_status point_tidy(const axis_list *axes, ci_status blame, double *point);

#endif
