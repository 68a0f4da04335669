#include "data/categories.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static ci_status add_key(dictionary *keys, arena *memory, const void *key, size_t length,
                         uint32_t *categories, size_t category) {
    size_t entry = keys->count;
    CI_TRY(dictionary_add(keys, memory, key, length, NULL));
    categories[entry] = (uint32_t)category; /* overwritten by the next key, if this is a repeat */
    return CI_OK;
}

ci_status category_index_build(category_index *index, arena *memory, const char *const *names,
                               size_t count) {
    *index = (category_index){0};
    if (count == 0)
        return CI_OK;
    index->by_name = arena_unset(memory, 2 * count, sizeof(uint32_t));
    if (!index->by_name)
        return CI_ERROR_MEMORY;
    index->by_number = index->by_name + count;
    for (size_t c = 0; c < count; c++) {
        size_t length = strlen(names[c]);
        CI_TRY(add_key(&index->names, memory, names[c], length, index->by_name, c));
        double number;
        if (read_number(names[c], length, &number)) {
            number += 0.0; /* makes -0 plain 0 */
            CI_TRY(add_key(&index->numbers, memory, &number, sizeof number, index->by_number, c));
        }
    }
    return CI_OK;
}

double category_of_number(const category_index *index, double number) {
    number += 0.0;
    size_t entry = dictionary_find(&index->numbers, (const char *)&number, sizeof number);
    return entry == NOT_FOUND ? NAN : (double)index->by_number[entry];
}

double category_of_text(const category_index *index, const char *text, size_t length) {
    size_t entry = dictionary_find(&index->names, text, length);
    if (entry != NOT_FOUND)
        return index->by_name[entry];
    /* Past 2^53, different ids would round to one number. */
    double number;
    bool exact = read_number(text, length, &number) && fabs(number) < 0x1p53;
    return exact ? category_of_number(index, number) : NAN;
}
