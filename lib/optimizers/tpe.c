/* The tree-structured Parzen estimator (Bergstra, Bardenet, Bengio and Kégl, NIPS 2011).
 *
 * Past trials are split into the good and the rest, and each part gets a Parzen density: l and g.
 * Of some candidates drawn from l, the one with the highest l(x) / g(x) is proposed. Axes that are
 * active together share one joint density, which learns only from trials in which they were active,
 * and better trials weigh more (Watanabe, arXiv:2304.11127).
 *
 * The densities know nothing of each other, and so would break up a resampler and a classifier that
 * are good only together. So each proposal keeps some of its groups from one of the best
 * trials.
 */
#include "base/rng.h"
#include "base/sizes.h"
#include "numeric/axes.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_GOOD = 25,
    MOST_MODELS = 10,
    PER_BRANCH = 2,
    BRANCH_CANDIDATES = 2,
    MOST_REST = 400,
    FEWEST_TRIALS = 4,
    MOST_REPEATS = 6
};

typedef struct observation {
    double loss;
    size_t trial;
} observation;

/* Axes that are active together. */
typedef struct group {
    const ci_history *history;
    size_t size;
    size_t *axes;
    rng stream;
    double blur; /* widens the kernels after a repeat */
} group;

/* Kernels at trials' coordinates, and a uniform prior. A coordinate is a choice, or a position from
 * 0 to 1. It is NaN where the trial left the axis alone, and its kernel is then uniform too. */
typedef struct parzen {
    size_t count;
    double *centres, *weights;
    double prior;
    double *widths; /* per axis: a deviation, or for a choice the chance of a uniform draw */
} parzen;

static const ci_axis *axis_of(const group *within, size_t j) {
    return within->history->axes[within->axes[j]];
}

static double coordinate(const ci_axis *axis, double value) {
    return axis->kind == CI_AXIS_CHOICE ? value : axis_position(axis, value);
}

static double kernel_width(const group *within, const ci_axis *axis, size_t count) {
    double values = axis->high - axis->low + 1;
    if (axis->kind == CI_AXIS_CHOICE)
        return fmin(1, within->blur * values / (values + (double)count / 2));
    double width = 0.2 * pow((double)count + 1, -1 / ((double)within->size + 4));
    return within->blur * (axis_is_whole(axis) ? fmax(width, 0.4 / values) : width);
}

static ci_status parzen_init(ci_call *call, const group *within, const observation *trials,
                             size_t count, bool ranked, parzen *made) {
    const ci_history *history = within->history;
    double *room = ci_scratch_unset(call, count + 1, (within->size + 1) * sizeof *room);
    if (!room)
        return CI_ERROR_MEMORY;
    *made =
        (parzen){count, room + count + within->size, room, 1 / ((double)count + 1), room + count};
    for (size_t i = 0; i < count; i++) {
        const double *point = history->points + trials[i].trial * history->axis_count;
        made->weights[i] = made->prior * (ranked ? 2 * (double)(count - i) * made->prior : 1);
        for (size_t j = 0; j < within->size; j++)
            made->centres[i * within->size + j] =
                coordinate(axis_of(within, j), point[within->axes[j]]);
    }
    for (size_t j = 0; j < within->size; j++)
        made->widths[j] = kernel_width(within, axis_of(within, j), count);
    return CI_OK;
}

/* Relative to the uniform density. `room` holds two values per kernel. */
static double density(const group *within, const parzen *of, const double *at, double *room) {
    double *restrict heights = room, *restrict squares = room + of->count;
    memcpy(heights, of->weights, of->count * sizeof *heights);
    memset(squares, 0, of->count * sizeof *squares);
    for (size_t j = 0; j < within->size; j++) {
        const ci_axis *axis = axis_of(within, j);
        const double *centre = of->centres + j;
        double width = of->widths[j], same = width + (1 - width) * (axis->high + 1);
        double peak = 1 / (width * sqrt(2 * M_PI)), sharpness = 0.5 / (width * width);
        for (size_t i = 0; i < of->count; i++, centre += within->size) {
            if (isnan(*centre))
                continue;
            bool chosen = axis->kind == CI_AXIS_CHOICE;
            heights[i] *= !chosen ? peak : *centre == at[j] ? same : width;
            squares[i] += chosen ? 0 : sharpness * (*centre - at[j]) * (*centre - at[j]);
        }
    }
    double sum = of->prior;
    for (size_t i = 0; i < of->count; i++)
        sum += squares[i] == 0   ? heights[i]
               : squares[i] < 40 ? heights[i] * expf((float)-squares[i])
                                 : 0;
    return sum;
}

