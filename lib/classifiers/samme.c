/* SAMME (Zhu, Zou, Rosset and Hastie, 2009). Of K classes, a tree whose weighted error is e gets
 * the say
 *
 *     a = learning_rate * log((K - 1) (1 - e) / e),
 *
 * and the rows that it gets wrong have their weight multiplied by exp(a). A class's margin is
 * K / (K - 1)^2 times its share of all the say, which gives scikit-learn's scores. */
#include "classifiers/samme.h"

#include "numeric/trees/leaves.h"

#include <float.h>
#include <string.h>

enum { DRAWS_BEFORE_RESET = 10, DRAWS_PER_ROUND = 15, WORK_PER_ROW = 2 };

typedef struct booster {
    ci_call *call;
    const ci_rows *rows;
    const samme_plan *plan;
    additive *model;
    double classes, learning_rate;
    grower *engine;
    rng stream;
    float *weights;
    uint32_t *copies;
    tree member;     /* each leaf's outcome is the class that it picks */
    uint32_t *wrong; /* per row: whether the member errs on it */
    double wrong_weight, right_weight;
} booster;

static uint32_t vote_of(const tree *one, const tree_node *leaf, size_t classes) {
    if (classes == 2)
        return leaf->value > 0.5F;
    if (leaf->outcome < classes)
        return leaf->outcome;
    const float *shares = one->mixtures + (leaf->outcome - classes) * classes;
    uint32_t best = 0;
    for (uint32_t c = 1; c < classes; c++)
        best = shares[c] > shares[best] ? c : best;
    return best;
}

static ci_status try_member(booster *self) {
    const ci_rows *rows = self->rows;
    tree_sample sample = {draw_rows(&self->plan->draw, rows, &self->stream, self->copies),
                          self->weights, self->plan->class_weights, false};
    const tree *grown;
    CI_TRY(grow_tree(self->engine, &sample, &self->stream, &grown));
    self->member.node_count = grown->node_count;
    for (size_t n = 0; n < grown->node_count; n++) {
        const tree_node *node = &grown->nodes[n];
        self->member.nodes[n] =
            node->skip ? *node : outcome_leaf(vote_of(grown, node, rows->classes));
    }
    uint32_t *votes = self->wrong;
    CI_TRY(find_outcomes(self->call, &self->member, rows, votes));
    double wrong_weight = 0, right_weight = 0;
    for (size_t i = 0; i < rows->count; i++) {
        self->wrong[i] = votes[i] != (uint32_t)rows->y[i];
        double lost = (double)self->weights[i] * self->wrong[i];
        wrong_weight += lost;
        right_weight += self->weights[i] - lost;
    }
    self->wrong_weight = wrong_weight;
    self->right_weight = right_weight;
    return ci_work(self->call, WORK_PER_ROW * rows->count);
}

/* Weights are in single precision, so an edge within their rounding is none. */
static bool beats_chance(const booster *self) {
    return self->right_weight * (self->classes - 1) > self->wrong_weight * (1 + 4 * FLT_EPSILON);
}

static double say_of_member(const booster *self) {
    if (self->wrong_weight == 0)
        return 1;
    double odds = (self->classes - 1) * self->right_weight / self->wrong_weight;
    return beats_chance(self) ? self->learning_rate * log(odds) : 0;
}

/* Also brings the total to 1, and keeps every weight above 0. */
static void reweigh(booster *self, double say) {
    double shrink = exp(-say), total = self->wrong_weight + shrink * self->right_weight;
    double factor[] = {shrink / total, 1 / total};
    for (size_t i = 0; i < self->rows->count; i++) {
        double weight = self->weights[i] * factor[self->wrong[i]];
        self->weights[i] = (float)(weight > DBL_EPSILON ? weight : DBL_EPSILON);
    }
}

