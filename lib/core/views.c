#include "core/views.h"

#include "base/hash.h"
#include "base/sizes.h"
#include "numeric/nearest.h"

static ci_status compute_one_hot(ci_call *api, const void *context, const void **result) {
    const frame *from = context;
    const ci_rows *rows = &from->rows;
    frame_shape shape = frame_shape_of(from, rows->count);
    shape.columns = one_hot_width(rows->categories, rows->columns);
    shape.categories = NULL;
    CI_TRY(ci_work(api, shape.count * shape.columns));
    frame *made;
    CI_TRY(frame_new(call_keep(call_of(api)), shape, &made));
    one_hot_encode(rows->categories, rows->columns, rows->x, rows->count, made->x);
    for (size_t i = 0; i < rows->count; i++)
        frame_copy_labels(made, i, from, i);
    *result = made;
    return frame_seal(call_keep(call_of(api)), made);
}

ci_status view_one_hot(call *asking, const frame *of, const frame **encoded) {
    const void *result = of;
    if (of->nominal)
        CI_TRY(call_cached(asking, if_recurring(of), hash_text(0, "one hot"), 0, compute_one_hot,
                           of, &result));
    *encoded = result;
    return CI_OK;
}

typedef struct request {
    const frame *of;
    row_list queries, among;
    size_t k;
} request;

static ci_status compute_nearest(ci_call *api, const void *context, const void **result) {
    const request *asked = context;
    const frame *encoded;
    CI_TRY(view_one_hot(call_of(api), asked->of, &encoded));
    arena *keep = call_keep(call_of(api));
    ci_neighbours *made = arena_zeroed(keep, 1, sizeof *made);
    uint32_t *index = arena_unset(keep, asked->queries.count, asked->k * sizeof *index);
    float *distance = arena_unset(keep, asked->queries.count, asked->k * sizeof *distance);
    if (!made || !index || !distance)
        return CI_ERROR_MEMORY;
    *made = (ci_neighbours){asked->queries.count, asked->k, asked->k, index, distance};
    *result = made;
    if (asked->k == 0 || asked->queries.count == 0)
        return CI_OK;
    return nearest_rows(api, encoded->x, encoded->rows.columns, asked->queries, asked->among,
                        asked->k, index, distance);
}

static ci_status list_class(const ci_rows *rows, int chosen, row_list *list) {
    if (chosen < CI_ALL_CLASSES || chosen >= (int)rows->classes)
        return FAIL(CI_ERROR_PLUGIN, "it asked for class %d of %zu", chosen, rows->classes);
    *list = chosen == CI_ALL_CLASSES ? (row_list){NULL, rows->count}
                                     : (row_list){rows->members[chosen], rows->class_count[chosen]};
    return CI_OK;
}

/* A few list lengths serve every k, so that trials share them. */
static size_t shared_length(size_t k) {
    return k <= 4 ? 4 : k <= 20 ? round_up(k, 10) : round_up(k, 32);
}

ci_status view_nearest(call *asking, const frame *of, int from, int among, size_t k,
                       ci_neighbours *found) {
    request asked = {.of = of};
    CI_TRY(list_class(&of->rows, from, &asked.queries));
    CI_TRY(list_class(&of->rows, among, &asked.among));
    bool overlap = from == among || from == CI_ALL_CLASSES || among == CI_ALL_CLASSES;
    size_t available = asked.among.count - (overlap && asked.among.count);
    k = smaller(k, available);
    asked.k = of->transient ? k : smaller(shared_length(k), available);

    const int64_t key[] = {from, among, (int64_t)asked.k};
    const void *result;
    CI_TRY(call_cached(asking, if_recurring(of), hash_bytes(0, key, sizeof key), 0, compute_nearest,
                       &asked, &result));
    *found = *(const ci_neighbours *)result;
    found->k = k;
    return CI_OK;
}
