/* Limited-memory BFGS (Liu and Nocedal, 1989). With an l1 term it is OWL-QN (Andrew and Gao, ICML
 * 2007), whose steps stay within one orthant. */
#include "numeric/descent.h"

#include "base/sizes.h"
#include "numeric/dense.h"

#include <math.h>
#include <string.h>

enum { MEMORY = 8, SLOTS = MEMORY + 1 }; /* a spare slot takes the step that is under way */

/* The latest moves, and how the gradient turned over each. */
typedef struct history {
    size_t size, count;
    double *moves, *turns;
    double overlap[SLOTS];
    double scale; /* of the identity that the estimate starts from */
} history;

/* The two-loop recursion: direction = -H slope, for the history's estimate H of the inverse. */
static void choose_direction(const history *past, descent *at) {
    size_t size = past->size, oldest = past->count - smaller(past->count, MEMORY);
    double share[SLOTS], *direction = at->direction;
    for (size_t j = 0; j < size; j++)
        direction[j] = -at->slope[j];
    for (size_t k = past->count; k-- > oldest;) {
        size_t slot = k % SLOTS;
        share[slot] = dense_dot(past->moves + slot * size, direction, size) / past->overlap[slot];
        dense_add(direction, -share[slot], past->turns + slot * size, size);
    }
    for (size_t j = 0; j < size; j++)
        direction[j] *= past->scale;
    for (size_t k = oldest; k < past->count; k++) {
        size_t slot = k % SLOTS;
        double back = dense_dot(past->turns + slot * size, direction, size) / past->overlap[slot];
        dense_add(direction, share[slot] - back, past->moves + slot * size, size);
    }
    /* A coordinate at zero may leave it only downhill. */
    for (size_t j = 0; at->goal.l1 && j < size; j++)
        if (at->goal.l1[j] > 0 && at->point[j] == 0 && direction[j] * at->slope[j] >= 0)
            direction[j] = 0;
}

static ci_status take_step(ci_call *call, history *past, descent *at) {
    size_t size = past->size, slot = past->count % SLOTS;
    double *move = past->moves + slot * size, *turn = past->turns + slot * size;
    choose_direction(past, at);
    memcpy(move, at->point, size * sizeof *move);
    memcpy(turn, at->gradient, size * sizeof *turn);
    CI_TRY(descent_step(call, at, true));
    for (size_t j = 0; j < size; j++) {
        move[j] = at->point[j] - move[j];
        turn[j] = at->gradient[j] - turn[j];
    }
    /* Coordinates that an l1 term holds at zero say nothing of the curvature among the rest. */
    for (size_t j = 0; at->goal.l1 && j < size; j++)
        turn[j] = at->point[j] == 0 && move[j] == 0 ? 0 : turn[j];
    double overlap = dense_dot(move, turn, size), turned = dense_dot(turn, turn, size);
    if (overlap > 1e-10 * sqrt(turned * dense_dot(move, move, size))) {
        past->overlap[slot] = overlap;
        past->scale = overlap / turned;
        past->count++;
    }
    return ci_work(call, size * MEMORY);
}

ci_status quasi_newton_descend(ci_call *call, descent *at, size_t max_steps) {
    if (!descent_goes_on(at, max_steps))
        return CI_OK;
    size_t size = at->goal.size;
    history past = {.size = size,
                    .moves = ci_scratch_unset(call, size, SLOTS * sizeof(double)),
                    .turns = ci_scratch_unset(call, size, SLOTS * sizeof(double)),
                    .scale = 1 / sqrt(dense_dot(at->slope, at->slope, size))};
    if (!past.moves || !past.turns)
        return CI_ERROR_MEMORY;
    while (descent_goes_on(at, max_steps)) {
        CI_TRY(take_step(call, &past, at));
        if (at->stalled && past.count > 0) { /* the history may mislead: try straight downhill */
            at->stalled = false;
            past.count = 0;
        }
    }
    ci_release(call, past.moves);
    ci_release(call, past.turns);
    return CI_OK;
}
