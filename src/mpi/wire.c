#include "mpi/wire.h"

#include "io/process.h"
#include "io/text.h"

#include <limits.h>
#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <time.h>

/* MPI's blocking calls spin, which would take a core from the evaluators. Napping for a small
 * share of the wait so far adds no more than that share to it. */
static void nap(double waiting_since) {
    double seconds = fmin((seconds_now() - waiting_since) / 200, 0.005);
    nanosleep(&(struct timespec){.tv_nsec = 1000 + (long)(1e9 * seconds)}, NULL);
}

static void nap_until_done(MPI_Request request) {
    double since = seconds_now();
    for (int done; MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE), !done;)
        nap(since);
}

outcome send_trial(address to, const ci_trial *trial) {
    void *bytes = NULL;
    size_t size = 0;
    if (trial)
        TRY_CALL(ci_trial_to_bytes(trial, &bytes, &size));
    outcome status = DONE;
    if (size > INT_MAX) {
        status = FAIL(FAILED, "a trial of %zu bytes is too large for one MPI message", size);
    } else {
        MPI_Request request;
        MPI_Isend(bytes, (int)size, MPI_BYTE, to.rank, to.thread, MPI_COMM_WORLD, &request);
        nap_until_done(request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    ci_free(bytes);
    return status;
}

outcome receive_trial(address *from, ci_trial **trial) {
    MPI_Message message;
    MPI_Status envelope;
    double since = seconds_now();
    for (int found;
         MPI_Improbe(from->rank, from->thread, MPI_COMM_WORLD, &found, &message, &envelope),
         !found;)
        nap(since);
    *from = (address){envelope.MPI_SOURCE, envelope.MPI_TAG};

    int size;
    MPI_Get_count(&envelope, MPI_BYTE, &size);
    void *bytes = new_zeroed((size_t)size, 1);
    MPI_Mrecv(bytes, size, MPI_BYTE, &message, MPI_STATUS_IGNORE);
    *trial = NULL;
    outcome status = size ? checked(ci_trial_from_bytes(bytes, (size_t)size, trial)) : DONE;
    free(bytes);
    return status;
}

outcome worst_of_all_ranks(outcome mine) {
    int worst = (int)mine;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &worst, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, &request);
    nap_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return (outcome)worst;
}

void share_bytes(char **bytes, size_t *size) {
    enum { PIECE = 1 << 30 }; /* MPI counts in ints */
    uint64_t total = *size;
    MPI_Bcast(&total, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    *size = (size_t)total;
    if (!*bytes)
        *bytes = new_zeroed(*size, 1);
    for (size_t sent = 0; sent < *size; sent += PIECE)
        MPI_Bcast(*bytes + sent, (int)(*size - sent < PIECE ? *size - sent : PIECE), MPI_BYTE, 0,
                  MPI_COMM_WORLD);
}
