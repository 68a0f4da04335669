#include "core/frame.h"

#include "base/hash.h"

#include <math.h>
#include <string.h>

frame_shape frame_shape_of(const frame *parent, size_t count) {
    return (frame_shape){.count = count,
                         .columns = parent->rows.columns,
                         .classes = parent->rows.classes,
                         .categories = parent->rows.categories,
                         .weighted = parent->weights != NULL,
                         .derived = true,
                         .transient = parent->transient};
}

ci_status frame_new(arena *memory, frame_shape shape, frame **made) {
    frame *f = arena_zeroed(memory, 1, sizeof *f);
    uint32_t *categories = arena_zeroed(memory, shape.columns, sizeof *categories);
    if (!f || !categories)
        return CI_ERROR_MEMORY;
    for (size_t j = 0; shape.categories && j < shape.columns; j++)
        f->nominal |= (categories[j] = shape.categories[j]) != 0;
    f->transient = shape.transient;
    f->x = arena_unset(memory, shape.count, shape.columns * sizeof *f->x);
    f->y = arena_unset(memory, shape.count, sizeof *f->y);
    if (shape.weighted)
        f->weights = arena_unset(memory, shape.count, sizeof *f->weights);
    if (shape.derived)
        f->sources = arena_unset(memory, shape.count, 2 * sizeof *f->sources);
    if (!f->x || !f->y || (shape.weighted && !f->weights) || (shape.derived && !f->sources))
        return CI_ERROR_MEMORY;
    f->partners = shape.derived ? f->sources + shape.count : NULL;
    f->rows = (ci_rows){.count = shape.count,
                        .columns = shape.columns,
                        .classes = shape.classes,
                        .x = f->x,
                        .y = f->y,
                        .weights = f->weights,
                        .categories = categories};
    *made = f;
    return CI_OK;
}

ci_status frame_seal(arena *memory, frame *filled) {
    ci_rows *rows = &filled->rows;
    size_t *counts = arena_zeroed(memory, rows->classes, sizeof *counts);
    uint32_t **members = arena_unset(memory, rows->classes, sizeof *members);
    uint32_t *by_class = arena_unset(memory, rows->count, sizeof *by_class);
    if (!counts || !members || !by_class)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < rows->count; i++)
        counts[rows->y[i]]++;
    for (size_t c = 0; c < rows->classes; c++)
        members[c] = by_class += counts[c];
    for (size_t i = rows->count; i-- > 0;)
        *--members[rows->y[i]] = (uint32_t)i;
    rows->class_count = counts;
    rows->members = (const uint32_t *const *)members;

    return CI_OK;
}

/* Threads that race to work it out store the same value. */
uint64_t frame_digest(const frame *of) {
    _Atomic uint64_t *kept = &((frame *)of)->digest;
    uint64_t digest = *kept;
    if (digest)
        return digest;
    const ci_rows *rows = &of->rows;
    digest = hash_bytes(rows->classes, rows->categories, rows->columns * sizeof(uint32_t));
    digest = hash_bytes(digest, rows->x, rows->count * rows->columns * sizeof *rows->x);
    digest = hash_bytes(digest, rows->y, rows->count * sizeof *rows->y);
    digest = hash_bytes(digest, rows->weights, rows->count * sizeof *rows->weights);
    *kept = digest;
    return digest;
}

ci_status frame_subset(arena *memory, const frame *from, const uint32_t *index, size_t count,
                       const float *weights, const frame **subset) {
    frame_shape shape = frame_shape_of(from, count);
    shape.weighted |= weights != NULL;
    shape.transient = true;
    frame *made;
    CI_TRY(frame_new(memory, shape, &made));
    for (size_t i = 0; i < count; i++) {
        if (index[i] >= from->rows.count)
            return FAIL(CI_ERROR_PLUGIN, "it asked for row index %u of %zu rows", index[i],
                        from->rows.count);
        if (weights && !(weights[i] > 0 && isfinite(weights[i])))
            return FAIL(CI_ERROR_PLUGIN, "it gave a row the weight %g", weights[i]);
        memcpy(made->x + i * shape.columns, from->x + index[i] * shape.columns,
               shape.columns * sizeof *made->x);
        frame_copy_labels(made, i, from, index[i]);
        if (weights)
            made->weights[i] = weights[i];
    }
    *subset = made;
    return frame_seal(memory, made);
}

size_t one_hot_width(const uint32_t *categories, size_t columns) {
    size_t width = 0;
    for (size_t j = 0; j < columns; j++)
        width += categories[j] > 2 ? categories[j] : 1;
    return width;
}

/* Two different categories are at squared distance 2, as two standardised numbers are on average.
 * A column with two categories needs only one indicator for that. */
void one_hot_encode(const uint32_t *categories, size_t columns, const float *x, size_t count,
                    float *encoded) {
    memset(encoded, 0, count * one_hot_width(categories, columns) * sizeof *encoded);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < columns; j++, x++) {
            if (categories[j] <= 2) {
                *encoded++ = categories[j] ? *x * (float)M_SQRT2 : *x;
                continue;
            }
            if (*x >= 0 && *x < (float)categories[j])
                encoded[(size_t)*x] = 1;
            encoded += categories[j];
        }
    }
}
