/* Tuning where a model decides.
 *
 * With few rare rows, the cut that scores best on them is mostly luck. So a row counts partly as
 * its label and partly as its calibrated probability, and the label's part grows with the rare
 * rows.
 */
#include "search/blend.h"

#include "base/order.h"
#include "base/sizes.h"

static double sigmoid(double logit) { return 1 / (1 + exp(-logit)); }

/* The visible rows from the most to the least positive. A key is minus the positive class's logit.
 */
typedef struct ranking {
    const panel *seen;
    double sign; /* of a pooled logit that favours the positive class */
    double *keys;
    uint32_t *order;
    size_t count;
    double slope, offset; /* from minus a key to the logit of the smooth probability */
} ranking;

static ci_status rank_rows(arena *scratch, const float *pooled, ranking *made) {
    size_t rows = made->seen->rows;
    if (!(made->keys = arena_unset(scratch, rows, sizeof *made->keys)))
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < rows; i++) {
        bool visible = made->seen->weights[i] > 0;
        made->keys[i] = visible ? -made->sign * pooled[i] : INFINITY;
        made->count += visible;
    }
    made->order = order_of(scratch, made->keys, rows);
    return made->order ? CI_OK : CI_ERROR_MEMORY;
}

static void raise_alarm(confusion *cut, double weight, double positive) {
    *cut = (confusion){cut->hits + weight * positive, fmax(0, cut->misses - weight * positive),
                       cut->false_alarms + weight * (1 - positive),
                       fmax(0, cut->rejections - weight * (1 - positive))};
}

/* The key of a row whose alarm would neither help nor harm at this cut, or NaN. */
static double break_even(const ranking *ranked, confusion cut) {
    const objective *wanted = ranked->seen->objective;
    double sliver = 1e-6 * (cut.hits + cut.misses), now = objective_of_cut(wanted, cut);
    confusion hit = cut, false_alarm = cut;
    raise_alarm(&hit, sliver, 1);
    raise_alarm(&false_alarm, sliver, 0);
    double gain = objective_of_cut(wanted, hit) - now,
           harm = now - objective_of_cut(wanted, false_alarm);
    return gain > 0 && harm > 0 ? (ranked->offset - log(harm / gain)) / ranked->slope : NAN;
}

/* `soft` has room for a value per row. */
static double best_key(const ranking *ranked, double *soft) {
    const panel *seen = ranked->seen;
    const int *y = seen->plan->y;
    int positive = (int)seen->plan->table.classes.positive;
    double trust = seen->smooth.rarest / (seen->smooth.rarest + 300);
    confusion cut = {0}, actual = {0};
    for (size_t at = 0; at < ranked->count; at++) {
        size_t i = ranked->order[at];
        soft[i] = trust * (y[i] == positive) +
                  (1 - trust) * sigmoid(ranked->offset - ranked->slope * ranked->keys[i]);
        cut.misses += seen->weights[i] * soft[i];
        cut.rejections += seen->weights[i] * (1 - soft[i]);
        *(y[i] == positive ? &actual.misses : &actual.rejections) += seen->weights[i];
    }
    double best = -INFINITY, inside = 0, outside = 0;
    confusion best_cut = cut;
    for (size_t at = 0; at < ranked->count; at++) {
        size_t i = ranked->order[at];
        raise_alarm(&cut, seen->weights[i], soft[i]);
        raise_alarm(&actual, seen->weights[i], y[i] == positive);
        double key = ranked->keys[i];
        double next = at + 1 < ranked->count ? ranked->keys[ranked->order[at + 1]] : key + 1;
        double merit = next > key ? objective_of_cut(seen->objective, cut) : -INFINITY;
        if (seen->objective->goal == GOAL_PRECISION) /* a promise, which the labels must keep too */
            merit = fmin(merit, objective_of_cut(seen->objective, actual));
        if (merit > best) {
            best = merit;
            best_cut = cut;
            inside = key;
            outside = next;
        }
    }
    double even = break_even(ranked, best_cut), margin = (outside - inside) / 20;
    return isnan(even) ? (inside + outside) / 2
                       : fmin(fmax(even, inside + margin), outside - margin);
}

