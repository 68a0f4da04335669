/* Precision-recall, ROC and calibration curves, each of one class against the rest. */
#include "report/sections.h"

#include "report/html.h"
#include "report/plot.h"
#include "summary/scores.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SERIES = 6, CALIBRATION_BINS = 10, LEAST_BIN_ROWS = 10 };

/* Points nearer than this to the last one drawn are left out, so any table gives a small page. */
static const double RESOLUTION = 0.002;

typedef struct ranked_row {
    double probability, weight;
    bool positive;
} ranked_row;

typedef struct series {
    const char *name;
    char line_style[16], mark_style[32];
    ranked_row *rows; /* from the highest probability down */
    size_t count;
    double positives, negatives; /* summed weights */
    double hits, false_alarms;   /* as shares of those, by the model's own decision */
} series;

static int falling(const void *first, const void *second) {
    const ranked_row *a = first, *b = second;
    return (a->probability < b->probability) - (a->probability > b->probability);
}

static series make_series(const ci_model *model, const ci_scores *scores, size_t index,
                          size_t colour) {
    size_t classes = ci_model_classes(model);
    series curve = {.name = ci_model_class_name(model, index), .count = ci_scores_rows(scores)};
    snprintf(curve.line_style, sizeof curve.line_style, "series%d", (int)colour);
    snprintf(curve.mark_style, sizeof curve.mark_style, "mark %s", curve.line_style);
    curve.rows = new_zeroed(curve.count, sizeof *curve.rows);
    const double *weights = ci_scores_weights(scores);
    for (size_t i = 0; i < curve.count; i++) {
        ranked_row *row = &curve.rows[i];
        *row = (ranked_row){ci_scores_probabilities(scores)[i * classes + index],
                            weights ? weights[i] : 1, ci_scores_truth(scores)[i] == (int)index};
        *(row->positive ? &curve.positives : &curve.negatives) += row->weight;
    }
    qsort(curve.rows, curve.count, sizeof *curve.rows, falling);

    double others = 0, alarms = 0;
    for (size_t truth = 0; truth < classes; truth++) {
        others += truth == index ? 0 : class_support(model, scores, truth);
        alarms += truth == index ? 0 : ci_scores_confusion(scores, truth, index);
    }
    curve.hits = ci_scores_confusion(scores, index, index) / class_support(model, scores, index);
    curve.false_alarms = alarms / others;
    return curve;
}

typedef struct point {
    double x, y;
} point;

typedef point (*place_fn)(const series *curve, double hits, double false_alarms);

static point roc_point(const series *curve, double hits, double false_alarms) {
    (void)curve;
    return (point){false_alarms, hits};
}

static point precision_point(const series *curve, double hits, double false_alarms) {
    double right = hits * curve->positives, wrong = false_alarms * curve->negatives;
    return (point){hits, right / (right + wrong)};
}

/* Lowers the threshold past each distinct probability in turn. */
static void write_sweep(const plot *chart, const series *curve, place_fn place) {
    point drawn = place(curve, 0, 0);
    double hits = 0, false_alarms = 0;
    plot_line_begin(chart, curve->line_style);
    if (!isnan(drawn.y))
        plot_line_to(chart, drawn.x, drawn.y);
    for (size_t i = 0; i < curve->count; i++) {
        const ranked_row *row = &curve->rows[i];
        *(row->positive ? &hits : &false_alarms) += row->weight;
        bool last = i + 1 == curve->count;
        if (!last && row[1].probability == row->probability)
            continue;
        point next = place(curve, hits / curve->positives, false_alarms / curve->negatives);
        if (isnan(next.y) || (!last && hypot(next.x - drawn.x, next.y - drawn.y) < RESOLUTION))
            continue;
        if (isnan(
                drawn.y)) /* with nothing predicted there is no precision: the curve starts level */
            plot_line_to(chart, 0, next.y);
        plot_line_to(chart, next.x, next.y);
        drawn = next;
    }
    plot_line_end(chart);
    point decision = place(curve, curve->hits, curve->false_alarms);
    if (!isnan(decision.y))
        plot_dot(chart, decision.x, decision.y, curve->mark_style, curve->name);
}

static int bin_of(const ranked_row *row) {
    return (int)(CALIBRATION_BINS * sqrt(row->probability));
}

