/* Threads that share loops. A loop's body may start further loops. */
#ifndef CIMBAL_BASE_POOL_H
#define CIMBAL_BASE_POOL_H

#include "base/status.h"

typedef struct pool pool;
typedef ci_status (*pool_fn)(void *context, size_t index);

/* The CPUs that this process may run on. */
size_t cpus_available(void);

/* `threads` counts the caller. For one thread the pool is NULL, which the functions below accept.
 */
ci_status pool_new(size_t threads, pool **workers);
void pool_free(pool *workers);

/* Runs `body` for each index, and returns the status and message of the lowest that failed. */
ci_status pool_for(pool *workers, size_t count, pool_fn body, void *context);

/* A body of the outermost loop that must wait for another takes a ticket, checks its condition, and
 * then helps with inner loops until there has been a signal since the ticket. */
unsigned pool_ticket(pool *workers);
void pool_help_until_signal(pool *workers, unsigned ticket);
void pool_signal(pool *workers);

#endif
