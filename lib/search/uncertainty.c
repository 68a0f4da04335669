#include "search/uncertainty.h"

#include "base/sizes.h"

/* Rows that must stay together: a group, or else the repeats of one row. */
static uint64_t unit_of(const plan *folds, size_t held) {
    const int *groups = folds->table.data->groups;
    return groups ? (uint32_t)groups[folds->rows[held]] : folds->rows[held];
}

/* By the Bayesian bootstrap (Rubin, 1981), which reweighs rows and so never loses a class. */
ci_status standard_error(finale *end, predictions resampled, double *error) {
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
estimate with_interval(const ci_search *search, double score, double error) {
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

/* What these predictions score against shuffled labels. */
ci_status score_by_chance(finale *end, predictions shuffled, double *chance) {
    size_t rows = shuffled.rows, draws = smaller(40, larger(2, 40000 / rows));
    int *truth = arena_copy(&end->scratch, shuffled.truth, rows, sizeof *truth);
    double *weights = arena_copy(&end->scratch, shuffled.weights, rows, sizeof *weights), score;
    if (!truth || !weights)
        return CI_ERROR_MEMORY;
    shuffled.truth = truth;
    shuffled.weights = weights;
    rng stream = {0};
    *chance = 0;
    for (size_t draw = 0; draw < draws; draw++) {
        for (size_t i = 0; i < rows; i++) {
            size_t j = rng_below(&stream, i + 1);
            int label = truth[i];
            double weight = weights[i];
            truth[i] = truth[j], weights[i] = weights[j];
            truth[j] = label, weights[j] = weight;
        }
        CI_TRY(objective_score(&end->search->objective, &shuffled, &score));
        *chance += score / (double)draws;
    }
    return CI_OK;
}

/* The probability that there is no signal, from even odds against a gain that is uniform up to
 * `room`. On noise, folds that share their training rows double a score's variance. */
double doubt_of(double gain, double room, double error) {
    double spread = M_SQRT2 * error, z = gain / spread;
    if (!(spread > 0 && room > 0))
        return 0;
    double none = exp(-z * z / 2) / (spread * sqrt(2 * M_PI)), some = erfc(-z / M_SQRT2) / 2 / room;
    return none + some > 0 ? none / (none + some) : 1;
}