/* A centre of NaN draws evenly. */
static double draw_near(rng *stream, const ci_axis *axis, double centre, double width) {
    if (isnan(centre) || (axis->kind == CI_AXIS_CHOICE && rng_unit(stream) < width))
        return axis_value(axis, rng_unit(stream));
    if (axis->kind == CI_AXIS_CHOICE)
        return centre;
    double position = centre + width * rng_normal(stream);
    return axis_value(axis, fabs(remainder(position, 2))); /* reflected at 0 and 1 */
}

static void draw_candidate(group *within, const parzen *from, double *values, double *at) {
    size_t kernel = 0;
    double left = rng_unit(&within->stream);
    for (; kernel < from->count && left >= from->weights[kernel]; kernel++)
        left -= from->weights[kernel];
    for (size_t j = 0; j < within->size; j++) {
        double centre = kernel < from->count ? from->centres[kernel * within->size + j] : NAN;
        values[j] = draw_near(&within->stream, axis_of(within, j), centre, from->widths[j]);
        at[j] = coordinate(axis_of(within, j), values[j]);
    }
}

static bool has_loss(const observation *trials, size_t count, double loss) {
    for (size_t i = 0; i < count; i++)
        if (trials[i].loss == loss)
            return true;
    return false;
}

/* Whether two trials agree on the first two choices: in a search, the classifier and resampler. */
static bool same_branch(const ci_history *history, size_t first, size_t second) {
    const double *a = history->points + first * history->axis_count;
    const double *b = history->points + second * history->axis_count;
    for (size_t i = 0, forks = 0; i < history->axis_count && forks < 2; i++) {
        if (history->axes[i]->kind != CI_AXIS_CHOICE)
            continue;
        forks++;
        if (a[i] != b[i] && !(isnan(a[i]) && isnan(b[i])))
            return false;
    }
    return true;
}

/* The good trial that a newcomer must beat: the worst of its branch if that is full, else the last.
 */
static size_t rival_of(const ci_history *history, const observation *trials, size_t good,
                       size_t wanted, size_t per_branch, size_t newcomer) {
    for (size_t i = 0, kin = 0; i < good && per_branch < wanted; i++)
        if (same_branch(history, trials[i].trial, newcomer) && ++kin == per_branch)
            return i;
    return smaller(good, wanted - 1);
}

/* Moves the best trials that did not fail to the front, in order, and returns how many. One that
 * only equals an earlier loss counts with the rest, which drives the search off a plateau. */
static size_t take_good(const ci_history *history, observation *trials, size_t count, size_t wanted,
                        size_t per_branch) {
    size_t good = 0;
    for (size_t i = 0; i < count; i++) {
        observation next = trials[i];
        if (next.loss == INFINITY || (good == wanted && next.loss > trials[good - 1].loss) ||
            has_loss(trials, good, next.loss))
            continue;
        size_t at = rival_of(history, trials, good, wanted, per_branch, next.trial);
        if (at < good && next.loss > trials[at].loss)
            continue;
        good += at == good;
        trials[i] = trials[at];
        for (; at > 0 && trials[at - 1].loss > next.loss; at--)
            trials[at] = trials[at - 1];
        trials[at] = next;
    }
    return good;
}

static bool is_learning(ci_call *call, const ci_history *history) {
    return history->count >= ci_count(call, "startup") && history->repeats < MOST_REPEATS;
}

static ci_status propose_group(ci_call *call, group *within, observation *trials, double *point) {
    const ci_history *history = within->history;
    size_t count = 0, size = within->size;
    for (size_t t = 0; t < history->count; t++)
        if (axis_is_active(axis_of(within, 0), history->points + t * history->axis_count))
            trials[count++] = (observation){history->losses[t], t};
    size_t wanted = (size_t)ceil(ci_real(call, "good") * (double)count);
    /* A choice that stands alone picks a branch. Chosen greedily, one lucky branch would get all.
     */
    const ci_axis *first = axis_of(within, 0);
    bool branches = size == 1 && first->kind == CI_AXIS_CHOICE && !first->optional;
    size_t good = take_good(history, trials, count, smaller(wanted, MOST_GOOD),
                            branches ? PER_BRANCH : MOST_GOOD);
    size_t rest = smaller(count - good, MOST_REST);
    size_t candidates = branches ? BRANCH_CANDIDATES : ci_count(call, "candidates");
    if (count < FEWEST_TRIALS || !is_learning(call, history) ||
        rng_unit(&within->stream) < ci_real(call, "explore"))
        good = rest = 0;
    parzen l, g;
    CI_TRY(parzen_init(call, within, trials, good, true, &l));
    CI_TRY(parzen_init(call, within, trials + count - rest, rest, false, &g));
    double *values = ci_scratch_unset(call, size + MOST_REST, 2 * sizeof *values);
    if (!values)
        return CI_ERROR_MEMORY;
    double *at = values + size, *room = at + size, best = -1;
    for (size_t c = 0; c < (good + rest ? candidates : 1); c++) {
        draw_candidate(within, &l, values, at);
        double ratio = density(within, &l, at, room) / density(within, &g, at, room);
        for (size_t j = 0; j < size && (c == 0 || ratio > best); j++)
            point[within->axes[j]] = values[j];
        best = fmax(ratio, best);
    }
    return CI_OK;
}

