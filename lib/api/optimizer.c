/* Minimising the host's own function. */
#include "api/builtins.h"
#include "base/hash.h"
#include "search/proposer.h"

#include <string.h>

enum { MAX_AXES = 1000, MAX_CHOICES = 10000 };

struct ci_optimizer {
    arena memory;
    ci_registry *registry;
    axis_list axes;
    proposer proposer;
    double told[MAX_AXES];
};

static ci_status identify(void *context, const double *point, uint64_t *digest) {
    const ci_optimizer *optimizer = context;
    *digest = hash_bytes(0, point, optimizer->axes.count * sizeof *point);
    return CI_OK;
}

static ci_status init(ci_optimizer *made, const ci_registry *registry, const char *text,
                      uint64_t seed) {
    CI_TRY(registry_or_builtins(registry, &made->registry));
    step *chosen;
    CI_TRY(pipeline_parse(&(parser){&made->memory, made->registry, NULL}, text, CI_OPTIMIZER,
                          &chosen));
    made->proposer = (proposer){.memory = &made->memory,
                                .registry = made->registry,
                                .optimizer = chosen,
                                .axes = &made->axes,
                                .seed = seed,
                                .identify = identify,
                                .context = made};
    return CI_OK;
}

ci_status ci_optimizer_new(const ci_registry *registry, const char *text, uint64_t seed,
                           ci_optimizer **optimizer) {
    REQUIRE_OUTPUT(optimizer);
    REQUIRE(text);
    ci_optimizer *made = arena_owner(sizeof *made);
    ci_status status = made ? init(made, registry, text, seed) : CI_ERROR_MEMORY;
    if (status == CI_OK)
        *optimizer = made;
    else
        ci_optimizer_free(made);
    return status;
}

static ci_status check_unstarted(const ci_optimizer *optimizer) {
    if (optimizer->proposer.proposals || optimizer->proposer.count)
        return FAIL(CI_ERROR_ARGUMENT, "the axes cannot change after the first ask or tell");
    return CI_OK;
}

ci_status ci_optimizer_add_axis(ci_optimizer *optimizer, ci_axis_kind kind, double low,
                                double high) {
    REQUIRE(optimizer);
    CI_TRY(check_unstarted(optimizer));
    if (optimizer->axes.count == MAX_AXES)
        return FAIL(CI_ERROR_ARGUMENT, "an optimizer is limited to %d axes", MAX_AXES);
    if ((unsigned)kind > CI_AXIS_CHOICE)
        return FAIL(CI_ERROR_ARGUMENT, "%d is no ci_axis_kind", kind);
    if (!(low <= high) || !isfinite(high - low))
        return FAIL(CI_ERROR_ARGUMENT, "an axis needs finite bounds in order, not %g and %g", low,
                    high);
    if ((kind == CI_AXIS_LOG_REAL || kind == CI_AXIS_LOG_INTEGER) && low <= 0)
        return FAIL(CI_ERROR_ARGUMENT, "a log axis starts above zero, not at %g", low);
    if (kind >= CI_AXIS_INTEGER && (low != floor(low) || high != floor(high)))
        return FAIL(CI_ERROR_ARGUMENT, "this axis needs whole bounds, not %g and %g", low, high);
    if (kind == CI_AXIS_CHOICE && (low != 0 || high >= MAX_CHOICES))
        return FAIL(CI_ERROR_ARGUMENT, "a choice runs from 0 to at most %d, not from %g to %g",
                    MAX_CHOICES - 1, low, high);
    return axis_list_add(&optimizer->axes, &optimizer->memory,
                         (ci_axis){.kind = kind, .low = low, .high = high});
}

ci_status ci_optimizer_add_condition(ci_optimizer *optimizer, size_t axis, size_t parent,
                                     size_t choice) {
    REQUIRE(optimizer);
    CI_TRY(check_unstarted(optimizer));
    if (axis >= optimizer->axes.count || parent >= axis)
        return FAIL(CI_ERROR_ARGUMENT, "axis %zu must exist, and its parent %zu come before it",
                    axis, parent);
    ci_axis *child = (ci_axis *)optimizer->axes.items[axis];
    const ci_axis *above = optimizer->axes.items[parent];
    if (above->kind != CI_AXIS_CHOICE || (double)choice > above->high)
        return FAIL(CI_ERROR_ARGUMENT, "axis %zu has no choice %zu", parent, choice);
    if (child->when && child->parent != parent)
        return FAIL(CI_ERROR_ARGUMENT, "axis %zu already depends on axis %zu", axis, child->parent);
    bool *when = child->when
                     ? (bool *)child->when
                     : arena_zeroed(&optimizer->memory, (size_t)above->high + 1, sizeof *when);
    if (!when)
        return CI_ERROR_MEMORY;
    when[choice] = true;
    child->when = when;
    child->parent = parent;
    return CI_OK;
}

static ci_status check_axes(const ci_optimizer *optimizer) {
    return optimizer->axes.count ? CI_OK : FAIL(CI_ERROR_ARGUMENT, "add an axis first");
}

ci_status ci_optimizer_ask(ci_optimizer *optimizer, double *point) {
    REQUIRE(optimizer);
    REQUIRE(point);
    CI_TRY(check_axes(optimizer));
    bool found;
    CI_TRY(proposer_next(&optimizer->proposer, point, &found));
    return found ? CI_OK : FAIL(CI_STOPPED, "every point has been proposed");
}

ci_status ci_optimizer_tell(ci_optimizer *optimizer, const double *point, double loss) {
    REQUIRE(optimizer);
    REQUIRE(point);
    CI_TRY(check_axes(optimizer));
    memcpy(optimizer->told, point, optimizer->axes.count * sizeof *point);
    CI_TRY(point_tidy(&optimizer->axes, CI_ERROR_ARGUMENT, optimizer->told));
    uint64_t digest;
    bool fresh;
    CI_TRY(identify(optimizer, optimizer->told, &digest));
    CI_TRY(digest_set_add(&optimizer->proposer.seen, &optimizer->memory, digest, &fresh));
    return proposer_record(&optimizer->proposer, optimizer->told, loss);
}

double ci_optimizer_best(const ci_optimizer *optimizer, double *point) {
    if (!optimizer || optimizer->proposer.count == 0)
        return NAN;
    const proposer *history = &optimizer->proposer;
    size_t best = 0, size = optimizer->axes.count;
    for (size_t i = 1; i < history->count; i++)
        best = history->losses[i] < history->losses[best] ? i : best;
    if (history->losses[best] == INFINITY)
        return NAN;
    if (point)
        memcpy(point, history->points + best * size, size * sizeof *point);
    return history->losses[best];
}

void ci_optimizer_free(ci_optimizer *optimizer) {
    if (!optimizer)
        return;
    ci_registry_free(optimizer->registry);
    arena_free(&optimizer->memory);
}
