#include "summary/scores.h"

#include "io/messages.h"

static const char *const class_metrics[] = {"recall", "precision", "f1", "roc_auc",
                                            "average_precision"};

double class_support(const ci_model *model, const ci_scores *scores, size_t index) {
    double sum = 0;
    for (size_t predicted = 0; predicted < ci_model_classes(model); predicted++)
        sum += ci_scores_confusion(scores, index, predicted);
    return sum;
}

table metrics_table(const ci_scores *scores) {
    table grid = {.columns = 2, .alignment = "lr"};
    table_add_text(&grid, "metric");
    table_add_text(&grid, "score");
    for (size_t i = 0; ci_metric_name(i); i++) {
        table_add_text(&grid, ci_metric_name(i));
        table_add_score(&grid, ci_scores_metric(scores, ci_metric_name(i)));
    }
    return grid;
}

table classes_table(const ci_model *model, const ci_scores *scores) {
    table grid = {.columns = 2 + COUNT(class_metrics), .alignment = "lr"};
    table_add_text(&grid, "class");
    table_add_text(&grid, "rows");
    for (size_t m = 0; m < COUNT(class_metrics); m++)
        table_add_text(&grid, class_metrics[m]);
    for (size_t c = 0; c < ci_model_classes(model); c++) {
        table_add_text(&grid, ci_model_class_name(model, c));
        table_add_text(&grid, count_text(class_support(model, scores, c)).text);
        for (size_t m = 0; m < COUNT(class_metrics); m++)
            table_add_score(&grid, ci_scores_class_metric(scores, c, class_metrics[m]));
    }
    return grid;
}

table confusion_table(const ci_model *model, const ci_scores *scores) {
    size_t classes = ci_model_classes(model);
    table grid = {.columns = 1 + classes, .alignment = "lr"};
    table_add_text(&grid, "true \\ predicted");
    for (size_t predicted = 0; predicted < classes; predicted++)
        table_add_text(&grid, ci_model_class_name(model, predicted));
    for (size_t truth = 0; truth < classes; truth++) {
        table_add_text(&grid, ci_model_class_name(model, truth));
        for (size_t predicted = 0; predicted < classes; predicted++)
            table_add_text(&grid, count_text(ci_scores_confusion(scores, truth, predicted)).text);
    }
    return grid;
}

static json_object *class_json(const ci_model *model, const ci_scores *scores, size_t index) {
    json_object *object = new_object();
    put_text(object, "class", ci_model_class_name(model, index));
    put_number(object, "rows", class_support(model, scores, index));
    for (size_t m = 0; m < COUNT(class_metrics); m++)
        put_number(object, class_metrics[m],
                   ci_scores_class_metric(scores, index, class_metrics[m]));
    return object;
}

json_object *scores_json(const ci_model *model, const ci_scores *scores) {
    json_object *object = new_object(), *per_class = new_array(), *confusion = new_array();
    for (size_t i = 0; ci_metric_name(i); i++)
        put_number(object, ci_metric_name(i), ci_scores_metric(scores, ci_metric_name(i)));
    for (size_t truth = 0; truth < ci_model_classes(model); truth++) {
        append(per_class, class_json(model, scores, truth));
        json_object *row = new_array();
        for (size_t predicted = 0; predicted < ci_model_classes(model); predicted++)
            append(row, new_number(ci_scores_confusion(scores, truth, predicted)));
        append(confusion, row);
    }
    put(object, "per_class", per_class);
    put(object, "confusion", confusion);
    return object;
}

void put_classes(json_object *object, const ci_model *model) {
    json_object *names = new_array();
    for (size_t c = 0; c < ci_model_classes(model); c++)
        append(names, new_string(ci_model_class_name(model, c)));
    put(object, "classes", names);
    put_text(object, "positive", ci_model_class_name(model, ci_model_positive(model)));
    put_number(object, "threshold", ci_model_threshold(model));
}
