/* A resampler that grows each class to the size of the largest, with the midpoints of neighbours.
 *
 *     cc -shared -fPIC $(pkg-config --cflags cimbal) midpoint.c -o midpoint.so
 */
#include <cimbal/plugin.h>

static ci_status grow(ci_call *call, const ci_rows *rows, int label, size_t size) {
    ci_neighbours near;
    CI_TRY(ci_nearest(call, rows, label, label, ci_count(call, "k_neighbors"), &near));
    for (size_t have = near.count; have < size; have++) {
        size_t member = ci_random_below(call, near.count);
        size_t row = rows->members[label][member];
        size_t partner = row; /* a class of one row has no neighbours */
        if (near.k > 0)
            partner = near.index[member * near.stride + ci_random_below(call, near.k)];
        CI_TRY(ci_emit_between(call, row, partner, 0.5));
    }
    return CI_OK;
}

static ci_status resample(ci_call *call, const ci_rows *rows) {
    size_t largest = 0;
    for (size_t c = 0; c < rows->classes; c++)
        if (rows->class_count[c] > largest)
            largest = rows->class_count[c];

    CI_TRY(ci_emit_rows(call, rows));
    for (size_t c = 0; c < rows->classes; c++)
        if (rows->class_count[c] > 0 && rows->class_count[c] < largest)
            CI_TRY(grow(call, rows, (int)c, largest));
    return CI_OK;
}

static const ci_param params[] = {
    {"k_neighbors", CI_PARAM_INTEGER, "5", "1..", "1..9", NULL, "How many neighbours to pick from"},
    {0}};

static const ci_component midpoint = {
    CI_COMPONENT_HEAD,        .role = CI_RESAMPLER,
    .name = "midpoint",       .summary = "Adds rows halfway between neighbours of one class",
    .traits = CI_KEEPS_INPUT, .params = params,
    .resample = resample,
};

CI_PLUGIN(&midpoint);