static double threshold_at(const ranking *ranked, const double *natural, double key) {
    return sigmoid(ranked->sign * natural[1] - natural[0] * key);
}

/* The host's metric is a black box, so try cuts just below evenly spaced positive rows. */
static ci_status try_thresholds(const ranking *ranked, const double *natural, blend *mix) {
    enum { CUTS = 40 };
    const panel *seen = ranked->seen;
    const int *y = seen->plan->y;
    int positive = (int)seen->plan->table.classes.positive;
    size_t positives = 0, passed = 0;
    for (size_t at = 0; at < ranked->count; at++)
        positives += y[ranked->order[at]] == positive;
    double chosen = mix->decision.threshold, best, score;
    CI_TRY(blend_score(seen, mix, false, &best));
    for (size_t at = 0; at < ranked->count; at++) {
        if (y[ranked->order[at]] != positive || (positives - ++passed) % divide_up(positives, CUTS))
            continue;
        double key = ranked->keys[ranked->order[at]];
        size_t next = at;
        while (next < ranked->count && ranked->keys[ranked->order[next]] == key)
            next++;
        double outside = next < ranked->count ? ranked->keys[ranked->order[next]] : key + 1;
        mix->decision.threshold = threshold_at(ranked, natural, (key + outside) / 2);
        CI_TRY(blend_score(seen, mix, false, &score));
        if (score > best || isnan(best)) {
            best = score;
            chosen = mix->decision.threshold;
        }
    }
    mix->decision.threshold = chosen;
    return CI_OK;
}

static ci_status tune_threshold(arena *scratch, const panel *seen, const float *pooled,
                                const double *smooth, const double *natural, blend *mix) {
    const double *scales = seen->smooth.scales;
    double sign = seen->plan->table.classes.positive ? 1 : -1;
    ranking ranked = {.seen = seen,
                      .sign = sign,
                      .slope = smooth[0],
                      .offset = sign * (smooth[1] - log(scales[1] / scales[0]))};
    CI_TRY(rank_rows(scratch, pooled, &ranked));
    if (seen->objective->goal == GOAL_CUSTOM)
        return try_thresholds(&ranked, natural, mix);
    double *soft = arena_unset(scratch, seen->rows, sizeof *soft);
    if (!soft)
        return CI_ERROR_MEMORY;
    mix->decision.threshold = threshold_at(&ranked, natural, best_key(&ranked, soft));
    return CI_OK;
}

/* A power of 0 picks the likeliest class, and 1 treats the classes as equally likely. */
static void set_factors(const panel *seen, double power, decision *made) {
    const targets *smooth = &seen->smooth;
    for (size_t c = 0; c < smooth->classes; c++)
        made->factors[c] =
            smooth->shares[c] > 0 ? pow(smooth->scales[c] / smooth->shares[c], power) : 0;
}

static ci_status tune_factors(const panel *seen, blend *mix) {
    double chosen = 1, best = -INFINITY, score;
    objective wanted = *seen->objective;
    if (wanted.metric == METRIC_AVERAGE_PRECISION)
        wanted.metric = METRIC_F1;
    panel deciding = *seen;
    deciding.objective = &wanted;
    for (int thirds = 0; thirds <= 3 && objective_balance(&wanted) < 1; thirds++) {
        set_factors(seen, thirds / 3.0, &mix->decision);
        CI_TRY(blend_score(&deciding, mix, false, &score));
        chosen = score > best ? thirds / 3.0 : chosen;
        best = fmax(score, best);
    }
    set_factors(seen, chosen, &mix->decision);
    return CI_OK;
}

ci_status tune_decision(const panel *seen, const float *pooled, const double *smooth,
                        const double *natural, blend *mix) {
    const objective *wanted = seen->objective;
    if (seen->smooth.classes > 2)
        return tune_factors(seen, mix);
    if (wanted->goal == GOAL_COST) { /* Elkan, "The foundations of cost-sensitive learning", 2001 */
        mix->decision.threshold = wanted->cost_fp / (wanted->cost_fp + wanted->cost_fn);
        return CI_OK;
    }
    arena scratch = {0};
    ci_status status = tune_threshold(&scratch, seen, pooled, smooth, natural, mix);
    arena_free(&scratch);
    return status;
}
