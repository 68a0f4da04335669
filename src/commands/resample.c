#include "commands/commands.h"

#include "io/output.h"
#include "io/records.h"
#include "io/text.h"
#include "summary/describe.h"

#include <math.h>
#include <stdlib.h>

static void write_cell(records *rows, const ci_dataset *data, size_t row, size_t column) {
    double value = ci_dataset_values(data)[row * ci_dataset_columns(data) + column];
    ci_column_kind kind = ci_dataset_column_kind(data, column);
    if (kind == CI_NUMERIC || isnan(value))
        records_number(rows, value);
    else if (kind == CI_NOMINAL)
        records_text(rows, ci_dataset_category(data, column, (size_t)value));
    else
        records_text(rows, date_text(value).text);
}

static void write_origin(records *rows, const ci_dataset *data, size_t row) {
    size_t source = SIZE_MAX, partner = SIZE_MAX;
    ci_dataset_origin(data, row, &source, &partner);
    records_number(rows, source == SIZE_MAX ? NAN : (double)source + 1);
    records_number(rows, partner == SIZE_MAX ? NAN : (double)partner + 1);
}

static void write_rows(records *rows, const ci_dataset *data, size_t target, bool origins) {
    size_t columns = ci_dataset_columns(data);
    for (size_t j = 0; j <= columns; j++)
        records_add_column(rows, j == target ? ci_dataset_target_name(data)
                                             : ci_dataset_column_name(data, j - (j > target)));
    if (origins) {
        records_add_column(rows, "source_row");
        records_add_column(rows, "partner_row");
    }
    records_begin(rows);
    for (size_t i = 0; i < ci_dataset_rows(data) && !ferror(rows->out); i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (j == target)
                records_text(rows, ci_dataset_class_name(data, (size_t)ci_dataset_labels(data)[i]));
            else
                write_cell(rows, data, i, j - (j > target));
        }
        if (origins)
            write_origin(rows, data, i);
    }
    records_end(rows);
}

static outcome write_resampled(const job *work, const ci_dataset *resampled) {
    for (size_t i = 0; ci_dataset_note(resampled, i); i++)
        note(ci_dataset_note(resampled, i));
    output out;
    TRY(output_open(&out, argument(&work->args, "output")));
    records rows = {.out = out.file, .json = work->json};
    rows.verbatim = argument(&work->args, "verbatim") != NULL;
    write_rows(&rows, resampled, ci_dataset_target_position(work->data),
               argument(&work->args, "origins") != NULL);
    TRY(output_close(&out, DONE));

    char *classes = describe_classes(resampled);
    inform("Wrote %s rows. %s", count_text((double)ci_dataset_rows(resampled)).text, classes);
    free(classes);
    return DONE;
}

outcome run_resample(job *work) {
    const char *pipeline;
    TRY(job_require(work, "with", &pipeline));
    ci_resampler *resampler;
    TRY_CALL(ci_resampler_new(work->registry, pipeline, work->search_options, &resampler));
    ci_dataset *resampled = NULL;
    outcome status = job_read_data(work);
    if (status == DONE)
        status = checked(ci_resampler_apply(resampler, work->data, &resampled));
    if (status == DONE)
        status = write_resampled(work, resampled);
    ci_dataset_free(resampled);
    ci_resampler_free(resampler);
    return status;
}
