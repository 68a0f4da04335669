#include "commands/commands.h"

#include "summary/scores.h"

static void print_scores(const ci_model *model, const ci_scores *scores) {
    size_t rows = ci_scores_rows(scores);
    table heading = {.columns = 1};
    table_add(&heading, "On %s row%s, with %s as the positive class", count_text((double)rows).text,
              plural(rows), ci_model_class_name(model, ci_model_positive(model)));
    table_print(&heading, 0);
    table parts[] = {metrics_table(scores), classes_table(model, scores),
                     confusion_table(model, scores)};
    for (size_t i = 0; i < COUNT(parts); i++) {
        putchar('\n');
        table_print(&parts[i], 2);
    }
}

outcome run_score(job *work) {
    TRY(job_open_reader(work, true));
    const ci_dataset *rows;
    TRY_CALL(ci_reader_next(work->reader, SIZE_MAX, &rows));
    if (!rows)
        return FAIL(FAILED, "%s has no rows to score", job_data_name(work));
    for (size_t i = 0; ci_dataset_note(rows, i); i++)
        note(ci_dataset_note(rows, i));

    ci_scores *scores;
    TRY_CALL(ci_model_score(work->model, rows, &scores));
    if (work->json) {
        json_object *object = scores_json(work->model, scores);
        put_count(object, "rows", ci_scores_rows(scores));
        put_classes(object, work->model);
        write_json(stdout, object);
    } else {
        print_scores(work->model, scores);
    }
    ci_scores_free(scores);
    return DONE;
}
