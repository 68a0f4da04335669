#include "commands/commands.h"

#include "io/output.h"
#include "io/process.h"
#include "io/records.h"
#include "io/text.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A batch is about this many cells, so that memory does not depend on the file's length. */
enum { BATCH_CELLS = 1 << 19, MAX_BATCH_ROWS = 16384, SLICE_ROWS = 512 };

typedef struct prediction {
    const job *work;
    size_t classes, kept;
    bool all_probabilities;
    records rows;

    const ci_dataset *batch;
    int *labels;
    double *probabilities;
    atomic_size_t next_row;
    _Atomic outcome status;
} prediction;

static void name_columns(prediction *run) {
    for (; ci_reader_kept_name(run->work->reader, run->kept); run->kept++)
        records_add_column(&run->rows, ci_reader_kept_name(run->work->reader, run->kept));
    records_add_column(&run->rows, "label");
    records_add_column(&run->rows, "probability");
    for (size_t c = 0; run->all_probabilities && c < run->classes; c++) {
        char *name = new_text("probability_%s", ci_model_class_name(run->work->model, c));
        records_add_column(&run->rows, name);
        free(name);
    }
}

static void predict_slices(void *context, size_t thread) {
    (void)thread;
    prediction *run = context;
    size_t rows = ci_dataset_rows(run->batch), columns = ci_dataset_columns(run->batch);
    for (size_t first; (first = atomic_fetch_add(&run->next_row, SLICE_ROWS)) < rows;) {
        ci_status status = ci_model_predict_doubles(
            run->work->model, ci_dataset_values(run->batch) + first * columns,
            rows - first < SLICE_ROWS ? rows - first : SLICE_ROWS, CI_ROW_MAJOR,
            run->labels + first, run->probabilities + first * run->classes);
        if (status != CI_OK && atomic_exchange(&run->status, FAILED) == DONE)
            complain_of_library(NULL);
    }
}

static void write_row(prediction *run, size_t row) {
    const ci_model *model = run->work->model;
    const double *probabilities = run->probabilities + row * run->classes;
    size_t label = (size_t)run->labels[row];
    for (size_t k = 0; k < run->kept; k++)
        records_text(&run->rows, ci_reader_kept(run->work->reader, row, k));
    records_text(&run->rows, ci_model_class_name(model, label));
    records_number(&run->rows, probabilities[run->classes == 2 ? ci_model_positive(model) : label]);
    for (size_t c = 0; run->all_probabilities && c < run->classes; c++)
        records_number(&run->rows, probabilities[c]);
}

static outcome predict_batch(prediction *run) {
    size_t rows = ci_dataset_rows(run->batch), slices = (rows + SLICE_ROWS - 1) / SLICE_ROWS;
    run->next_row = 0;
    run_on_threads(slices < run->work->threads ? slices : run->work->threads, predict_slices, run);
    TRY(run->status);
    for (size_t row = 0; row < rows; row++)
        write_row(run, row);
    for (size_t i = 0; ci_dataset_note(run->batch, i); i++)
        note(ci_dataset_note(run->batch, i));
    return DONE;
}

static outcome predict_all(prediction *run, const output *out) {
    ci_reader *reader = run->work->reader;
    size_t rows = 1 + BATCH_CELLS / (ci_model_columns(run->work->model) + run->classes);
    rows = rows < MAX_BATCH_ROWS ? rows : MAX_BATCH_ROWS;
    run->labels = new_zeroed(rows, sizeof *run->labels);
    run->probabilities = new_zeroed(rows * run->classes, sizeof *run->probabilities);

    TRY_CALL(ci_reader_next(reader, rows, &run->batch));
    name_columns(run);
    records_begin(&run->rows);
    while (run->batch) {
        TRY(predict_batch(run));
        TRY(output_flush(out->file, out->name));
        TRY_CALL(ci_reader_next(reader, rows, &run->batch));
    }
    return DONE;
}

outcome run_predict(job *work) {
    TRY(job_open_reader(work, false));
    output out;
    TRY(output_open(&out, argument(&work->args, "output")));
    prediction run = {
        .work = work,
        .classes = ci_model_classes(work->model),
        .all_probabilities = argument(&work->args, "all-probabilities") != NULL,
        .rows = {.out = out.file, .json = work->json},
    };
    run.rows.verbatim = argument(&work->args, "verbatim") != NULL;
    outcome status = predict_all(&run, &out);
    records_end(&run.rows);
    free(run.labels);
    free(run.probabilities);
    return output_close(&out, status);
}
