#include "summary/result.h"

#include "summary/scores.h"
#include "summary/trials.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS_SHOWN = 10 };

static const struct {
    const char *name, *words;
} endings[] = {
    [CI_ENDED_BY_TRIALS] = {"trials", ""},
    [CI_ENDED_BY_TIME] = {"time", "; the time ran out"},
    [CI_ENDED_BY_CANCEL] = {"cancel", "; interrupted"},
    [CI_ENDED_BY_EXHAUSTION] = {"exhaustion", "; that is the whole space"},
};

size_t pipeline_piece(const char *text, const char *separator) {
    size_t length = 0;
    for (int depth = 0; text[length]; length++) {
        if (depth == 0 && strncmp(text + length, separator, strlen(separator)) == 0)
            break;
        depth += (text[length] == '(') - (text[length] == ')');
    }
    return length;
}

char **split_average(const char *text) {
    static const char plus[] = " + ";
    char **members = new_zeroed(strlen(text) / strlen(plus) + 2, sizeof *members);
    for (size_t count = 0; *text; count++) {
        size_t length = pipeline_piece(text, plus);
        members[count] = new_text("%.*s", (int)length, text);
        text += length + (text[length] ? strlen(plus) : 0);
    }
    return members;
}

void free_texts(char **texts) {
    for (char **text = texts; *text; text++)
        free(*text);
    free(texts);
}

char *describe_goal(const findings *found) {
    if (found->min_precision)
        return new_text(" at precision %s or more", found->min_precision);
    bool cost = strcmp(ci_result_metric(found->result), "cost") == 0;
    return new_text("%s", cost ? " score (minus the mean cost)" : "");
}

char *describe_trials(const findings *found) {
    size_t trials = ci_result_trials(found->result);
    size_t pruned = count_trials(found->result, CI_TRIAL_PRUNED);
    size_t failed = count_trials(found->result, CI_TRIAL_FAILED);
    text_stream line;
    FILE *out = text_begin(&line);
    fprintf(out, "%s trial%s", count_text((double)trials).text, plural(trials));
    if (pruned)
        fprintf(out, ", %s stopped early", count_text((double)pruned).text);
    if (failed)
        fprintf(out, ", %s failed", count_text((double)failed).text);
    fputs(endings[ci_result_ending(found->result)].words, out);
    return text_end(&line);
}

static int by_importance(const void *first, const void *second, void *result) {
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    double gap = ci_result_importance(result, b) - ci_result_importance(result, a);
    return gap != 0 ? (gap > 0) - (gap < 0) : (a > b) - (a < b);
}

size_t *columns_by_importance(const findings *found) {
    size_t columns = ci_dataset_columns(found->data);
    if (isnan(ci_result_importance(found->result, 0)))
        return NULL;
    size_t *order = new_zeroed(columns, sizeof *order);
    for (size_t j = 0; j < columns; j++)
        order[j] = j;
    qsort_r(order, columns, sizeof *order, by_importance, (void *)found->result);
    return order;
}

/* ---- For a person ---- */

static void add_model(table *lines, const ci_model *model, const char *pipeline) {
    char **members = split_average(pipeline);
    for (size_t i = 0; members[i]; i++) {
        table_add_text(lines, i ? "" : "Model");
        table_add(lines, "%s%s", i ? "+ " : "", members[i]);
    }
    free_texts(members);
    if (isnan(ci_model_threshold(model)))
        return;
    table_add_text(lines, "Decision");
    table_add(lines, "\"%s\" where its probability is above %.3g",
              ci_model_class_name(model, ci_model_positive(model)), ci_model_threshold(model));
}

static void print_headline(const findings *found) {
    const ci_result *result = found->result;
    double low, high;
    ci_result_interval(result, &low, &high);
    char *goal = describe_goal(found);
    printf("Expected %s%s on unseen rows: %s (95%% interval %s to %s)\n\n",
           ci_result_metric(result), goal, score_text(ci_result_estimate(result)).text,
           score_text(low).text, score_text(high).text);
    free(goal);

    table lines = {.columns = 2};
    add_model(&lines, ci_result_model(result), ci_result_pipeline(result));
    table_add_text(&lines, "Cross-validated");
    table_add(&lines, "%s %s%s", ci_result_metric(result),
              score_text(ci_result_cv_score(result)).text,
              found->searched ? ", on the rows that the search chose by" : "");
    if (!isnan(ci_result_baseline(result))) {
        table_add_text(&lines, "Baseline");
        table_add(&lines, "%s %s, by %s with no resampling or tuning", ci_result_metric(result),
                  score_text(ci_result_baseline(result)).text, ci_result_baseline_pipeline(result));
    }
    if (found->searched) {
        char *trials = describe_trials(found);
        table_add_text(&lines, "Search");
        table_add_text(&lines, trials);
        free(trials);
    }
    table_print(&lines, 0);
}

