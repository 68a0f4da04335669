/* The top of the report: the estimate and the model, in plain words. */
#include "report/sections.h"

#include "io/messages.h"
#include "report/html.h"
#include "report/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct metric_words {
    const char *name, *title, *meaning;
} metric_words;

static const metric_words *find_metric(const char *name) {
    static const metric_words metrics[] = {
        {"gmean", "G-mean", "the geometric mean of the share of each class that is recognised"},
        {"recall", "Recall", "the share of a class's rows that are found"},
        {"precision", "Precision", "the share of a class's predictions that are right"},
        {"f1", "F1", "the harmonic mean of precision and recall"},
        {"f2", "F2", "a mean of precision and recall in which recall counts more"},
        {"balanced_accuracy", "Balanced accuracy",
         "the mean share of each class that is recognised"},
        {"mcc", "MCC", "the correlation between the true and the predicted classes"},
        {"roc_auc", "ROC AUC", "the chance that a row of a class outranks a row of the others"},
        {"average_precision", "Average precision", "the area under the precision-recall curve"},
        {"cost", "Cost",
         "the price of the false alarms and misses, per row; the score is minus that"},
    };
    for (size_t i = 0; i < COUNT(metrics); i++)
        if (strcmp(metrics[i].name, name) == 0)
            return &metrics[i];
    return NULL;
}

const char *metric_title(const char *metric) {
    return find_metric(metric) ? find_metric(metric)->title : metric;
}

static void write_gauge_row(FILE *out, const axis *scale, const char *id, const char *label,
                            const double range[3], bool last) {
    if (isnan(range[1]))
        return;
    html(out, "<span>$</span><svg aria-hidden='true'>", label);
    write_x_ticks(out, scale, last);
    plot strip = {out, *scale, {.low = -1, .high = 1}};
    bool has_interval = !isnan(range[0]);
    if (has_interval)
        plot_segment(&strip, range[0], 0, range[2], 0, "interval");
    plot_dot(&strip, range[1], 0, has_interval ? "big" : "big muted", NULL);
    html(out, "</svg><b id='$'>$</b>\n", id, score_text(range[1]).text);
}

static void write_gauge(FILE *out, const ci_result *result, double low, double high) {
    double cv = ci_result_cv_score(result), baseline = ci_result_baseline(result);
    axis scale = axis_around("", fmin(fmin(low, cv), baseline), fmax(fmax(high, cv), baseline));
    fputs("<div class='strips'>", out);
    write_gauge_row(out, &scale, "expected", "Unseen rows",
                    (double[]){low, ci_result_estimate(result), high}, false);
    write_gauge_row(out, &scale, "cv-score", "Cross-validated", (double[]){NAN, cv, NAN},
                    isnan(baseline));
    write_gauge_row(out, &scale, "baseline", "Baseline", (double[]){NAN, baseline, NAN}, true);
    fputs("</div>\n", out);
}

static void write_practice(FILE *out, const ci_result *result) {
    const ci_model *model = ci_result_model(result);
    const ci_scores *scores = ci_result_scores(result);
    size_t positive = ci_model_positive(model);
    double precision = scores ? ci_scores_class_metric(scores, positive, "precision") : NAN;
    if (!(precision > 0))
        return;
    fprintf(out, "<p>In cross-validation the model found <b>%.0f%%</b> of the ",
            100 * ci_scores_class_metric(scores, positive, "recall"));
    html(out, "<q>$</q> rows, ", ci_model_class_name(model, positive));
    fprintf(out, "and was right in <b>%.0f%%</b> of the rows that it gave that label.</p>\n",
            100 * precision);
}

void write_estimate(FILE *out, const findings *found) {
    const ci_result *result = found->result;
    const char *metric = ci_result_metric(result);
    double low, high;
    ci_result_interval(result, &low, &high);
    char *goal = describe_goal(found);
    char *title = new_text("%s%s to expect on unseen rows", metric_title(metric), goal);
    card_begin(out, "headline", HALF, title, NULL);
    free(title);
    free(goal);
    html(out,
         "<p class='hero'><b id='estimate'>$</b> <span>95% interval <b id='low'>$</b> to "
         "<b id='high'>$</b></span></p>\n",
         score_text(ci_result_estimate(result)).text, score_text(low).text, score_text(high).text);
    write_gauge(out, result, low, high);
    write_practice(out, result);
    fputs("<p class='about'>", out);
    if (find_metric(metric))
        html(out, "$ is $. ", metric_title(metric), find_metric(metric)->meaning);
    fputs("Higher is better. ", out);
    if (found->searched)
        fputs("The cross-validated score tends to run high, since the search chose by the same "
              "rows; the estimate allows for that. ",
              out);
    if (!isnan(ci_result_baseline(result)))
        html(out,
             "The baseline is <code>$</code> with no resampling, and its own untuned decision.",
             ci_result_baseline_pipeline(result));
    fputs("</p>\n", out);
    card_end(out);
}

/* NULL for the step "none". */
static const ci_component *component_of(const ci_registry *registry, const char *step) {
    char *name = new_text("%.*s", (int)strcspn(step, "( "), step);
    const ci_component *component = ci_registry_find(registry, name);
    free(name);
    return component;
}

static void write_pipeline(FILE *out, const ci_registry *registry, const char *pipeline) {
    fputs("<li>", out);
    for (const char *step = pipeline; *step; step += strspn(step, "| ")) {
        const ci_component *component = component_of(registry, step);
        const char *summary = component && component->summary ? component->summary : "";
        if (component)
            html(out, "<span><b>$</b> $</span>", component->name, summary);
        step += pipeline_piece(step, "|");
    }
    fputs("</li>\n", out);
}

static void write_decision(FILE *out, const ci_model *model) {
    if (isnan(ci_model_threshold(model))) {
        fprintf(out, "It chooses among %zu classes.", ci_model_classes(model));
        return;
    }
    html(out, "It says <q id='positive'>$</q> where the probability of that class is above ",
         ci_model_class_name(model, ci_model_positive(model)));
    fprintf(out, "<b id='threshold'>%.3g</b>.", ci_model_threshold(model));
}

void write_model(FILE *out, const ci_registry *registry, const findings *found) {
    char **members = split_average(ci_result_pipeline(found->result));
    size_t count = 0;
    while (members[count])
        count++;
    card_begin(out, "model", HALF, "The model", NULL);
    if (count > 1)
        fprintf(out, "<p>The model averages %zu pipelines. ", count);
    else
        fputs("<p>The model is one pipeline. ", out);
    write_decision(out, ci_result_model(found->result));
    fputs("</p>\n<ol>", out);
    for (size_t i = 0; i < count; i++)
        write_pipeline(out, registry, members[i]);
    html(out, "</ol>\n<details><summary>As pipeline text</summary><pre>$</pre></details>\n",
         ci_result_pipeline(found->result));
    card_end(out);
    free_texts(members);
}
