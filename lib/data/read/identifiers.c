/* Recognises the columns that tell rows apart and say nothing about new ones. */
#include "base/sizes.h"
#include "data/read/draft.h"

#include <stdlib.h>

bool has_identifier_name(const field *source) {
    static const char *const whole[] = {"id",     "idx",       "index", "uuid",
                                        "guid",   "key",       "row",   "rowid",
                                        "rownum", "rownumber", "#",     "unnamed: 0"};
    const char *name = source->name;
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        if (spells(name, length, whole[i]))
            return true;
    if (length < 4)
        return false;
    const char *end = name + length - 2;
    bool starts_word = !is_letter(end[-1]) || (*end == 'I' && lower_case(end[-1]) == end[-1]);
    return (spells(end, 2, "id") && starts_word) || spells(name, 3, "id_");
}

typedef struct span {
    double low, high;
    bool counts_up;
} span;

/* False unless every row has a whole number, and few repeat the row before. */
static bool measure_span(const draft *rows, const draft_column *item, size_t tolerated,
                         span *range) {
    *range = (span){INFINITY, -INFINITY, true};
    double previous = NAN;
    for (size_t i = 0, repeats = 0; i < rows->data->rows; i++) {
        double value = meaning_of(item, *draft_cell(rows, item, i));
        repeats += value == previous;
        if (value != floor(value) || repeats > tolerated)
            return false;
        range->counts_up &= i == 0 || value == previous + 1;
        range->low = fmin(range->low, value);
        range->high = fmax(range->high, value);
        previous = value;
    }
    return true;
}

/* Whether at most `allowed` rows repeat an earlier one's value. */
static ci_status is_distinct(draft *rows, const draft_column *item, size_t allowed,
                             bool *distinct) {
    dictionary seen = {0};
    *distinct = true;
    for (size_t i = 0; *distinct && i < rows->data->rows; i++) {
        double value = meaning_of(item, *draft_cell(rows, item, i));
        CI_TRY(dictionary_add(&seen, &rows->file.memory, (const char *)&value, sizeof value, NULL));
        *distinct = i + 1 - seen.count <= allowed;
    }
    dictionary_free(&seen, &rows->file.memory);
    return CI_OK;
}

/* Chance all but never gives 30 rows different whole numbers from a range of 60. */
ci_status screen_numbers(draft *rows, draft_column *item) {
    enum { FEWEST_NAMED = 2, FEWEST_IN_ORDER = 10, FEWEST_SHUFFLED = 30 };
    size_t count = rows->data->rows;
    bool named = has_identifier_name(item->source) ||
                 (item->source->unnamed && rows->file.named && item->result.field == 0);
    size_t repeats = named ? count / 4 : 0;
    span range;
    if (count < FEWEST_NAMED || !measure_span(rows, item, repeats, &range))
        return CI_OK;
    if (range.counts_up && (named || count >= FEWEST_IN_ORDER))
        return leave_out(rows, item, "numbers the rows", "numeric");
    bool distinct = false;
    if (named || (count >= FEWEST_SHUFFLED && range.high - range.low < 2 * (double)count))
        CI_TRY(is_distinct(rows, item, repeats, &distinct));
    return distinct ? leave_out(rows, item, "looks like an id", "numeric") : CI_OK;
}

ci_status screen_words(draft *rows, draft_column *item) {
    enum { FEWEST_UNIQUE = 10, MANY = 25, SENTENCE_BYTES = 50 };
    size_t cells = 0, distinct = 0, bytes = 0;
    for (size_t w = 0; w < item->words.count; w++) {
        cell value = word_cell(rows, item, w);
        if (is_missing(&rows->file.style, value))
            continue;
        cells += item->uses[w].count;
        bytes += value.length;
        distinct++;
    }
    bool unique =
        distinct == cells && (cells >= FEWEST_UNIQUE || has_identifier_name(item->source));
    if (distinct >= MANY && bytes > SENTENCE_BYTES * distinct)
        return leave_out(rows, item, "looks like free text", "nominal");
    if (unique || (distinct >= MANY && 2 * distinct > cells))
        return leave_out(rows, item, "looks like ids, names or free text", "nominal");
    return CI_OK;
}