/* Bins are of equal width on the chart. One with few rows joins the next. */
static void write_calibration(const plot *chart, const series *curve) {
    point points[CALIBRATION_BINS + 1];
    size_t count = 0, first = 0;
    double weight = 0, predicted = 0, observed = 0;
    for (size_t i = 0; i < curve->count && count <= CALIBRATION_BINS; i++) {
        const ranked_row *row = &curve->rows[i];
        weight += row->weight;
        predicted += row->weight * row->probability;
        observed += row->weight * row->positive;
        size_t rest = curve->count - i - 1;
        bool enough = i + 1 - first >= LEAST_BIN_ROWS && rest >= LEAST_BIN_ROWS;
        if (weight > 0 && (rest == 0 || (enough && bin_of(row + 1) != bin_of(row)))) {
            points[count++] = (point){predicted / weight, observed / weight};
            first = i + 1;
            weight = predicted = observed = 0;
        }
    }
    plot_line_begin(chart, curve->line_style);
    for (size_t i = 0; i < count; i++)
        plot_line_to(chart, points[i].x, points[i].y);
    plot_line_end(chart);
    for (size_t i = 0; i < count; i++)
        plot_dot(chart, points[i].x, points[i].y, curve->line_style, NULL);
}

typedef struct series_set {
    series curves[MAX_SERIES];
    size_t count;
    double threshold;
} series_set;

/* The positive class of two; of more, the rarest classes that have rows. */
static series_set choose_series(const ci_model *model, const ci_scores *scores) {
    size_t classes = ci_model_classes(model);
    series_set set = {.threshold = ci_model_threshold(model)};
    double *support = new_zeroed(classes, sizeof *support);
    for (size_t c = 0; c < classes; c++)
        if (classes > 2 || c == ci_model_positive(model))
            support[c] = class_support(model, scores, c);
    for (; set.count < MAX_SERIES; set.count++) {
        size_t rarest = classes;
        for (size_t c = 0; c < classes; c++)
            if (support[c] > 0 && (rarest == classes || support[c] < support[rarest]))
                rarest = c;
        if (rarest == classes)
            break;
        set.curves[set.count] = make_series(model, scores, rarest, set.count);
        support[rarest] = 0;
    }
    free(support);
    return set;
}

static void end_card(const plot *chart, const series_set *set, const char *guide) {
    plot_end(chart);
    fputs("<p class='legend'>", chart->out);
    for (size_t i = 0; i < set->count; i++)
        html(chart->out, "<span class='line $'>$</span> ", set->curves[i].line_style,
             set->curves[i].name);
    if (guide)
        html(chart->out, "<span class='line guide'>$</span>", guide);
    fputs("</p>\n", chart->out);
    card_end(chart->out);
}

static const char *about_mark(const series_set *set) {
    return isnan(set->threshold) ? "Rings mark the model's decision per class."
                                 : "The ring marks the model's threshold.";
}

static void write_precision_card(FILE *out, const series_set *set) {
    plot chart = {out, {.title = "Recall", .high = 1}, {.title = "Precision", .high = 1}};
    card_begin(out, "precision-recall", THIRD, "Precision and recall", about_mark(set));
    plot_begin(&chart);
    if (set->count == 1) {
        double chance = precision_point(&set->curves[0], 1, 1).y;
        plot_segment(&chart, 0, chance, 1, chance, "guide");
    }
    for (size_t i = 0; i < set->count; i++)
        write_sweep(&chart, &set->curves[i], precision_point);
    end_card(&chart, set, set->count == 1 ? "chance" : NULL);
}

static void write_roc_card(FILE *out, const series_set *set) {
    plot chart = {out, {.title = "False alarm rate", .high = 1}, {.title = "Recall", .high = 1}};
    card_begin(out, "roc", THIRD, "ROC curve", about_mark(set));
    plot_begin(&chart);
    plot_segment(&chart, 0, 0, 1, 1, "guide");
    for (size_t i = 0; i < set->count; i++)
        write_sweep(&chart, &set->curves[i], roc_point);
    end_card(&chart, set, "chance");
}

static void write_calibration_card(FILE *out, const series_set *set) {
    plot chart = {out,
                  {.title = "Predicted probability", .high = 1, .square_root = true},
                  {.title = "Observed share", .high = 1, .square_root = true}};
    card_begin(out, "calibration", THIRD, "Calibration",
               isnan(set->threshold) ? "Each class against the rest."
                                     : "The upright line is the threshold.");
    plot_begin(&chart);
    plot_segment(&chart, 0, 0, 1, 1, "guide");
    if (!isnan(set->threshold))
        plot_segment(&chart, set->threshold, 0, set->threshold, 1, "threshold");
    for (size_t i = 0; i < set->count; i++)
        write_calibration(&chart, &set->curves[i]);
    end_card(&chart, set, "perfect");
}

void write_curves(FILE *out, const ci_model *model, const ci_scores *scores) {
    series_set set = choose_series(model, scores);
    write_precision_card(out, &set);
    write_roc_card(out, &set);
    write_calibration_card(out, &set);
    if (ci_model_classes(model) > MAX_SERIES)
        fprintf(out, "<p class='about span12'>The curves show the %zu rarest classes.</p>\n",
                set.count);
    for (size_t i = 0; i < set.count; i++)
        free(set.curves[i].rows);
}
