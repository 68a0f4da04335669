#include "report/report.h"

#include "io/output.h"
#include "report/html.h"
#include "report/sections.h"
#include "summary/describe.h"
#include "summary/scores.h"
#include "summary/trials.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS_SHOWN = 20 };

static void write_head(FILE *out, const job *work, const findings *found) {
    const char *file = basename(job_data_name(work)), *target = ci_dataset_target_name(found->data);
    html(out,
         "<!doctype html>\n<html lang='en'><head><meta charset='utf-8'>\n"
         "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
         "<meta http-equiv='Content-Security-Policy' "
         "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
         "<title>$ in $: cimbal report</title>\n",
         target, file);
    fprintf(out, "<style>\n%s</style></head>\n", (const char *)report_style);
    html(out,
         "<body><header><p class='brand'>cimbal</p><h1>Predicting <q>$</q> in $</h1>\n"
         "<p class='about'>$ rows, $ feature$",
         target, file, count_text((double)ci_dataset_rows(found->data)).text,
         count_text((double)ci_dataset_columns(found->data)).text,
         plural(ci_dataset_columns(found->data)));
    if (found->searched) {
        char *trials = describe_trials(found);
        html(out, ". $", trials);
        free(trials);
    }
    fputs(".</p></header>\n<main>\n", out);
}

static void write_confusion(FILE *out, const ci_model *model, const ci_scores *scores) {
    table grid = confusion_table(model, scores);
    double *heat = new_zeroed(grid.count, sizeof *heat);
    for (size_t i = 0; i < grid.count; i++)
        heat[i] = NAN;
    for (size_t truth = 0; truth + 1 < grid.columns; truth++) {
        double support = class_support(model, scores, truth);
        for (size_t predicted = 0; predicted + 1 < grid.columns; predicted++)
            heat[(truth + 1) * grid.columns + predicted + 1] =
                ci_scores_confusion(scores, truth, predicted) / support;
    }
    card_begin(out, "confusion", HALF, "Confusion matrix",
               "Each line is a true class, shaded by where its rows went. Repeated folds and row "
               "weights can give fractions.");
    html_table(out, grid, heat);
    card_end(out);
    free(heat);
}

static void write_held_out(FILE *out, const ci_model *model, const ci_scores *scores) {
    fputs("<h2>On the rows held out in cross-validation</h2>\n", out);
    write_curves(out, model, scores);
    write_confusion(out, model, scores);
    card_begin(out, "metrics", HALF, "Every metric", NULL);
    html_table(out, metrics_table(scores), NULL);
    card_end(out);
    card_begin(out, "classes", FULL, "Each class against the rest", NULL);
    html_table(out, classes_table(model, scores), NULL);
    card_end(out);
}

static void write_importance(FILE *out, const findings *found) {
    size_t *order = columns_by_importance(found), columns = ci_dataset_columns(found->data);
    if (!order)
        return;
    card_begin(out, "importance", FULL, "Which columns matter",
               "How far the held-out ROC AUC falls when a column is shuffled. Columns that repeat "
               "each other can all look unimportant.");
    double most = fmax(ci_result_importance(found->result, order[0]), 0.001);
    fputs("<div class='strips'>", out);
    for (size_t i = 0; i < columns && i < COLUMNS_SHOWN; i++) {
        double fall = ci_result_importance(found->result, order[i]);
        html(out, "<span>$</span>", ci_dataset_column_name(found->data, order[i]));
        fprintf(out, "<i style='width:%.1f%%'></i><b>%s</b>\n", 100 * fmax(fall, 0) / most,
                score_text(fall).text);
    }
    fputs("</div>\n", out);
    if (columns > COLUMNS_SHOWN)
        fprintf(out, "<p class='about'>The first %d of %zu.</p>\n", COLUMNS_SHOWN, columns);
    card_end(out);
    free(order);
}

static void write_search(FILE *out, const findings *found) {
    fputs("<h2>The search</h2>\n", out);
    write_history(out, found->result);
    write_component_scores(out, found->result);
    card_begin(out, "leaderboard", FULL, "Leaderboard",
               "Trials are ranked by their loss; lower is better.");
    html_table(out, leaderboard_table(found->result, found->leaders), NULL);
    card_end(out);
}

static void write_note(FILE *out, const char *words) {
    char *reworded = with_flag_names(words);
    html(out, "<li>$</li>\n", reworded);
    free(reworded);
}

static void write_run(FILE *out, const job *work, const findings *found) {
    char *columns = describe_columns(found->data), *classes = describe_classes(found->data);
    char *call = arguments_as_command(&work->args);
    fputs("<h2>The run</h2>\n", out);
    card_begin(out, "notes", HALF, "Notes on the data", NULL);
    html(out, "<ul><li>$</li>\n<li>$</li>\n", columns, classes);
    for (size_t i = 0; ci_dataset_note(found->data, i); i++)
        write_note(out, ci_dataset_note(found->data, i));
    for (size_t i = 0; ci_result_note(found->result, i); i++)
        write_note(out, ci_result_note(found->result, i));
    fputs("</ul>\n", out);
    card_end(out);

    ci_ending ending = ci_result_ending(found->result);
    card_begin(out, "repeat", HALF, "To repeat it", NULL);
    html(out, "<pre>$</pre>\n<p class='about'>With cimbal $. $</p>\n", call, ci_version(),
         ending == CI_ENDED_BY_TIME || ending == CI_ENDED_BY_CANCEL
             ? "This search was ended by the clock or by a signal, so another may run more trials "
               "or fewer."
             : "The thread count does not change the result.");
    card_end(out);
    free(columns);
    free(classes);
    free(call);
}

outcome write_report(const char *path, const job *work, const findings *found) {
    output page;
    TRY(output_open(&page, path));
    FILE *out = page.file;
    write_head(out, work, found);
    write_estimate(out, found);
    write_model(out, work->registry, found);
    if (ci_result_scores(found->result))
        write_held_out(out, ci_result_model(found->result), ci_result_scores(found->result));
    write_importance(out, found);
    if (found->searched && ci_result_trials(found->result))
        write_search(out, found);
    write_run(out, work, found);
    fputs("</main></body></html>\n", out);
    return output_close(&page, DONE);
}
