/* Choosing which pipelines to average. */
#include "search/blend.h"

#include "base/order.h"

static ci_status judge(arena *scratch, const panel *seen, const candidate *one, double *loss) {
    if (objective_is_smooth(seen->objective)) {
        double *fit = arena_unset(scratch, seen->smooth.classes, sizeof *fit);
        return fit ? calibrate(&seen->smooth, one->logits, fit, loss) : CI_ERROR_MEMORY;
    }
    blend alone = {.count = 1, .members = {one}};
    CI_TRY(blend_fit(scratch, seen, &alone));
    CI_TRY(blend_score(seen, &alone, false, loss));
    *loss = isnan(*loss) ? INFINITY : -*loss;
    return CI_OK;
}

static ci_status pick_members(arena *scratch, const panel *seen, const candidate *candidates,
                              size_t count, size_t most, blend *mix) {
    double *losses = arena_unset(scratch, count, sizeof *losses);
    if (!losses)
        return CI_ERROR_MEMORY;
    bool sees_all = seen->weights == seen->plan->weights;
    for (size_t i = 0; i < count; i++) {
        losses[i] = candidates[i].loss;
        if (!sees_all)
            CI_TRY(judge(scratch, seen, &candidates[i], &losses[i]));
    }
    const uint32_t *order = order_of(scratch, losses, count);
    if (!order)
        return CI_ERROR_MEMORY;
    mix->count = 0;
    for (size_t rank = 0; rank < count && mix->count < most; rank++) {
        const candidate *next = &candidates[order[rank]];
        size_t relatives = 0;
        for (size_t m = 0; m < mix->count; m++)
            relatives += candidate_family(mix->members[m]) == candidate_family(next);
        if (relatives < 2)
            mix->members[mix->count++] = next;
    }
    return CI_OK;
}

ci_status blend_choose(arena *memory, const panel *seen, const candidate *candidates, size_t count,
                       size_t most, blend *mix) {
    arena scratch = {0};
    ci_status status = pick_members(&scratch, seen, candidates, count, most, mix);
    arena_free(&scratch);
    return status == CI_OK ? blend_fit(memory, seen, mix) : status;
}
