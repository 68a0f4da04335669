#include "transforms/lmnn_links.h"

#include "base/sizes.h"
#include "numeric/nearest.h"

#include <string.h>

typedef struct lookup {
    float *points, *distances;
    uint32_t *list, *found;
} lookup;

static ci_status lookup_open(ci_call *call, matrix mapped, size_t k, lookup *room) {
    size_t values = mapped.rows * mapped.columns;
    *room = (lookup){ci_scratch_unset(call, values, sizeof(float)),
                     ci_scratch_unset(call, mapped.rows, k * sizeof(float)),
                     ci_scratch_unset(call, mapped.rows, sizeof(uint32_t)),
                     ci_scratch_unset(call, mapped.rows, k * sizeof(uint32_t))};
    if (!room->points || !room->distances || !room->list || !room->found)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < values; i++)
        room->points[i] = (float)mapped.values[i];
    return CI_OK;
}

static ci_status lookup_close(ci_call *call, const lookup *room) {
    ci_release(call, room->points);
    ci_release(call, room->distances);
    ci_release(call, room->list);
    ci_release(call, room->found);
    return CI_OK;
}

ci_status links_init(ci_call *call, size_t rows, size_t stride, row_links *links) {
    stride = smaller(stride, rows);
    *links = (row_links){stride, ci_scratch_unset(call, rows, stride * sizeof(uint32_t)),
                         ci_scratch(call, rows, sizeof(uint32_t))};
    return links->rows && links->counts ? CI_OK : CI_ERROR_MEMORY;
}

/* Puts `fresh` at the head of a row's links, and its other ones after them. */
static void add_links(row_links *links, size_t row, const uint32_t *fresh, size_t count) {
    uint32_t *own = links->rows + row * links->stride;
    size_t kept = 0;
    for (size_t old = 0; old < links->counts[row] && count + kept < links->stride; old++) {
        unsigned repeats = 0;
        for (size_t k = 0; k < count; k++)
            repeats += fresh[k] == own[old];
        own[kept] = own[old];
        kept += repeats == 0;
    }
    memmove(own + count, own, kept * sizeof *own);
    memcpy(own, fresh, count * sizeof *own);
    links->counts[row] = (uint32_t)(count + kept);
}

static ci_status link_class(ci_call *call, const lookup *room, row_list members, row_list among,
                            size_t k, row_links *links) {
    CI_TRY(nearest_rows(call, room->points, call->columns, members, among, k, room->found,
                        room->distances));
    for (size_t m = 0; m < members.count; m++)
        add_links(links, members.rows[m], room->found + m * k, k);
    return CI_OK;
}

ci_status link_targets(ci_call *call, const ci_rows *rows, lmnn_loss *loss, double *mean_distance) {
    lookup room;
    CI_TRY(lookup_open(call, loss->mapped, loss->targets.stride, &room));
    double sum = 0;
    size_t count = 0;
    for (size_t c = 0; c < rows->classes; c++) {
        row_list members = {rows->members[c], rows->class_count[c]};
        if (members.count > 0 && members.count <= loss->targets.stride)
            ci_note(call,
                    "a class has too few rows for n_neighbors, so its rows have fewer targets");
        if (members.count < 2)
            continue;
        size_t k = smaller(loss->targets.stride, members.count - 1);
        CI_TRY(link_class(call, &room, members, members, k, &loss->targets));
        for (size_t i = 0; i < members.count * k; i++)
            sum += room.distances[i];
        count += members.count * k;
    }
    *mean_distance = sum / (double)larger(count, 1);
    return lookup_close(call, &room);
}

ci_status link_impostors(ci_call *call, const ci_rows *rows, lmnn_loss *loss, size_t wanted) {
    lookup room;
    CI_TRY(lookup_open(call, loss->mapped, smaller(wanted, rows->count), &room));
    for (size_t c = 0; c < rows->classes; c++) {
        row_list members = {rows->members[c], rows->class_count[c]}, others = {room.list, 0};
        for (size_t i = 0; members.count > 0 && i < rows->count; i++)
            if (rows->y[i] != (int)c)
                room.list[others.count++] = (uint32_t)i;
        if (others.count > 0)
            CI_TRY(link_class(call, &room, members, others, smaller(wanted, others.count),
                              &loss->impostors));
    }
    return lookup_close(call, &room);
}

ci_status neighbour_purity(ci_call *call, const ci_rows *rows, matrix mapped, double *purity) {
    enum { NEIGHBOURS = 5, MOST_PER_CLASS = 250 };
    size_t k = smaller(NEIGHBOURS, rows->count - 1);
    lookup room;
    CI_TRY(lookup_open(call, mapped, k, &room));
    *purity = 0;
    for (size_t c = 0; c < rows->classes; c++) {
        size_t size = rows->class_count[c], asked = smaller(size, MOST_PER_CLASS), alike = 0;
        if (asked == 0)
            continue;
        for (size_t m = 0; m < asked; m++)
            room.list[m] = rows->members[c][m * size / asked];
        CI_TRY(nearest_rows(call, room.points, mapped.columns, (row_list){room.list, asked},
                            (row_list){NULL, rows->count}, k, room.found, room.distances));
        for (size_t i = 0; i < asked * k; i++)
            alike += rows->y[room.found[i]] == (int)c;
        *purity += (double)alike / (double)(asked * k);
    }
    return lookup_close(call, &room);
}
