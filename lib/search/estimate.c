/* The score to expect on unseen rows.
 *
 * The model was chosen, calibrated and thresholded on the held-out rows, so its score on them runs
 * high. To correct that, the rows are cut into parts, and each part is predicted by a model whose
 * every choice is made again without it. Stored logits make this free of refitting (after
 * Tsamardinos, Greasidou and Borboudakis, Machine Learning 2018).
 */
#include "search/result.h"

#include "base/sizes.h"

#include <string.h>

enum { PARTS = 5 };

typedef struct audit {
    const finale *end;
    size_t parts;
    unsigned char *part_of; /* per row of the dataset */
    predictions nested;
} audit;

/* Rows that must stay together: a group, or else the repeats of one row. */
static uint64_t unit_of(const plan *folds, size_t held) {
    const int *groups = folds->table.data->groups;
    return groups ? (uint32_t)groups[folds->rows[held]] : folds->rows[held];
}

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

/* By the Bayesian bootstrap (Rubin, 1981), which reweighs rows and so never loses a class. */
static ci_status standard_error(finale *end, predictions resampled, double *error) {
    const plan *folds = &end->search->plan;
    size_t draws = smaller(200, larger(20, 400000 / plan_logits(folds, folds->held)));
    double *weights = arena_unset(&end->scratch, folds->held, sizeof *weights);
    if (!weights)
        return CI_ERROR_MEMORY;
    resampled.weights = weights;
    double count = 0, mean = 0, squares = 0, score;
    for (size_t draw = 0; draw < draws; draw++) {
        for (size_t i = 0; i < folds->held; i++) {
            rng stream = {seed_for(draw, unit_of(folds, i))};
            weights[i] = folds->weights[i] * -logf((float)rng_unit(&stream) + 1e-30F);
        }
        CI_TRY(objective_score(&end->search->objective, &resampled, &score));
        if (isnan(score))
            continue;
        double step_size = score - mean;
        mean += step_size / ++count;
        squares += step_size * (score - mean);
    }
    *error = sqrt(squares / fmax(count - 1, 1));
    return CI_OK;
}

/* A bounded metric gets Wilson's interval for the number of rows that its error implies. That stays
 * in bounds, and stays wide where a few rare rows happen to be all right. */
static estimate with_interval(const ci_search *search, double score, double error) {
    const double z = 1.96;
    const objective *wanted = &search->objective;
    if (wanted->goal == GOAL_CUSTOM || wanted->goal == GOAL_COST) {
        double high = score + z * error;
        return (estimate){score, score - z * error,
                          wanted->goal == GOAL_COST ? fmin(high, 0) : high};
    }
    const labels *table = &search->plan.table;
    double lowest = wanted->metric == METRIC_MCC ? -1 : 0, span = 1 - lowest;
    score = fmax(score, lowest);
    double p = (score - lowest) / span, variance = error * error / (span * span);
    double most = (p > 0.5 ? 3 : 10) * (double)table->class_rows[table->classes.count - 1];
    double rows = variance > 1e-12 && p * (1 - p) > 0 ? p * (1 - p) / variance : most;
    double pull = z * z / fmin(rows, most * (double)(table->classes.count - 1));
    double centre = (p + pull / 2) / (1 + pull);
    double half = sqrt(pull * p * (1 - p) + pull * pull / 4) / (1 + pull);
    return (estimate){score, fmin(score, lowest + span * fmax(centre - half, 0)),
                      fmax(score, lowest + span * fmin(centre + half, 1))};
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
    end->result->estimate = with_interval(search, chosen - fmax(optimism, 0), error);
    return CI_OK;
}
