/* Choosing which pipelines to average, by forward selection (Caruana, Niculescu-Mizil, Crew and
 * Ksikes, ICML 2004): start with the best, and add whichever then gives the mean the least loss.
 *
 * Few rare rows cannot tell good pipelines apart, and then a wider average is the safer one. So
 * members are added until the loss is worse than its best by more than one part in the rare rows.
 */
#include "search/blend.h"

#include <float.h>

typedef struct chooser {
    const panel *seen;
    const candidate *candidates;
    size_t count, cells;
    double *losses; /* of each alone; infinite once it is taken */
    float *scaled;  /* count x cells calibrated logits, then the members' sum */
} chooser;

static ci_status judge_by_score(arena *scratch, const chooser *from, size_t index) {
    const panel *seen = from->seen;
    double score = -from->candidates[index].loss;
    if (seen->weights != seen->plan->weights) {
        blend alone = {.count = 1, .members = {&from->candidates[index]}};
        CI_TRY(blend_fit(scratch, seen, &alone));
        CI_TRY(blend_score(seen, &alone, false, &score));
    }
    from->losses[index] = isnan(score) ? DBL_MAX : -score;
    return CI_OK;
}

static ci_status judge_each(arena *scratch, chooser *from) {
    const targets *aim = &from->seen->smooth;
    bool smooth = objective_is_smooth(from->seen->objective);
    double *fit = arena_unset(scratch, aim->classes, sizeof *fit);
    from->losses = arena_unset(scratch, from->count, sizeof *from->losses);
    from->scaled = arena_zeroed(scratch, smooth ? from->count + 1 : 0, from->cells * sizeof(float));
    if (!fit || !from->losses || !from->scaled)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < from->count; i++) {
        if (!smooth) {
            CI_TRY(judge_by_score(scratch, from, i));
            continue;
        }
        CI_TRY(calibrate(aim, from->candidates[i].logits, fit, &from->losses[i]));
        calibration_apply(aim, from->candidates[i].logits, fit, from->scaled + i * from->cells);
    }
    return CI_OK;
}

/* Without a smooth loss, the members are simply the best by score. */
static void add_members(const chooser *from, size_t most, blend *mix) {
    const targets *aim = &from->seen->smooth;
    bool smooth = objective_is_smooth(from->seen->objective);
    float *sum = smooth ? from->scaled + from->count * from->cells : NULL;
    double lowest = INFINITY;
    for (mix->count = 0; mix->count < most && mix->count < from->count; mix->count++) {
        size_t best = 0;
        double best_loss = INFINITY;
        for (size_t i = 0; i < from->count; i++) {
            double loss = from->losses[i];
            if (smooth && mix->count > 0 && !isinf(loss))
                loss = loss_of_mean(aim, sum, from->scaled + i * from->cells, mix->count + 1);
            best = loss < best_loss ? i : best;
            best_loss = fmin(loss, best_loss);
        }
        if (smooth && best_loss > lowest * (1 + 1 / aim->rarest))
            return;
        lowest = fmin(lowest, best_loss);
        mix->members[mix->count] = &from->candidates[best];
        from->losses[best] = INFINITY;
        for (size_t at = 0; smooth && at < from->cells; at++)
            sum[at] += from->scaled[best * from->cells + at];
    }
}

ci_status blend_choose(arena *memory, const panel *seen, const candidate *candidates, size_t count,
                       size_t most, blend *mix) {
    arena scratch = {0};
    chooser from = {seen, candidates, count, plan_logits(seen->plan, seen->rows), NULL, NULL};
    ci_status status = judge_each(&scratch, &from);
    if (status == CI_OK)
        add_members(&from, most, mix);
    arena_free(&scratch);
    return status == CI_OK ? blend_fit(memory, seen, mix) : status;
}