/* Gives each class that the member picks a copy, whose leaves hold that class's say. */
static ci_status keep_member(booster *self, double say) {
    const tree shape = self->member;
    for (size_t c = 0; c < self->rows->classes; c++) {
        bool picked = self->rows->classes == 2;
        for (size_t n = 0; n < shape.node_count; n++)
            picked |= !shape.nodes[n].skip && shape.nodes[n].outcome == c;
        if (!picked || !additive_grows(self->rows, c))
            continue;
        tree_list *list = &self->model->lists[c];
        tree *copy = &list->trees[list->count++];
        CI_TRY(keep_tree(self->call, &shape, 1, copy));
        float against = self->rows->classes == 2 ? (float)-say : 0;
        for (size_t n = 0; n < shape.node_count; n++)
            if (!shape.nodes[n].skip)
                copy->nodes[n].value = shape.nodes[n].outcome == c ? (float)say : against;
    }
    self->model->round_weights[self->model->rounds++] = say;
    return CI_OK;
}

static void turn_say_into_margins(booster *self) {
    additive *model = self->model;
    double total = 0;
    for (size_t r = 0; r < model->rounds; r++)
        total += model->round_weights[r];
    if (total == 0) {
        ci_note(self->call, "no tree did better than chance, so every class scores the same");
        return;
    }
    double scale = self->classes / ((self->classes - 1) * (self->classes - 1));
    for (const tree_list *list = model->lists; list < model->lists + self->rows->classes; list++)
        for (const tree *one = list->trees; one < list->trees + list->count; one++)
            for (tree_node *node = one->nodes; node < one->nodes + one->node_count; node++)
                if (!node->skip)
                    node->value = (float)(node->value / total * scale);
}

static void reset_weights(booster *self) {
    memcpy(self->weights, self->plan->weights, self->rows->count * sizeof *self->weights);
}

/* A tree that is no better than chance is drawn again. If that keeps happening, the weight sits on
 * a few rows that draws miss, so it starts afresh. */
static ci_status redraw_until_useful(booster *self) {
    for (size_t draws = 1; draws < DRAWS_PER_ROUND && !beats_chance(self); draws++) {
        if (draws == DRAWS_BEFORE_RESET)
            reset_weights(self);
        CI_TRY(try_member(self));
    }
    return CI_OK;
}

static ci_status prepare(booster *self) {
    ci_call *call = self->call;
    const ci_rows *rows = self->rows;
    const ranked_column *columns;
    CI_TRY(rank_columns(call, rows, &columns));
    tree_rules rules = {.max_features = rows->columns,
                        .max_depth = ci_count(call, "max_depth"),
                        .min_split = 2,
                        .min_leaf = 1};
    size_t drawn = draw_size(&self->plan->draw, rows);
    CI_TRY(grower_new(call, rows, columns, &rules, drawn, &self->engine));
    self->weights = ci_scratch_unset(call, rows->count, sizeof *self->weights);
    self->copies = ci_scratch_unset(call, rows->count, sizeof *self->copies);
    self->wrong = ci_scratch_unset(call, rows->count, sizeof *self->wrong);
    self->member.nodes = ci_scratch_unset(call, 2 * drawn, sizeof(tree_node));
    if (!self->weights || !self->copies || !self->wrong || !self->member.nodes)
        return CI_ERROR_MEMORY;
    reset_weights(self);
    return CI_OK;
}

ci_status fit_samme(ci_call *call, const ci_rows *rows, const samme_plan *plan, additive *model) {
    size_t rounds = ci_count(call, "n_estimators");
    bool draws = draws_at_random(&plan->draw);
    booster self = {call,
                    rows,
                    plan,
                    model,
                    .classes = (double)classes_with_rows(rows),
                    .learning_rate = ci_real(call, "learning_rate"),
                    .stream = {ci_random(call)}};
    CI_TRY(additive_init(call, rows, rounds, model));
    CI_TRY(prepare(&self));
    while (model->rounds < rounds) {
        CI_TRY(try_member(&self));
        if (draws)
            CI_TRY(redraw_until_useful(&self));
        else if (!beats_chance(&self))
            break;
        double say = say_of_member(&self);
        CI_TRY(keep_member(&self, say));
        if (!draws && self.wrong_weight == 0)
            break;
        reweigh(&self, say);
    }
    turn_say_into_margins(&self);
    return CI_OK;
}
