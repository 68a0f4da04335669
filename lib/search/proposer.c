#include "search/proposer.h"

#include "numeric/axes.h"

#include <string.h>

ci_status axis_list_add(axis_list *list, arena *memory, ci_axis axis) {
    CI_TRY(
        arena_reserve(memory, &list->items, &list->capacity, list->count + 1, sizeof(ci_axis *)));
    if (!(list->items[list->count] = arena_copy(memory, &axis, 1, sizeof axis)))
        return CI_ERROR_MEMORY;
    list->count++;
    return CI_OK;
}

ci_status point_tidy(const axis_list *axes, ci_status blame, double *point) {
    for (size_t a = 0; a < axes->count; a++) {
        const ci_axis *axis = axes->items[a];
        if (!axis_is_active(axis, point) || (axis->optional && isnan(point[a]))) {
            point[a] = NAN;
            continue;
        }
        point[a] = (axis_is_whole(axis) ? round(point[a]) : point[a]) + 0;
        if (!(point[a] >= axis->low && point[a] <= axis->high))
            return FAIL(blame, "the value %g is outside axis %zu, which runs from %g to %g",
                        point[a], a, axis->low, axis->high);
    }
    return CI_OK;
}

static ci_status ask_optimizer(proposer *from, size_t repeats, double *point) {
    const axis_list *axes = from->axes;
    const ci_history history = {axes->count,  axes->items,     from->count, from->points,
                                from->losses, from->proposals, repeats};
    for (size_t a = 0; a < axes->count; a++)
        point[a] = NAN;
    const runtime run = {.registry = from->registry};
    const call root = call_root(&run, NULL, 0);
    call asking =
        call_step(&root, from->optimizer, &(ci_rows){0}, seed_for(from->seed, from->proposals));
    ci_status status = asking.component->propose(&asking.api, &history, point);
    if (status == CI_OK)
        status = point_tidy(axes, CI_ERROR_PLUGIN, point);
    from->proposals += status == CI_OK;
    return call_end_component(&asking, status);
}

static ci_status claim(proposer *from, const double *point, bool *fresh) {
    uint64_t digest;
    CI_TRY(from->identify(from->context, point, &digest));
    return digest_set_add(&from->seen, from->memory, digest, fresh);
}

/* The last points of a finite space are slow to find by chance, so they are taken in turn. */
static ci_status walk(proposer *from, double *point, bool *finite, bool *found) {
    lattice all = {from->axes->items, from->axes->count, INFINITY, false,
                   arena_unset(from->memory, from->axes->count, sizeof(double))};
    if (!all.sizes)
        return CI_ERROR_MEMORY;
    double size = lattice_measure(&all);
    *finite = size < 1e6;
    ci_status status = CI_OK;
    while (*finite && !*found && status == CI_OK && (double)from->walked < size) {
        lattice_point(&all, (double)from->walked++, point);
        status = claim(from, point, found);
    }
    arena_release(from->memory, all.sizes);
    return status;
}

ci_status proposer_next(proposer *from, double *point, bool *found) {
    enum { PATIENCE = 30, LAST_PATIENCE = 1000 };
    bool orderly = step_has(from->optimizer, CI_DETERMINISTIC), finite = false;
    *found = false;
    for (size_t repeats = 0; repeats < LAST_PATIENCE && !*found && !finite; repeats++) {
        ci_status status = ask_optimizer(from, repeats, point);
        if (status != CI_OK)
            return status == CI_STOPPED ? CI_OK : status;
        CI_TRY(claim(from, point, found));
        if (!*found && repeats == PATIENCE && !orderly)
            CI_TRY(walk(from, point, &finite, found));
    }
    return CI_OK;
}

ci_status proposer_record(proposer *to, const double *point, double loss) {
    size_t size = to->axes->count;
    CI_TRY(arena_reserve(to->memory, &to->points, &to->point_capacity, (to->count + 1) * size,
                         sizeof *point));
    CI_TRY(arena_reserve(to->memory, &to->losses, &to->loss_capacity, to->count + 1, sizeof loss));
    memcpy(to->points + to->count * size, point, size * sizeof *point);
    to->losses[to->count++] = isnan(loss) ? INFINITY : loss;
    return CI_OK;
}
