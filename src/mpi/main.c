/* cimbal-mpi. Rank 0 reads the table, runs the optimizer and writes every file; each thread of the
 * other ranks evaluates one trial at a time. */
#include "commands/commands.h"
#include "io/process.h"
#include "io/text.h"
#include "mpi/scheduler.h"
#include "mpi/wire.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_WINDOW = 4, MAX_WINDOW = 1000000 };

typedef struct cluster {
    int rank, ranks;
    job work;
    size_t window, threads; /* `threads` is how many trials this rank takes at once */
    address *workers;       /* on rank 0 */
    size_t worker_count;
} cluster;

/* ---- Setting up, which all ranks do together ---- */

static outcome read_file(const char *path, char **bytes, size_t *size) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return FAIL_SYSTEM("cannot open", path);
    text_stream whole;
    FILE *copy = text_begin(&whole);
    char block[1 << 16];
    for (size_t got; (got = fread(block, 1, sizeof block, file)) > 0;)
        fwrite(block, 1, got, copy);
    outcome status = ferror(file) ? FAIL_SYSTEM("cannot read", path) : DONE;
    if (file != stdin)
        fclose(file);
    *bytes = text_end(&whole);
    *size = whole.size;
    return status;
}

/* Where the window allows a rank fewer trials than it has threads, the rest help with folds. */
static outcome divide_threads(cluster *self) {
    job *work = &self->work;
    self->window = DEFAULT_WINDOW;
    TRY(argument_count(&work->args, "window", 1, MAX_WINDOW, &self->window));
    if (self->rank == 0)
        return DONE;
    size_t evaluators = (size_t)self->ranks - 1, share = (self->window - 1) / evaluators + 1;
    self->threads = work->threads < share ? work->threads : share;
    return job_share_threads(work, self->threads);
}

static outcome prepare(cluster *self, int argc, char **argv) {
    TRY(job_begin(&self->work, "cimbal-mpi", SEARCH, argc, argv));
    if (!self->work.args.command)
        return DONE;
    if (self->rank == 0)
        TRY(job_check_outputs(&self->work));
    TRY(search_prepare(&self->work));
    return divide_threads(self);
}

static outcome start_search(cluster *self, const char *bytes, size_t size) {
    job *work = &self->work;
    TRY(checked_at(job_data_name(work),
                   ci_dataset_parse(bytes, size, work->reader_options, &work->data)));
    if (self->rank == 0)
        job_describe_data(work);
    return checked(ci_search_new(work->cash, work->data, &work->search));
}

/* Rank 0 goes first, so that a mistake is reported once and not by every rank. */
static outcome set_up(cluster *self, int argc, char **argv) {
    bool first = self->rank == 0;
    char *bytes = NULL;
    size_t size = 0;
    outcome status = first ? prepare(self, argc, argv) : DONE;
    bool searching = first && status == DONE && self->work.args.command;
    if (searching)
        status = read_file(self->work.args.operands[0], &bytes, &size);
    if (searching && status == DONE)
        status = start_search(self, bytes, size);
    if (worst_of_all_ranks(first && !self->work.search ? FAILED : DONE) == DONE) {
        share_bytes(&bytes, &size);
        if (!first)
            status = prepare(self, argc, argv);
        if (!first && status == DONE)
            status = start_search(self, bytes, size);
        status = worst_of_all_ranks(status);
    }
    free(bytes);
    return status;
}

/* Lists each rank's first thread, then each one's second, so that few trials still spread out. */
static outcome enlist(cluster *self) {
    struct report {
        uint64_t digest, threads;
    } mine = {ci_search_digest(self->work.search), self->threads};
    struct report *all = new_zeroed((size_t)self->ranks, sizeof *all);
    MPI_Gather(&mine, 2, MPI_UINT64_T, all, 2, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    outcome status = DONE;
    for (int rank = 1; self->rank == 0 && rank < self->ranks; rank++) {
        self->worker_count += all[rank].threads;
        if (all[rank].digest != mine.digest && status == DONE)
            status = FAIL(FAILED,
                          "rank %d would run another search than rank 0; give every rank the same "
                          "release, options and plugins",
                          rank);
    }
    self->workers = new_zeroed(self->worker_count, sizeof *self->workers);
    for (size_t listed = 0, thread = 0; listed < self->worker_count; thread++)
        for (int rank = 1; rank < self->ranks; rank++)
            if (thread < all[rank].threads)
                self->workers[listed++] = (address){rank, (int)thread};
    free(all);
    return worst_of_all_ranks(status);
}

/* ---- Rank 0 ---- */

static outcome send_to_worker(void *context, size_t worker, const ci_trial *trial) {
    return send_trial(((const cluster *)context)->workers[worker], trial);
}

static outcome receive_from_worker(void *context, size_t *worker, ci_trial **trial) {
    const cluster *self = context;
    address from = {MPI_ANY_SOURCE, MPI_ANY_TAG};
    outcome status = receive_trial(&from, trial);
    for (*worker = 0; memcmp(&self->workers[*worker], &from, sizeof from) != 0;)
        ++*worker;
    return status == DONE && !*trial ? FAIL(FAILED, "rank %d failed", from.rank) : status;
}

static outcome run_on_cluster(ci_search *search, void *context) {
    cluster *self = context;
    if (self->worker_count == 0)
        return checked(ci_search_run(search));
    if (self->window < 2 * self->worker_count)
        inform("note: with a window of %zu, some of the %zu evaluating threads will often wait; "
               "--window %zu would keep them busier",
               self->window, self->worker_count, 16 * self->worker_count);
    return schedule(search,
                    &(workforce){self->worker_count, self, send_to_worker, receive_from_worker});
}

static outcome coordinate(cluster *self) {
    outcome status = search_complete(&self->work, run_on_cluster, self);
    for (size_t i = 0; i < self->worker_count; i++)
        send_trial(self->workers[i], NULL);
    return status;
}

/* ---- The other ranks ---- */

static void serve(void *context, size_t thread) {
    const cluster *self = context;
    for (;;) {
        address coordinator = {0, (int)thread};
        ci_trial *trial;
        outcome status = receive_trial(&coordinator, &trial);
        if (status == DONE && !trial)
            return;
        if (status == DONE) {
            ci_status evaluated = ci_search_evaluate(self->work.search, trial);
            status = evaluated == CI_STOPPED ? DONE : checked(evaluated);
        }
        if (status != DONE || send_trial(coordinator, trial) != DONE)
            send_trial(coordinator, NULL);
        ci_trial_free(trial);
    }
}

static outcome take_part(cluster *self) {
    TRY(enlist(self));
    if (self->rank == 0)
        return coordinate(self);
    cancel_on_signal(self->work.cash);
    run_on_threads(self->threads, serve, self);
    return DONE;
}

int main(int argc, char **argv) {
    process_begin();
    int threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &threading);
    cluster self = {0};
    MPI_Comm_rank(MPI_COMM_WORLD, &self.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &self.ranks);

    outcome status = threading == MPI_THREAD_MULTIPLE
                         ? set_up(&self, argc, argv)
                         : FAIL(FAILED, "this MPI lacks MPI_THREAD_MULTIPLE");
    if (status == DONE && self.work.search)
        status = take_part(&self);
    free(self.workers);
    status = job_end(&self.work, status);
    MPI_Finalize();
    return (int)status;
}
