/* The charts of the search: its history, and the scores of components and of their pairs. */
#include "report/sections.h"

#include "report/html.h"
#include "report/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DOTS = 2000 };

static bool is_complete(const ci_trial *trial) {
    return ci_trial_outcome(trial) == CI_TRIAL_COMPLETE;
}

static int rising(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Leaves out the worst tenth, which would squeeze the scores that matter into a corner. */
static axis score_axis(const ci_result *result) {
    double *scores = new_zeroed(ci_result_trials(result), sizeof *scores);
    size_t count = 0;
    for (size_t i = 0; i < ci_result_trials(result); i++)
        if (isfinite(ci_trial_score(ci_result_trial(result, i))))
            scores[count++] = ci_trial_score(ci_result_trial(result, i));
    qsort(scores, count, sizeof *scores, rising);
    axis scale = axis_around(metric_title(ci_result_metric(result)), scores[count / 10],
                             scores[count ? count - 1 : 0]);
    free(scores);
    return scale;
}

/* A long search shows every nth trial. */
static size_t dot_stride(const ci_result *result) {
    return 1 + (ci_result_trials(result) - 1) / MAX_DOTS;
}

static void write_trial_dot(const plot *chart, const ci_trial *trial, double x, double y) {
    bool failed = ci_trial_outcome(trial) == CI_TRIAL_FAILED;
    char *tip = new_text("Trial %zu: %s\n%s", ci_trial_number(trial),
                         failed ? "failed" : score_text(ci_trial_score(trial)).text,
                         ci_trial_pipeline(trial));
    plot_dot(chart, x, y, failed ? "failed" : is_complete(trial) ? "trial" : "pruned", tip);
    free(tip);
}

static void write_best_so_far(const plot *chart, const ci_result *result) {
    double best = NAN;
    plot_line_begin(chart, "series1");
    for (size_t i = 0; i < ci_result_trials(result); i++) {
        const ci_trial *trial = ci_result_trial(result, i);
        if (!is_complete(trial) || ci_trial_score(trial) <= best)
            continue;
        if (!isnan(best))
            plot_line_to(chart, (double)ci_trial_number(trial), best);
        best = ci_trial_score(trial);
        plot_line_to(chart, (double)ci_trial_number(trial), best);
    }
    plot_line_to(chart, chart->x.high, best);
    plot_line_end(chart);
}

void write_history(FILE *out, const ci_result *result) {
    size_t count = ci_result_trials(result), stride = dot_stride(result);
    double last = (double)ci_trial_number(ci_result_trial(result, count - 1));
    plot chart = {out, {.title = "Trial", .high = last + 1, .whole = true}, score_axis(result)};
    card_begin(out, "history", FULL, "Score against trial",
               "Scores below the chart's range, and failures, sit on its lower edge.");
    plot_begin(&chart);
    for (size_t i = 0; i < count; i += stride) {
        const ci_trial *trial = ci_result_trial(result, i);
        write_trial_dot(&chart, trial, (double)ci_trial_number(trial), ci_trial_score(trial));
    }
    write_best_so_far(&chart, result);
    plot_end(&chart);
    fputs("<p class='legend'><span class='line series1'>best so far</span> "
          "<span class='trial'>complete</span> <span class='pruned'>stopped early</span> "
          "<span class='failed'>failed</span>",
          out);
    if (stride > 1)
        fprintf(out, " One trial in %zu is drawn.", stride);
    fputs("</p>\n", out);
    card_end(out);
}

/* The components that trials used in one role, from the best score down. */
typedef struct ranking {
    ci_role role;
    size_t count;
    struct entrant {
        const char *name;
        double best; /* of its complete trials, or -infinity */
    } * entrants;
} ranking;

static size_t place_of(const ranking *ranks, const ci_trial *trial) {
    const char *name = ci_trial_component(trial, ranks->role);
    size_t place = 0;
    while (place < ranks->count && strcmp(ranks->entrants[place].name, name) != 0)
        place++;
    return place;
}

static int better_first(const void *first, const void *second) {
    const struct entrant *a = first, *b = second;
    return a->best != b->best ? rising(&b->best, &a->best) : strcmp(a->name, b->name);
}

static ranking rank_components(const ci_result *result, ci_role role) {
    ranking ranks = {role, 0, new_zeroed(ci_result_trials(result), sizeof *ranks.entrants)};
    for (size_t i = 0; i < ci_result_trials(result); i++) {
        const ci_trial *trial = ci_result_trial(result, i);
        size_t place = place_of(&ranks, trial);
        struct entrant *entrant = &ranks.entrants[place];
        if (place == ranks.count) {
            *entrant = (struct entrant){ci_trial_component(trial, role), -INFINITY};
            ranks.count++;
        }
        if (is_complete(trial))
            entrant->best = fmax(entrant->best, ci_trial_score(trial));
    }
    qsort(ranks.entrants, ranks.count, sizeof *ranks.entrants, better_first);
    return ranks;
}

static void write_strips(FILE *out, const ci_result *result, const ranking *ranks) {
    plot strip = {out, score_axis(result), {.low = -1.6, .high = 1.6}};
    fputs("<div class='strips'>", out);
    for (size_t place = 0; place < ranks->count; place++) {
        html(out, "<span>$</span><svg aria-hidden='true'>", ranks->entrants[place].name);
        write_x_ticks(out, &strip.x, place + 1 == ranks->count);
        for (size_t i = 0; i < ci_result_trials(result); i += dot_stride(result)) {
            const ci_trial *trial = ci_result_trial(result, i);
            double scatter = sin(2.4 * (double)i); /* so that equal scores do not hide each other */
            if (place_of(ranks, trial) == place)
                write_trial_dot(&strip, trial, ci_trial_score(trial), scatter);
        }
        html(out, "</svg><b>$</b>\n", score_text(ranks->entrants[place].best).text);
    }
    fputs("</div>\n", out);
}

/* The best score of each pair: NaN if it was never tried, -infinity if no trial of it completed. */
static double *score_pairs(const ci_result *result, const ranking *rows, const ranking *columns) {
    double *best = new_zeroed(rows->count * columns->count, sizeof *best);
    for (size_t i = 0; i < rows->count * columns->count; i++)
        best[i] = NAN;
    for (size_t i = 0; i < ci_result_trials(result); i++) {
        const ci_trial *trial = ci_result_trial(result, i);
        double *cell = &best[place_of(rows, trial) * columns->count + place_of(columns, trial)];
        *cell = fmax(*cell, is_complete(trial) ? ci_trial_score(trial) : -INFINITY);
    }
    return best;
}

static void write_pairs(FILE *out, const ci_result *result, const ranking *rows,
                        const ranking *columns) {
    axis scale = score_axis(result);
    table grid = {.columns = 1 + columns->count, .alignment = "lr"};
    double *best = score_pairs(result, rows, columns);
    double *heat = new_zeroed((1 + rows->count) * grid.columns, sizeof *heat);
    for (size_t j = 0; j < grid.columns; j++) {
        heat[grid.count] = NAN;
        table_add_text(&grid, j ? columns->entrants[j - 1].name : "");
    }
    for (size_t i = 0; i < rows->count; i++) {
        heat[grid.count] = NAN;
        table_add_text(&grid, rows->entrants[i].name);
        for (size_t j = 0; j < columns->count; j++) {
            double score = best[i * columns->count + j];
            heat[grid.count] = isnan(score) ? NAN : pow(axis_percent(&scale, score) / 100, 2);
            table_add_text(&grid, isnan(score) ? "" : score_text(score).text);
        }
    }
    html_table(out, grid, heat);
    free(best);
    free(heat);
}

void write_component_scores(FILE *out, const ci_result *result) {
    static const char about[] = "A dot for each trial, and the best complete score.";
    ranking classifiers = rank_components(result, CI_CLASSIFIER);
    ranking resamplers = rank_components(result, CI_RESAMPLER);
    card_begin(out, "classifiers", HALF, "Scores by classifier", about);
    write_strips(out, result, &classifiers);
    card_end(out);
    card_begin(out, "resamplers", HALF, "Scores by resampler", about);
    write_strips(out, result, &resamplers);
    card_end(out);
    card_begin(out, "pairs", FULL, "Resampler and classifier together",
               "The best score of each pair. A dash: tried, but no trial completed. Empty: not "
               "tried.");
    write_pairs(out, result, &resamplers, &classifiers);
    card_end(out);
    free(classifiers.entrants);
    free(resamplers.entrants);
}
