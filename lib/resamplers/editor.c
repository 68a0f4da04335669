#include "resamplers/editor.h"

#include "numeric/nearest.h"

#include <string.h>

ci_status editor_start(ci_call *call, const ci_rows *rows, bool repeated, editor *edit) {
    size_t k = smaller(ci_count(call, "n_neighbors"), rows->count - 1);
    note_fewer_neighbours(call, "n_neighbors", k);
    ci_neighbours near;
    CI_TRY(ci_nearest(call, rows, CI_ALL_CLASSES, CI_ALL_CLASSES, repeated ? k + k / 2 + 4 : k,
                      &near));
    *edit = (editor){.unanimous = ci_is(call, "kind_sel", "all"),
                     .kept = keep_all(call, rows),
                     .counts = ci_scratch(call, rows->classes, sizeof(size_t)),
                     .left = rows->count,
                     .depth = near.k,
                     .lists = ci_scratch_unset(call, rows->count, near.k * sizeof(uint32_t)),
                     .lengths = ci_scratch_unset(call, rows->count, sizeof(uint32_t)),
                     .chosen = ci_scratch_unset(call, rows->count, sizeof(uint32_t)),
                     .votes = ci_scratch(call, rows->classes, sizeof(uint32_t)),
                     .losses = ci_scratch(call, rows->classes, sizeof(size_t))};
    if (!edit->kept || !edit->counts || !edit->lists || !edit->lengths || !edit->chosen ||
        !edit->votes || !edit->losses)
        return CI_ERROR_MEMORY;
    memcpy(edit->counts, rows->class_count, rows->classes * sizeof *edit->counts);
    for (size_t row = 0; row < rows->count; row++) {
        memcpy(edit->lists + row * near.k, near.index + row * near.stride,
               near.k * sizeof(uint32_t));
        edit->lengths[row] = (uint32_t)near.k;
    }
    return ci_one_hot(call, rows, &edit->rows);
}

static void strike_gone(editor *edit, size_t row) {
    uint32_t *list = edit->lists + row * edit->depth, length = 0;
    for (uint32_t i = 0, before = edit->lengths[row]; i < before; i++) {
        uint32_t neighbour = list[length] = list[i];
        length += edit->kept[neighbour];
    }
    edit->lengths[row] = length;
}

/* Searches again for the first `count` chosen rows. */
static ci_status refill(ci_call *call, editor *edit, size_t count) {
    const ci_rows *rows = edit->rows;
    size_t depth = smaller(edit->depth, edit->left - 1);
    uint32_t *left = ci_scratch_unset(call, rows->count, sizeof *left);
    uint32_t *index = ci_scratch_unset(call, count, depth * sizeof *index);
    float *distance = ci_scratch_unset(call, count, depth * sizeof *distance);
    if (!left || !index || !distance)
        return CI_ERROR_MEMORY;
    CI_TRY(nearest_rows(call, rows->x, rows->columns, (row_list){edit->chosen, count},
                        (row_list){left, list_kept(rows, edit->kept, left)}, depth, index,
                        distance));
    for (size_t i = 0; i < count; i++) {
        memcpy(edit->lists + edit->chosen[i] * edit->depth, index + i * depth,
               depth * sizeof *index);
        edit->lengths[edit->chosen[i]] = (uint32_t)depth;
    }
    ci_release(call, left);
    ci_release(call, index);
    ci_release(call, distance);
    return CI_OK;
}

static bool agrees(const editor *edit, size_t row, size_t k) {
    const int *y = edit->rows->y;
    const uint32_t *list = edit->lists + row * edit->depth;
    size_t own = 0;
    for (size_t i = 0; i < k; i++)
        own += y[list[i]] == y[row];
    if (edit->unanimous)
        return own == k;
    return 2 * own > k || winning_class(edit->rows, list, k, edit->votes) == y[row];
}

/* Says whether a round's verdict on the row needs a longer list than it has. */
static bool falls_short(editor *edit, size_t row, size_t k) {
    uint32_t *list = edit->lists + row * edit->depth;
    size_t present = 0;
    for (size_t i = 0, length = smaller(k, edit->lengths[row]); i < length; i++)
        present += edit->kept[list[i]];
    if (present == k)
        return false;
    strike_gone(edit, row);
    return edit->lengths[row] < k;
}

static void remove_chosen(ci_call *call, editor *edit, size_t count) {
    const int *y = edit->rows->y;
    memset(edit->losses, 0, edit->rows->classes * sizeof *edit->losses);
    for (size_t i = 0; i < count; i++)
        edit->losses[y[edit->chosen[i]]]++;
    edit->blocked = false;
    for (size_t c = 0; c < edit->rows->classes; c++) {
        if (edit->losses[c] > 0 && edit->losses[c] == edit->counts[c]) {
            edit->blocked = true;
            edit->losses[c] = 0;
            note_class_spared(call);
        }
        edit->counts[c] -= edit->losses[c];
        edit->left -= edit->losses[c];
    }
    for (size_t i = 0; i < count; i++)
        edit->kept[edit->chosen[i]] = edit->losses[y[edit->chosen[i]]] == 0;
}

ci_status editor_round(ci_call *call, editor *edit, size_t k, int spared) {
    const ci_rows *rows = edit->rows;
    size_t count = 0;
    k = smaller(k, edit->left - 1);
    for (size_t row = 0; row < rows->count && edit->left < rows->count; row++)
        if (edit->kept[row] && rows->y[row] != spared && falls_short(edit, row, k))
            edit->chosen[count++] = (uint32_t)row;
    if (count > 0)
        CI_TRY(refill(call, edit, count));
    count = 0;
    for (size_t row = 0; row < rows->count; row++)
        if (edit->kept[row] && rows->y[row] != spared && !agrees(edit, row, k))
            edit->chosen[count++] = (uint32_t)row;
    remove_chosen(call, edit, count);
    return ci_work(call, edit->left * (k + 4));
}

bool editor_passed_minority(const editor *edit) {
    const ci_rows *rows = edit->rows;
    return edit->counts[smallest_class(edit->counts, rows->classes)] <
           rows->class_count[minority_of(rows)];
}
