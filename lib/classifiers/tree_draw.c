#include "classifiers/tree_draw.h"

#include "base/sizes.h"

#include <string.h>

draw_plan read_balanced_draw(ci_call *call) {
    return (draw_plan){ci_real(call, "ratio"), ci_is(call, "replacement", "true")};
}

size_t class_quota(const draw_plan *plan, const ci_rows *rows) {
    size_t rarest = rows->count;
    for (size_t c = 0; c < rows->classes; c++)
        if (rows->class_count[c])
            rarest = smaller(rarest, rows->class_count[c]);
    return (size_t)fmin((double)rarest / plan->ratio, (double)rows->count);
}

size_t draw_size(const draw_plan *plan, const ci_rows *rows) {
    if (plan->ratio == 0)
        return rows->count;
    size_t quota = class_quota(plan, rows), size = 0;
    for (size_t c = 0; c < rows->classes; c++)
        size += smaller(quota, rows->class_count[c]);
    return size;
}

static void draw_with_replacement(rng *shared, uint32_t *copies, size_t size, size_t wanted) {
    rng stream = *shared;
    for (size_t i = 0; i + 1 < wanted; i += 2) {
        uint64_t bits = rng_next(&stream);
        copies[(bits >> 32) * size >> 32]++;
        copies[(bits & UINT32_MAX) * size >> 32]++;
    }
    if (wanted % 2)
        copies[rng_below(&stream, size)]++;
    *shared = stream;
}

/* Floyd's algorithm, which takes one random number a row drawn. */
static void draw_distinct(rng *stream, uint32_t *copies, size_t size, size_t wanted) {
    for (size_t top = size - wanted; top < size; top++) {
        size_t drawn = rng_below(stream, top + 1);
        copies[copies[drawn] ? top : drawn] = 1;
    }
}

const uint32_t *draw_rows(const draw_plan *plan, const ci_rows *rows, rng *stream,
                          uint32_t *copies) {
    if (!draws_at_random(plan))
        return NULL;
    memset(copies, 0, rows->count * sizeof *copies);
    if (plan->ratio == 0) {
        draw_with_replacement(stream, copies, rows->count, rows->count);
        return copies;
    }
    size_t quota = class_quota(plan, rows);
    for (size_t c = 0, first = 0; c < rows->classes; first += rows->class_count[c++]) {
        size_t size = rows->class_count[c];
        if (plan->replacement)
            draw_with_replacement(stream, copies + first, size, smaller(quota, size));
        else
            draw_distinct(stream, copies + first, size, smaller(quota, size));
    }
    return copies;
}
