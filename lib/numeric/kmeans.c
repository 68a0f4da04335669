/* Both forms lower the sum of squared distances from each row to its nearest centre. */
#include "numeric/kmeans.h"

#include "numeric/kmeans_seeds.h"
#include "numeric/nearest.h"

#include <string.h>

typedef struct means {
    double *sums;   /* k x columns */
    double *counts; /* per centre */
    float *gaps;    /* per row: the squared distance to its centre */
} means;

static ci_status means_new(ci_call *call, const clustering *job, means *made) {
    made->sums = ci_scratch(call, job->k, job->columns * sizeof *made->sums);
    made->counts = ci_scratch(call, job->k, sizeof *made->counts);
    made->gaps = ci_scratch(call, job->rows.count, sizeof *made->gaps);
    return made->sums && made->counts && made->gaps ? CI_OK : CI_ERROR_MEMORY;
}

static ci_status assign(ci_call *call, const clustering *job, row_list rows, const means *state) {
    nearest_job search = {metric_of_power(2), job->x, rows, false, 1, job->labels, state->gaps};
    return nearest_among(call, job->centres, job->columns, (row_list){NULL, job->k}, &search);
}

/* Adds assigned rows to the sums, and moves the centres to their means. Returns the squared move.
 */
static double absorb(const clustering *job, row_list rows, const means *state) {
    size_t columns = job->columns;
    for (size_t i = 0; i < rows.count; i++) {
        const float *row = job->x + listed_row(rows, i) * columns;
        double *sum = state->sums + job->labels[i] * columns;
        for (size_t j = 0; j < columns; j++)
            sum[j] += row[j];
        state->counts[job->labels[i]]++;
    }
    double moved = 0;
    for (size_t c = 0; c < job->k; c++) {
        for (size_t j = c * columns; state->counts[c] > 0 && j < (c + 1) * columns; j++) {
            float mean = (float)(state->sums[j] / state->counts[c]), step = mean - job->centres[j];
            moved += step * step;
            job->centres[j] = mean;
        }
    }
    return moved;
}

static double mean_variance(const clustering *job) {
    double total = 0, count = (double)job->rows.count;
    for (size_t j = 0; j < job->columns; j++) {
        double sum = 0, squares = 0;
        for (size_t i = 0; i < job->rows.count; i++) {
            double value = job->x[listed_row(job->rows, i) * job->columns + j];
            sum += value;
            squares += value * value;
        }
        total += fmax(0, squares - sum * sum / count) / count;
    }
    return total / (double)job->columns;
}

ci_status kmeans(ci_call *call, const clustering *job) {
    enum { MAX_STEPS = 300 };
    rng stream = {ci_random(call)};
    means state;
    CI_TRY(means_new(call, job, &state));
    CI_TRY(kmeans_seed(call, job, job->rows, &stream));
    CI_TRY(assign(call, job, job->rows, &state));
    double tolerance = 1e-4 * mean_variance(job), moved = INFINITY;
    for (size_t step = 0; step < MAX_STEPS && moved > tolerance; step++) {
        memset(state.sums, 0, job->k * job->columns * sizeof *state.sums);
        memset(state.counts, 0, job->k * sizeof *state.counts);
        moved = absorb(job, job->rows, &state);
        if (moved > 0)
            CI_TRY(assign(call, job, job->rows, &state));
    }
    return CI_OK;
}

static row_list draw_batch(const clustering *job, rng *stream, uint32_t *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        rows[i] = listed_row(job->rows, rng_below(stream, job->rows.count));
    return (row_list){rows, count};
}

/* Moves centres that have drawn almost no rows onto rows of the batch, half a batch at most. */
static void restart_starved(const clustering *job, row_list batch, const means *state) {
    double most = 0, least_fed = INFINITY;
    for (size_t c = 0; c < job->k; c++)
        most = state->counts[c] > most ? state->counts[c] : most;
    double starved = 0.01 * most;
    for (size_t c = 0; c < job->k; c++)
        if (state->counts[c] >= starved && state->counts[c] < least_fed)
            least_fed = state->counts[c];
    for (size_t c = 0, used = 0; c < job->k && used < batch.count / 2; c++) {
        if (state->counts[c] >= starved)
            continue;
        const float *row = job->x + batch.rows[used++] * job->columns;
        state->counts[c] = least_fed;
        for (size_t j = 0; j < job->columns; j++) {
            job->centres[c * job->columns + j] = row[j];
            state->sums[c * job->columns + j] = least_fed * row[j];
        }
    }
}

/* Seeds from a sample where there are many rows. */
static ci_status seed_from_sample(ci_call *call, const clustering *job, size_t batch, rng *stream) {
    size_t count = job->rows.count, wanted = 3 * (job->k > 3 * batch ? job->k : batch);
    if (wanted >= count)
        return kmeans_seed(call, job, job->rows, stream);
    uint32_t *sample = ci_scratch_unset(call, count, sizeof *sample);
    if (!sample)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++)
        sample[i] = listed_row(job->rows, i);
    rng_sample(stream, sample, count, wanted);
    return kmeans_seed(call, job, (row_list){sample, wanted}, stream);
}

/* A centre is the mean of every row that was ever assigned to it. It stops once a moving average of
 * the batches' squared distances has not fallen for PATIENCE steps. */
ci_status minibatch_kmeans(ci_call *call, const clustering *job) {
    enum { BATCH = 1024, MAX_PASSES = 100, PATIENCE = 10 };
    uint32_t drawn[BATCH];
    size_t count = job->rows.count, size = larger(1, smaller(BATCH, count));
    rng stream = {ci_random(call)};
    means state;
    CI_TRY(means_new(call, job, &state));
    CI_TRY(seed_from_sample(call, job, size, &stream));
    double rate = fmin(1, 2 * (double)size / (double)(count + 1)), average = 0, lowest = INFINITY;
    for (size_t step = 0, idle = 0; step < MAX_PASSES * count / size && idle < PATIENCE; step++) {
        row_list batch = draw_batch(job, &stream, drawn, size);
        CI_TRY(assign(call, job, batch, &state));
        absorb(job, batch, &state);
        if (step % (10 * job->k / size + 1) == 0)
            restart_starved(job, batch, &state);
        double loss = 0;
        for (size_t i = 0; i < size; i++)
            loss += state.gaps[i];
        average += (step <= 1 ? 1 : rate) * (loss - average);
        idle = average < lowest ? 0 : idle + 1;
        lowest = step > 0 ? fmin(lowest, average) : lowest;
    }
    return assign(call, job, job->rows, &state);
}
