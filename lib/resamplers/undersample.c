#include "resamplers/undersample.h"

#include "numeric/select.h"

int smallest_class(const size_t *counts, size_t classes) {
    size_t smallest = 0;
    for (size_t c = 1; c < classes; c++)
        if (counts[c] > 0 && (counts[smallest] == 0 || counts[c] <= counts[smallest]))
            smallest = c;
    return (int)smallest;
}

size_t shrunk_size(ci_call *call, const ci_rows *rows, int c) {
    int minority = minority_of(rows);
    double size = fmax(1, (double)rows->class_count[minority] / ci_real(call, "ratio") + 1e-6);
    size_t count = rows->class_count[c];
    return c == minority || size >= (double)count ? count : (size_t)size;
}

ci_status undersample(ci_call *call, const ci_rows *rows, choose_fn *choose) {
    uint32_t *kept = ci_scratch(call, rows->count, sizeof *kept);
    if (!kept)
        return CI_ERROR_MEMORY;
    for (int c = 0; c < (int)rows->classes; c++) {
        size_t wanted = shrunk_size(call, rows, c);
        if (wanted < rows->class_count[c])
            CI_TRY(choose(call, rows, c, wanted, kept));
        else
            keep_class(rows, c, kept);
    }
    return emit_kept(call, rows, kept);
}

ci_status emit_kept(ci_call *call, const ci_rows *rows, const uint32_t *kept) {
    for (size_t row = 0, count = rows->count; row < count; row++)
        for (uint32_t copies = kept[row]; copies > 0; copies--)
            CI_TRY(ci_emit_copy(call, row));
    return ci_work(call, rows->count);
}

void keep_class(const ci_rows *rows, int c, uint32_t *kept) {
    for (size_t i = 0; i < rows->class_count[c]; i++)
        kept[rows->members[c][i]] = 1;
}

void keep_lowest(uint64_t *keys, size_t count, size_t wanted, uint32_t *kept) {
    select_smallest(keys, count, wanted);
    for (size_t i = 0; i < smaller(wanted, count); i++)
        kept[(uint32_t)keys[i]] = 1;
}

uint32_t *sample_class(ci_call *call, const ci_rows *rows, int c, size_t wanted) {
    size_t count = rows->class_count[c];
    uint32_t *sample = ci_scratch_unset(call, count, sizeof *sample);
    if (sample) {
        rng stream = {ci_random(call)};
        memcpy(sample, rows->members[c], count * sizeof *sample);
        rng_sample(&stream, sample, count, wanted);
    }
    return sample;
}
