#include "resamplers/cleaning.h"

#include "numeric/nearest.h"

uint32_t *keep_all(ci_call *call, const ci_rows *rows) {
    uint32_t *kept = ci_scratch_unset(call, rows->count, sizeof *kept);
    for (size_t row = 0; kept && row < rows->count; row++)
        kept[row] = 1;
    return kept;
}

size_t list_kept(const ci_rows *rows, const uint32_t *kept, uint32_t *index) {
    size_t count = 0;
    for (size_t row = 0; row < rows->count; row++) {
        index[count] = (uint32_t)row;
        count += kept[row];
    }
    return count;
}

void note_class_spared(ci_call *call) {
    ci_note(call, "cleaning would have emptied a class, so that class was left as it was");
}

void restore_emptied(ci_call *call, const ci_rows *rows, uint32_t *kept) {
    for (int c = 0; c < (int)rows->classes; c++) {
        size_t count = rows->class_count[c], dropped = 0;
        while (dropped < count && !kept[rows->members[c][dropped]])
            dropped++;
        if (dropped == count && count > 0) {
            note_class_spared(call);
            keep_class(rows, c, kept);
        }
    }
}

int winning_class(const ci_rows *rows, const uint32_t *voters, size_t count, uint32_t *votes) {
    for (size_t i = 0; i < count; i++)
        votes[rows->y[voters[i]]]++;
    uint32_t most = 0;
    int winner = 0;
    for (int c = 0; c < (int)rows->classes; c++) {
        winner = votes[c] > most ? c : winner;
        most = votes[c] > most ? votes[c] : most;
        votes[c] = 0;
    }
    return winner;
}

/* Drops the links that have an end in class `c`. */
static ci_status drop_links_of(ci_call *call, const ci_rows *rows, int c, int spared,
                               uint32_t *kept) {
    ci_neighbours out;
    CI_TRY(ci_nearest(call, rows, c, CI_ALL_CLASSES, 1, &out));
    uint32_t *starts = ci_scratch_unset(call, out.count, 3 * sizeof *starts);
    float *distances = ci_scratch_unset(call, out.count, sizeof *distances);
    if (!starts || !distances)
        return CI_ERROR_MEMORY;
    uint32_t *ends = starts + out.count, *back = ends + out.count;
    size_t count = 0;
    for (size_t i = 0; i < out.count; i++) {
        starts[count] = rows->members[c][i];
        ends[count] = out.index[i * out.stride];
        count += rows->y[ends[count]] != c;
    }
    CI_TRY(nearest_rows(call, rows->x, rows->columns, (row_list){ends, count},
                        (row_list){NULL, rows->count}, 1, back, distances));
    for (size_t i = 0; i < count; i++) {
        if (back[i] == starts[i]) {
            kept[starts[i]] &= c == spared;
            kept[ends[i]] &= rows->y[ends[i]] == spared;
        }
    }
    return CI_OK;
}

/* Every link has an end outside the largest class, so most rows need no search of their own. */
ci_status drop_tomek_links(ci_call *call, const ci_rows *rows, int spared, uint32_t *kept) {
    const ci_rows *encoded;
    CI_TRY(ci_one_hot(call, rows, &encoded));
    int largest = 0;
    for (int c = 1; c < (int)rows->classes; c++)
        largest = rows->class_count[c] > rows->class_count[largest] ? c : largest;
    for (int c = 0; c < (int)rows->classes; c++)
        if (c != largest && rows->class_count[c] > 0)
            CI_TRY(drop_links_of(call, encoded, c, spared, kept));
    return CI_OK;
}
