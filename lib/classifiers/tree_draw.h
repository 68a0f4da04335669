/* Which rows each tree of an ensemble learns from. */
#ifndef CIMBAL_CLASSIFIERS_TREE_DRAW_H
#define CIMBAL_CLASSIFIERS_TREE_DRAW_H

#include "base/rng.h"

#include <cimbal/plugin.h>

// clang-format off
#define DRAW_RATIO_PARAM(search)                                                                   \
    {"ratio", CI_PARAM_REAL, "1", "0<..1", search, NULL,                                           \
     "the rarest class's size over that of each other class, in one tree's rows"}

#define REPLACEMENT_PARAM(fallback)                                                                \
    {"replacement", CI_PARAM_CHOICE, fallback, "false/true", NULL, NULL,                           \
     "whether a tree may draw a row more than once"}
// clang-format on

/* With neither set, every tree takes each row once. */
typedef struct draw_plan {
    double ratio; /* draws class by class, down to rarest / ratio rows each; 0 ignores classes */
    bool replacement;
} draw_plan;

static inline bool draws_at_random(const draw_plan *plan) {
    return plan->ratio > 0 || plan->replacement;
}

/* Reads `ratio` and `replacement`. */
draw_plan read_balanced_draw(ci_call *call);

/* The most rows that a tree draws from one class, where `ratio` is set. */
size_t class_quota(const draw_plan *plan, const ci_rows *rows);

/* How many rows a tree draws. */
size_t draw_size(const draw_plan *plan, const ci_rows *rows);

/* Draws one tree's rows into `copies`, laid out as tree_sample.copies is, and returns it; or
 * returns NULL where each row is taken once. */
const uint32_t *draw_rows(const draw_plan *plan, const ci_rows *rows, rng *stream,
                          uint32_t *copies);

#endif