static void print_section(const char *title, table grid) {
    printf("\n%s\n", title);
    table_print(&grid, 2);
}

void print_result(const findings *found) {
    const ci_result *result = found->result;
    print_headline(found);
    if (ci_result_scores(result))
        print_section("Per class, in cross-validation",
                      classes_table(ci_result_model(result), ci_result_scores(result)));
    size_t *order = columns_by_importance(found);
    if (order) {
        table grid = {.columns = 2, .alignment = "rl"};
        for (size_t i = 0; i < ci_dataset_columns(found->data) && i < COLUMNS_SHOWN; i++) {
            table_add_score(&grid, ci_result_importance(result, order[i]));
            table_add_text(&grid, ci_dataset_column_name(found->data, order[i]));
        }
        print_section("Fall in ROC AUC when a column is shuffled", grid);
        free(order);
    }
    if (found->searched && found->leaders)
        print_section("Best trials, by loss", leaderboard_table(result, found->leaders));
}

/* ---- As JSON ---- */

static void put_search(json_object *object, const findings *found) {
    const ci_result *result = found->result;
    put_number(object, "baseline", ci_result_baseline(result));
    put_text(object, "baseline_pipeline", ci_result_baseline_pipeline(result));
    put_count(object, "trials", ci_result_trials(result));
    put_count(object, "failed", count_trials(result, CI_TRIAL_FAILED));
    put_count(object, "pruned", count_trials(result, CI_TRIAL_PRUNED));
    put_count(object, "resumed", found->resumed);
    put_text(object, "ending", endings[ci_result_ending(result)].name);
    json_object *leaders = new_array();
    const ci_trial *trial;
    for (size_t rank = 0; rank < found->leaders && (trial = ci_result_leader(result, rank)); rank++)
        append(leaders, trial_json(trial, ci_trial_number(trial), false));
    put(object, "leaderboard", leaders);
}

static json_object *importance_json(const findings *found) {
    size_t *order = columns_by_importance(found);
    json_object *list = order ? new_array() : NULL;
    for (size_t i = 0; order && i < ci_dataset_columns(found->data); i++) {
        json_object *entry = new_object();
        put_text(entry, "column", ci_dataset_column_name(found->data, order[i]));
        put_number(entry, "importance", ci_result_importance(found->result, order[i]));
        append(list, entry);
    }
    free(order);
    return list;
}

json_object *result_json(const findings *found) {
    const ci_result *result = found->result;
    const ci_model *model = ci_result_model(result);
    json_object *object = new_object(), *interval = new_array(), *notes = new_array();
    double low, high;
    ci_result_interval(result, &low, &high);
    append(interval, new_number(low));
    append(interval, new_number(high));
    for (size_t i = 0; ci_dataset_note(found->data, i); i++)
        append(notes, new_string(ci_dataset_note(found->data, i)));
    for (size_t i = 0; ci_result_note(result, i); i++)
        append(notes, new_string(ci_result_note(result, i)));

    put_text(object, "metric", ci_result_metric(result));
    put_number(object, "estimate", ci_result_estimate(result));
    put(object, "interval", interval);
    put_number(object, "cv_score", ci_result_cv_score(result));
    put_text(object, "pipeline", ci_result_pipeline(result));
    put_count(object, "rows", ci_dataset_rows(found->data));
    put_count(object, "features", ci_dataset_columns(found->data));
    put_classes(object, model);
    if (found->searched)
        put_search(object, found);
    const ci_scores *scores = ci_result_scores(result);
    put(object, "cv_results", scores ? scores_json(model, scores) : NULL);
    put(object, "importance", importance_json(found));
    put(object, "notes", notes);
    return object;
}
