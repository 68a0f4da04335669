#include "model/decision.h"

#include <math.h>
#include <string.h>

ci_status decision_init(arena *memory, class_map classes, decision *made) {
    /* A tie goes to the larger class, even where that is the positive one. */
    *made = (decision){.classes = classes, .threshold = classes.positive ? 0.5 : nextafter(0.5, 0)};
    made->classes.named = arena_copy(memory, classes.named, classes.count, sizeof(size_t));
    made->offsets = arena_zeroed(memory, classes.count, sizeof(double));
    made->factors = arena_unset(memory, classes.count, sizeof(double));
    if (!made->classes.named || !made->offsets || !made->factors)
        return CI_ERROR_MEMORY;
    for (size_t c = 0; c < classes.count; c++)
        made->factors[c] = 1;
    return CI_OK;
}

void decision_copy(const decision *from, decision *to) {
    to->tuned = from->tuned;
    to->threshold = from->threshold;
    memcpy(to->offsets, from->offsets, from->classes.count * sizeof(double));
    memcpy(to->factors, from->factors, from->classes.count * sizeof(double));
}

double score_floor(const ci_component *classifier, bool tuned) {
    return !tuned || (classifier->traits & CI_SMOOTH_SCORES) ? 1e-12 : 0.02;
}

void logits_of_scores(const double *scores, size_t count, size_t classes, double floor,
                      float *logits) {
    for (size_t i = 0; i < count; i++, scores += classes)
        for (size_t c = 1; c < classes; c++)
            *logits++ = (float)log((scores[c] + floor) / (scores[0] + floor));
}

void logits_add(const float *logits, size_t count, size_t classes, double weight, double *sums) {
    for (size_t i = 0; i < count; i++, sums += classes)
        for (size_t c = 1; c < classes; c++)
            sums[c] += weight * *logits++;
}

void decision_probabilities(const decision *by, double *sums, size_t count) {
    size_t classes = by->classes.count;
    for (size_t i = 0; i < count; i++, sums += classes) {
        double top = -INFINITY, total = 0;
        for (size_t c = 0; c < classes; c++) {
            sums[c] += by->offsets[c];
            top = sums[c] > top ? sums[c] : top;
        }
        for (size_t c = 0; c < classes; c++)
            total += sums[c] = sums[c] == top ? 1 : exp(sums[c] - top);
        for (size_t c = 0; c < classes; c++)
            sums[c] /= total;
    }
}

static void choose_of_two(const decision *by, const double *inner, size_t count, int *classes) {
    size_t positive = by->classes.positive;
    const int named[] = {(int)by->classes.named[0], (int)by->classes.named[1]};
    int alarm = named[positive], calm = named[1 - positive];
    for (size_t i = 0; i < count && by->tuned; i++)
        classes[i] = inner[2 * i + positive] > by->threshold ? alarm : calm;
    for (size_t i = 0; i < count && !by->tuned; i++)
        classes[i] = inner[2 * i + 1] > inner[2 * i] ? named[1] : named[0];
}

static void choose_of_many(const decision *by, const double *inner, size_t count, int *classes) {
    for (size_t i = 0; i < count; i++, inner += by->classes.count) {
        size_t best = 0;
        for (size_t c = 1; c < by->classes.count; c++)
            if (inner[c] * by->factors[c] > inner[best] * by->factors[best])
                best = c;
        classes[i] = (int)by->classes.named[best];
    }
}

void decision_apply(const decision *by, const double *inner, size_t count, int *classes,
                    double *probabilities) {
    const class_map *map = &by->classes;
    if (classes)
        (map->count == 2 ? choose_of_two : choose_of_many)(by, inner, count, classes);
    if (!probabilities)
        return;
    if (map->count < map->named_count)
        memset(probabilities, 0, count * map->named_count * sizeof *probabilities);
    for (size_t c = 0; c < map->count; c++) {
        double *to = probabilities + map->named[c];
        for (size_t i = 0; i < count; i++)
            to[i * map->named_count] = inner[i * map->count + c];
    }
}

ci_status predictions_init(arena *memory, class_map classes, size_t rows, predictions *made) {
    *made =
        (predictions){.rows = rows,
                      .classes = classes.named_count,
                      .focus = classes.count == 2 ? classes.named[classes.positive] : EVERY_CLASS};
    made->predicted = arena_unset(memory, rows, sizeof(int));
    made->probabilities = arena_unset(memory, rows, made->classes * sizeof(double));
    return made->predicted && made->probabilities ? CI_OK : CI_ERROR_MEMORY;
}

static ci_status store_classes(archive *file, size_t named_classes, class_map *stored) {
    CI_TRY(archive_size(file, &stored->count, named_classes));
    if (stored->count < 2)
        return DAMAGED("it has fewer than two classes");
    if (file->loading)
        stored->named_count = named_classes;
    CI_TRY(archive_structs(file, &stored->named, stored->count, sizeof(size_t)));
    bool taken[MAX_CLASSES] = {0};
    for (size_t c = 0; c < stored->count; c++) {
        CI_TRY(archive_size(file, &stored->named[c], named_classes - 1));
        if (taken[stored->named[c]])
            return DAMAGED("a class is repeated");
        taken[stored->named[c]] = true;
    }
    return archive_size(file, &stored->positive, stored->count - 1);
}

ci_status decision_store(archive *file, size_t named_classes, decision *stored) {
    CI_TRY(store_classes(file, named_classes, &stored->classes));
    CI_TRY(archive_flag(file, &stored->tuned));
    CI_TRY(archive_values(file, &stored->threshold, 1, sizeof(double)));
    CI_TRY(archive_array(file, &stored->offsets, stored->classes.count, sizeof(double)));
    CI_TRY(archive_array(file, &stored->factors, stored->classes.count, sizeof(double)));
    for (size_t c = 0; c < stored->classes.count; c++)
        if (!(fabs(stored->offsets[c]) < 1e100))
            return DAMAGED("its calibration is out of range");
    return CI_OK;
}
