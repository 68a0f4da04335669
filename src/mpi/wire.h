/* Messages between ranks. MPI itself ends the whole job on any fault of its own. */
#ifndef CIMBAL_MPI_WIRE_H
#define CIMBAL_MPI_WIRE_H

#include "io/messages.h"

/* One thread of one rank. Its number is the tag of the messages to and from it. */
typedef struct address {
    int rank, thread;
} address;

/* NULL sends an empty message: to an evaluator "no more", and from one "I failed". */
outcome send_trial(address to, const ci_trial *trial);

/* `from` may hold MPI's wildcards, and is set to the sender. An empty message gives NULL. */
outcome receive_trial(address *from, ci_trial **trial);

/* Every rank calls these together. */
outcome worst_of_all_ranks(outcome mine);
void share_bytes(char **bytes, size_t *size); /* rank 0's; the other ranks' copies are allocated */

#endif
