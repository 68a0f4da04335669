/* The score to expect on unseen rows.
 *
 * The model was chosen, calibrated and thresholded on the held-out rows, so its score on them runs
 * high. To correct that, the rows are cut into parts, and each part is predicted by a model whose
 * every choice is made again without it. Stored logits make this free of refitting (after
 * Tsamardinos, Greasidou and Borboudakis, Machine Learning 2018).
 *
 * Two biases are left. Every fold trains on fewer rows than the model does, which runs low, so only
 * a share of the correction is made. And a pattern that is in the table by luck is in every fold,
 * which runs high on noise; so a score that chance could explain is drawn toward chance.
 */
#include "search/uncertainty.h"

#include "base/sizes.h"

#include <string.h>

enum { PARTS = 5 };

#define CORRECTED_SHARE 0.6

typedef struct audit {
    const finale *end;
    size_t parts;
    unsigned char *part_of; /* per row of the dataset */
    predictions nested;
} audit;

/* Deals each class's rows round the parts. Groups keep the folds that they are in. */
static void assign_parts(audit *check) {
    const plan *folds = &check->end->search->plan;
    size_t dealt[MAX_CLASSES] = {0}, splits = folds->split_count / folds->repeats;
    bool grouped = folds->table.data->groups && splits > 1;
    check->parts = grouped ? smaller(splits, PARTS) : PARTS;
    for (size_t s = 0; s < splits; s++)
        for (size_t i = folds->splits[s].offset; i < folds->splits[s + 1].offset; i++)
            check->part_of[folds->rows[i]] =
                (unsigned char)((grouped ? s : dealt[folds->y[i]]++) % PARTS);
}

static ci_status choose_without(arena *scratch, audit *check, size_t part) {
    const finale *end = check->end;
    const plan *folds = &end->search->plan;
    double *weights = arena_unset(scratch, folds->held, sizeof *weights);
    if (!weights)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < folds->held; i++)
        weights[i] = check->part_of[folds->rows[i]] == part ? 0 : folds->weights[i];
    panel seen;
    predictions made;
    blend mix = end->blend;
    CI_TRY(panel_init(scratch, folds, &end->search->objective, folds->held, weights, &seen));
    CI_TRY(end->most ? blend_choose(scratch, &seen, end->candidates, end->count, end->most, &mix)
                     : blend_fit(scratch, &seen, &mix));
    CI_TRY(blend_predict(scratch, folds, &mix, folds->held, &made));
    for (size_t i = 0; i < folds->held; i++) {
        if (check->part_of[folds->rows[i]] != part)
            continue;
        check->nested.predicted[i] = made.predicted[i];
        memcpy(check->nested.probabilities + i * made.classes,
               made.probabilities + i * made.classes, made.classes * sizeof(double));
    }
    return CI_OK;
}

static ci_status predict_part(void *context, size_t part) {
    arena scratch = {0};
    ci_status status = choose_without(&scratch, context, part);
    arena_free(&scratch);
    return status;
}

/* How much better the model does than the models that were chosen without each part. Those are
 * calibrated differently, which would spoil a ranking of all rows, so a metric of ranks is compared
 * part by part. */
static ci_status measure_optimism(finale *end, const audit *check, predictions chosen,
                                  double *optimism) {
    const plan *folds = &end->search->plan;
    const objective *wanted = &end->search->objective;
    size_t parts = wanted->goal == GOAL_METRIC && metric_ranks(wanted->metric) ? check->parts : 1;
    double *weights = arena_unset(&end->scratch, folds->held, sizeof *weights), compared = 0;
    if (!weights)
        return CI_ERROR_MEMORY;
    predictions nested = check->nested;
    chosen.weights = nested.weights = weights;
    *optimism = 0;
    for (size_t part = 0; part < parts; part++) {
        double with, without;
        for (size_t i = 0; i < folds->held; i++)
            weights[i] = check->part_of[folds->rows[i]] % parts == part ? folds->weights[i] : 0;
        CI_TRY(objective_score(wanted, &chosen, &with));
        CI_TRY(objective_score(wanted, &nested, &without));
        if (!isnan(with - without))
            *optimism += (with - without - *optimism) / ++compared;
    }
    return CI_OK;
}

ci_status estimate_unseen(finale *end, const predictions *held_out) {
    const ci_search *search = end->search;
    const plan *folds = &search->plan;
    audit check = {.end = end, .part_of = arena_zeroed(&end->scratch, folds->table.data->rows, 1)};
    if (!check.part_of)
        return CI_ERROR_MEMORY;
    CI_TRY(predictions_init(&end->scratch, folds->table.classes, folds->held, &check.nested));
    check.nested.truth = folds->truth;
    check.nested.weights = folds->weights;
    assign_parts(&check);
    CI_TRY(pool_for(end->run.pool, check.parts, predict_part, &check));
    double chosen, optimism, error;
    CI_TRY(objective_score(&search->objective, held_out, &chosen));
    CI_TRY(measure_optimism(end, &check, *held_out, &optimism));
    CI_TRY(standard_error(end, check.nested, &error));
    double score = chosen - CORRECTED_SHARE * fmax(optimism, 0), chance;
    if (search->objective.goal != GOAL_CUSTOM) { /* whose range is unknown */
        CI_TRY(score_by_chance(end, *held_out, &chance));
        double perfect = search->objective.goal == GOAL_COST ? 0 : 1;
        score += (chance - score) *
                 doubt_of(chosen - fmax(optimism, 0) - chance, perfect - chance, error);
    }
    end->result->estimate = with_interval(search, score, error);
    return CI_OK;
}
