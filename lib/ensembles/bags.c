#include "ensembles/bags.h"

#include "base/rng.h"

#include <math.h>
#include <string.h>

size_t minority_class(const ci_rows *rows) {
    size_t found = 0, least = SIZE_MAX;
    for (size_t c = 0; c < rows->classes; c++) {
        if (rows->class_count[c] > 0 && rows->class_count[c] <= least) {
            least = rows->class_count[c];
            found = c;
        }
    }
    return found;
}

/* Floyd's sampling, which takes a step per row drawn, however many there are to draw from. */
ci_status draw_distinct(ci_call *call, const uint32_t *from, size_t count, size_t wanted,
                        uint32_t *drawn) {
    if (wanted == count) {
        memcpy(drawn, from, count * sizeof *drawn);
        return CI_OK;
    }
    uint64_t *taken = ci_scratch(call, count / 64 + 1, sizeof *taken);
    if (!taken)
        return CI_ERROR_MEMORY;
    rng stream = {ci_random(call)};
    for (size_t last = count - wanted; last < count; last++) {
        size_t pick = rng_below(&stream, last + 1);
        pick = taken[pick / 64] >> pick % 64 & 1 ? last : pick;
        taken[pick / 64] |= (uint64_t)1 << pick % 64;
        *drawn++ = from[pick];
    }
    ci_release(call, taken);
    return ci_work(call, 4 * wanted);
}

ci_status draw_bag(ci_call *call, const ci_rows *rows, double ratio, const ci_rows **bag) {
    size_t minority = minority_class(rows), count = 0;
    double wanted = fmax(1, round(ratio * (double)rows->class_count[minority]));
    double most = fmax(wanted, (double)rows->class_count[minority]) * (double)rows->classes;
    uint32_t *index =
        ci_scratch_unset(call, (size_t)fmin(most, (double)rows->count), sizeof *index);
    if (!index)
        return CI_ERROR_MEMORY;
    for (size_t c = 0; c < rows->classes; c++) {
        size_t size = rows->class_count[c];
        size_t taken = c == minority ? size : (size_t)fmin(wanted, (double)size);
        if (taken > 0)
            CI_TRY(draw_distinct(call, rows->members[c], size, taken, index + count));
        count += taken;
    }
    return ci_subset(call, rows, index, count, NULL, bag);
}
