#include "numeric/trees/histogram.h"

#include "base/sizes.h"

#include <string.h>

enum {
    SLAB_COLUMNS = 64,          /* one cache line of a row's bins */
    VALUES_PER_CHUNK = 1 << 17, /* enough to repay a thread and a histogram of its own */
    DIVIDED_PER_CHUNK = 1 << 15
};

/* A span cut into `chunks` equal parts. */
static row_span chunk_of(row_span span, size_t chunk, size_t chunks) {
    size_t first = span.count * chunk / chunks;
    return (row_span){span.rows + first, span.count * (chunk + 1) / chunks - first};
}

static size_t fill_chunks_for(const binned_table *table, size_t rows) {
    size_t slabs = divide_up(table->columns, SLAB_COLUMNS);
    size_t chunks = rows * smaller(table->columns, SLAB_COLUMNS) / VALUES_PER_CHUNK;
    chunks = smaller(chunks, MAX_CHUNKS / slabs);
    return larger(chunks & ~(size_t)1, 1);
}

ci_status row_passes_init(ci_call *call, const binned_table *table, row_passes *passes) {
    size_t size = round_up(table->first_bin[table->columns], SLACK) + SLACK;
    size_t chunks = fill_chunks_for(table, table->rows);
    size_t room = table->rows + (size_t)MAX_CHUNKS * SLACK;
    *passes = (row_passes){call,
                           table,
                           SIMD_PICK(newton_steps),
                           size,
                           .partials = ci_scratch(call, chunks - 1, size * sizeof(bin_sums)),
                           .left = ci_scratch_unset(call, room, sizeof(uint32_t)),
                           .right = ci_scratch_unset(call, room, sizeof(uint32_t))};
    return passes->partials && passes->left && passes->right ? CI_OK : CI_ERROR_MEMORY;
}

typedef struct filling {
    const row_passes *passes;
    const derivatives *of_row;
    row_span span;
    size_t chunks;
    bin_sums *histogram;
} filling;

/* One chunk of the rows, in one slab of the columns. */
static ci_status fill_part(ci_call *call, void *context, size_t task) {
    const filling *job = context;
    const row_passes *passes = job->passes;
    const binned_table *table = passes->table;
    size_t chunk = task % job->chunks, first = task / job->chunks * SLAB_COLUMNS;
    size_t end = smaller(first + SLAB_COLUMNS, table->columns);
    bin_sums *sums =
        chunk ? passes->partials + (chunk - 1) * passes->histogram_size : job->histogram;
    size_t bins = table->first_bin[end] - table->first_bin[first];
    memset(sums + table->first_bin[first], 0, bins * sizeof *sums);
    row_span part = chunk_of(job->span, chunk, job->chunks);
    passes->kernels->fill(table, job->of_row, part.rows, part.count, 1, first, end, sums);
    return ci_work(call, part.count * (end - first + 4) / 2 + bins);
}

ci_status build_histogram(const row_passes *passes, const derivatives *of_row, row_span span,
                          bin_sums *histogram) {
    const binned_table *table = passes->table;
    filling job = {passes, of_row, span, fill_chunks_for(table, span.count), histogram};
    size_t tasks = job.chunks * divide_up(table->columns, SLAB_COLUMNS);
    CI_TRY(tasks > 1 ? ci_parallel(passes->call, tasks, fill_part, &job)
                     : fill_part(passes->call, &job, 0));
    for (size_t chunk = 1; chunk < job.chunks; chunk++)
        passes->kernels->combine(histogram, passes->partials + (chunk - 1) * passes->histogram_size,
                                 passes->histogram_size, 1);
    return CI_OK;
}

ci_status remove_from_histogram(const row_passes *passes, const derivatives *of_row, row_span span,
                                bin_sums *histogram) {
    size_t columns = passes->table->columns;
    passes->kernels->fill(passes->table, of_row, span.rows, span.count, -1, 0, columns, histogram);
    return ci_work(passes->call, span.count * (columns + 4) / 2);
}

typedef struct dividing {
    const row_passes *passes;
    const bin_cut *at;
    row_span span;
    size_t chunks;
    row_span left[MAX_CHUNKS], right[MAX_CHUNKS];
} dividing;

static ci_status divide_chunk(ci_call *call, void *context, size_t chunk) {
    (void)call;
    dividing *job = context;
    const row_passes *passes = job->passes;
    row_span part = chunk_of(job->span, chunk, job->chunks);
    size_t offset = (size_t)(part.rows - job->span.rows) + chunk * SLACK;
    uint32_t *left = passes->left + offset, *right = passes->right + offset;
    const uint8_t *column = passes->table->by_column + job->at->column * passes->table->rows;
    size_t lefts =
        passes->kernels->divide(column, job->at->bin, part.rows, part.count, left, right);
    job->left[chunk] = (row_span){left, lefts};
    job->right[chunk] = (row_span){right, part.count - lefts};
    return CI_OK;
}

static row_span join(uint32_t *to, const row_span *parts, size_t count) {
    row_span joined = {to, 0};
    for (size_t p = 0; p < count; p++) {
        memcpy(to + joined.count, parts[p].rows, parts[p].count * sizeof *to);
        joined.count += parts[p].count;
    }
    return joined;
}

ci_status divide_span(const row_passes *passes, const bin_cut *at, row_span span, row_span *left,
                      row_span *right) {
    size_t chunks = smaller(span.count / DIVIDED_PER_CHUNK, MAX_CHUNKS) & ~(size_t)1;
    dividing job = {passes, at, span, .chunks = larger(chunks, 1)};
    CI_TRY(job.chunks > 1 ? ci_parallel(passes->call, job.chunks, divide_chunk, &job)
                          : divide_chunk(passes->call, &job, 0));
    *left = join(span.rows, job.left, job.chunks);
    *right = join(span.rows + left->count, job.right, job.chunks);
    return CI_OK;
}