static bool same_condition(const ci_history *history, const ci_axis *a, const ci_axis *b) {
    if (!a->when || !b->when)
        return a->when == b->when;
    return a->parent == b->parent &&
           memcmp(a->when, b->when, (size_t)history->axes[a->parent]->high + 1) == 0;
}

/* The point of one of the best trials, the better the likelier; or NULL. */
static const double *pick_model(ci_call *call, group *within, observation *trials) {
    const ci_history *history = within->history;
    for (size_t t = 0; t < history->count; t++)
        trials[t] = (observation){history->losses[t], t};
    size_t good = is_learning(call, history)
                      ? take_good(history, trials, history->count, MOST_MODELS, PER_BRANCH)
                      : 0;
    double drawn = rng_unit(&within->stream);
    return good ? history->points +
                      trials[(size_t)(drawn * drawn * (double)good)].trial * history->axis_count
                : NULL;
}

static bool keep_group(group *within, const double *model, double *point) {
    bool kept = model && rng_unit(&within->stream) < 0.4;
    for (size_t j = 0; j < within->size && kept; j++)
        kept = !isnan(model[within->axes[j]]);
    for (size_t j = 0; j < within->size && kept; j++)
        point[within->axes[j]] = model[within->axes[j]];
    return kept;
}

/* `changed` says whether any group was drawn anew. */
static ci_status fill_point(ci_call *call, group *within, observation *trials, const double *model,
                            double *point, bool *changed) {
    const ci_history *history = within->history;
    size_t count = history->axis_count;
    for (size_t a = 0; a < count; a++)
        point[a] = NAN;
    for (size_t a = 0; a < count; a++) {
        if (!isnan(point[a]) || !axis_is_active(history->axes[a], point))
            continue;
        within->size = 0;
        for (size_t b = a; b < count; b++)
            if (same_condition(history, history->axes[a], history->axes[b]))
                within->axes[within->size++] = b;
        if (keep_group(within, model, point))
            continue;
        CI_TRY(propose_group(call, within, trials, point));
        *changed = true;
    }
    return CI_OK;
}

static ci_status propose(ci_call *call, const ci_history *history, double *point) {
    group within = {.history = history,
                    .axes = ci_scratch(call, history->axis_count, sizeof(size_t)),
                    .stream = {ci_random(call)},
                    .blur = 1 + 0.5 * (double)history->repeats};
    observation *trials = ci_scratch_unset(call, history->count, sizeof *trials);
    if (!within.axes || !trials)
        return CI_ERROR_MEMORY;
    bool changed = false;
    CI_TRY(fill_point(call, &within, trials, pick_model(call, &within, trials), point, &changed));
    return changed ? CI_OK : fill_point(call, &within, trials, NULL, point, &changed);
}

static const ci_param params[] = {
    {"startup", CI_PARAM_INTEGER, "20", "0..", NULL, NULL, "trials to finish before it learns"},
    {"good", CI_PARAM_REAL, "0.1", "0<..1", NULL, NULL,
     "share of the trials that count as good, up to 25"},
    {"explore", CI_PARAM_REAL, "0.1", "0..1", NULL, NULL,
     "share of later draws that are still made at random"},
    {"candidates", CI_PARAM_INTEGER, "12", "1..10000", NULL, NULL,
     "draws to choose each proposal from"},
    {0},
};

const ci_component tpe_component = {
    CI_COMPONENT_HEAD,
    .role = CI_OPTIMIZER,
    .name = "tpe",
    .summary = "Proposes pipelines that resemble the good trials and not the rest",
    .source = "Bergstra, Bardenet, Bengio and Kégl, NIPS 2011",
    .params = params,
    .propose = propose,
};
