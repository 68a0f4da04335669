#include "search/blend.h"

#include <string.h>

ci_status panel_init(arena *memory, const plan *folds, const objective *wanted, size_t rows,
                     const double *weights, panel *made) {
    *made = (panel){folds, wanted, rows, weights, {0}};
    if (!wanted->tuned)
        return CI_OK;
    return targets_init(memory, folds->y, weights, rows, folds->table.classes.count, folds->repeats,
                        objective_balance(wanted), &made->smooth);
}

static ci_status pool_and_tune(arena *scratch, const panel *seen, blend *mix) {
    const plan *folds = seen->plan;
    size_t classes = folds->table.classes.count, cells = plan_logits(folds, seen->rows);
    float *pooled = arena_zeroed(scratch, cells, sizeof *pooled);
    double *smooth = arena_unset(scratch, classes, 2 * sizeof *smooth), unused;
    if (!pooled || !smooth)
        return CI_ERROR_MEMORY;
    for (size_t m = 0; m < mix->count; m++) {
        const float *logits = mix->members[m]->logits;
        mix->weights[m] = 1;
        if (mix->count > 1) {
            CI_TRY(calibrate(&seen->smooth, logits, smooth, &unused));
            mix->weights[m] = smooth[0] / (double)mix->count;
        }
        for (size_t i = 0; i < cells; i++)
            pooled[i] += (float)mix->weights[m] * logits[i];
    }
    targets own;
    double *natural = smooth + classes;
    CI_TRY(calibrate(&seen->smooth, pooled, smooth, &mix->loss));
    CI_TRY(targets_init(scratch, folds->y, seen->weights, seen->rows, classes, folds->repeats, 0,
                        &own));
    CI_TRY(calibrate(&own, pooled, natural, &unused));
    for (size_t m = 0; m < mix->count; m++)
        mix->weights[m] *= natural[0];
    memcpy(mix->decision.offsets + 1, natural + 1, (classes - 1) * sizeof *natural);
    mix->decision.tuned = true;
    return tune_decision(seen, pooled, smooth, natural, mix);
}

ci_status blend_fit(arena *memory, const panel *seen, blend *mix) {
    CI_TRY(decision_init(memory, seen->plan->table.classes, &mix->decision));
    mix->weights[0] = 1;
    mix->loss = 0;
    if (!seen->objective->tuned)
        return CI_OK;
    arena scratch = {0};
    ci_status status = pool_and_tune(&scratch, seen, mix);
    arena_free(&scratch);
    return status;
}

ci_status blend_predict(arena *memory, const plan *folds, const blend *mix, size_t rows,
                        predictions *made) {
    size_t classes = folds->table.classes.count;
    CI_TRY(predictions_init(memory, folds->table.classes, rows, made));
    double *inner = arena_zeroed(memory, rows, classes * sizeof *inner);
    if (!inner)
        return CI_ERROR_MEMORY;
    for (size_t m = 0; m < mix->count; m++)
        logits_add(mix->members[m]->logits, rows, classes, mix->weights[m], inner);
    decision_probabilities(&mix->decision, inner, rows);
    decision_apply(&mix->decision, inner, rows, made->predicted, made->probabilities);
    made->truth = folds->truth;
    made->weights = folds->weights;
    arena_release(memory, inner);
    return CI_OK;
}

static ci_status mean_over_folds(const panel *seen, const predictions *all, double *score) {
    double sum = 0, scored = 0;
    for (const split *fold = seen->plan->splits; fold->offset < seen->rows; fold++) {
        predictions part = *all;
        part.rows = fold[1].offset - fold->offset;
        part.truth += fold->offset;
        part.weights += fold->offset;
        part.predicted += fold->offset;
        part.probabilities += fold->offset * all->classes;
        CI_TRY(objective_score(seen->objective, &part, score));
        sum += isnan(*score) ? 0 : *score;
        scored += !isnan(*score);
    }
    *score = scored > 0 ? sum / scored : NAN;
    return CI_OK;
}

ci_status panel_score(const panel *seen, predictions made, bool per_fold, double *score) {
    made.weights = seen->weights;
    return per_fold ? mean_over_folds(seen, &made, score)
                    : objective_score(seen->objective, &made, score);
}

ci_status blend_score(const panel *seen, const blend *mix, bool per_fold, double *score) {
    arena scratch = {0};
    predictions made;
    ci_status status = blend_predict(&scratch, seen->plan, mix, seen->rows, &made);
    if (status == CI_OK)
        status = panel_score(seen, made, per_fold, score);
    arena_free(&scratch);
    return status;
}
