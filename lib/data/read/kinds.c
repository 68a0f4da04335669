/* Chooses between numbers, dates and categories, from everything that a column holds. */
#include "data/read/dates.h"
#include "data/read/draft.h"

/* More distinct numbers than this are measurements and not codes. */
enum { FEW_CODES = 20 };

typedef struct tally {
    size_t cells, distinct;
} tally;

typedef struct census {
    tally numbers, dates, words;
    tally with_unit;     /* among `words`: numbers with `unit` beside them */
    tally miswritten;    /* among `words`: infinities, and numbers with the other decimal mark */
    size_t bare_amounts; /* distinct numbers other than 0 that have no unit */
    bool has_fractions;
    char unit[UNIT_SIZE];
} census;

static void count_in(tally *count, const word_use *use) {
    count->cells += use->count;
    count->distinct++;
}

static void count_word(census *seen, const notation *style, cell value, const word_use *use) {
    quantity amount;
    date_readings date;
    if (is_placeholder(style, value))
        return;
    bool is_amount = read_cell_quantity(style, value, &amount);
    seen->has_fractions |= is_amount && amount.value != floor(amount.value);
    if (is_amount && !*amount.unit) {
        count_in(&seen->numbers, use);
        seen->bare_amounts += amount.value != 0;
    } else if (read_date(value.text, value.length, &date)) {
        count_in(&seen->dates, use);
    } else {
        count_in(&seen->words, use);
        if (is_amount && !*seen->unit)
            memcpy(seen->unit, amount.unit, UNIT_SIZE);
        if (is_amount && strcmp(seen->unit, amount.unit) == 0)
            count_in(&seen->with_unit, use);
        else if (!is_amount && (is_infinity(value) || is_number_somewhere(value)))
            count_in(&seen->miswritten, use);
    }
}

static census take_census(const draft *rows, const draft_column *item) {
    census seen = {.numbers.cells = item->numbers};
    for (size_t w = 0; w < item->words.count; w++)
        count_word(&seen, &rows->file.style, word_cell(rows, item, w), &item->uses[w]);
    return seen;
}

static bool is_rare(size_t some, size_t others) {
    return some <= others && (some < 3 || 9 * some < others);
}

/* "12 kg" and "5%" are amounts, but 3G, 4G and 5G are names. */
static bool has_unit(const census *seen) {
    bool measured =
        !is_letter(*seen->unit) || seen->has_fractions || seen->with_unit.distinct > FEW_CODES;
    return measured && seen->with_unit.cells > seen->numbers.cells && !seen->bare_amounts &&
           is_rare(seen->words.cells - seen->with_unit.cells, seen->with_unit.cells);
}

/* Words among numbers are faults where they are rare, or few beside many measurements. Otherwise,
 * as in 2, 3, 4, 5more, the numbers are categories too. */
static field_kind kind_by_census(const census *seen) {
    size_t others = seen->words.cells + seen->dates.cells;
    if (seen->dates.cells > seen->numbers.cells + seen->words.cells)
        return KIND_DATE;
    if (has_unit(seen))
        return KIND_NUMERIC;
    size_t numbers = seen->numbers.cells + seen->miswritten.cells;
    size_t distinct = seen->numbers.distinct + seen->miswritten.distinct;
    size_t distinct_words = seen->words.distinct + seen->dates.distinct - seen->miswritten.distinct;
    bool measured = distinct > FEW_CODES || (seen->has_fractions && distinct > distinct_words);
    if (seen->numbers.cells == 0 && !measured)
        return KIND_NOMINAL;
    bool faulty =
        is_rare(others - seen->miswritten.cells, numbers) || (measured && distinct_words <= 5);
    return faulty ? KIND_NUMERIC : KIND_NOMINAL;
}

ci_status leave_out(draft *rows, draft_column *item, const char *reason, const char *option) {
    item->use = LEFT_OUT;
    const char *name = item->source->name;
    if (!option)
        return table_note(&rows->file, "left out column \"%s\", which %s", SHOW(name), reason);
    return table_note(&rows->file, "left out column \"%s\", which %s; %s=%s keeps it", SHOW(name),
                      reason, option, column_reference(name, item->result.field).text);
}

static ci_status settle_numbers(draft *rows, draft_column *item, const char *unit) {
    const notation *style = &rows->file.style;
    for (size_t w = 0; w < item->words.count; w++) {
        cell value = word_cell(rows, item, w);
        quantity amount;
        if (is_placeholder(style, value))
            continue;
        if (!read_cell_quantity(style, value, &amount) ||
            (*amount.unit && strcmp(amount.unit, unit) != 0))
            return refuse_value(&rows->file, item->uses[w].first, item->source->name, value,
                                KIND_NUMERIC);
        item->uses[w].meaning = amount.value;
    }
    item->result.kind = CI_NUMERIC;
    memcpy(item->result.unit, unit, strlen(unit));
    if (!*unit)
        return CI_OK;
    return table_note(&rows->file, "column \"%s\" is read as numbers, without the unit \"%s\"",
                      SHOW(item->source->name), unit);
}

/* The order of the first date that allows only one. */
static date_order infer_order(const draft *rows, const draft_column *item) {
    for (size_t w = 0; w < item->words.count; w++) {
        cell value = word_cell(rows, item, w);
        date_readings date;
        if (read_date(value.text, value.length, &date) && isnan(date.day_first + date.month_first))
            return isnan(date.day_first) ? MONTH_FIRST : DAY_FIRST;
    }
    return ORDER_UNKNOWN;
}

static ci_status settle_dates(draft *rows, draft_column *item) {
    table *file = &rows->file;
    item->result.kind = CI_DATE;
    item->result.order = file->options.order ? file->options.order : infer_order(rows, item);
    for (size_t w = 0; w < item->words.count; w++) {
        cell value = word_cell(rows, item, w);
        word_use *use = &item->uses[w];
        date_readings date;
        if (is_placeholder(&file->style, value))
            continue;
        bool optional = item->use == FEATURE && !item->insisted && !item->result.order;
        if (optional && read_date(value.text, value.length, &date) &&
            isnan(date_in_order(date, ORDER_UNKNOWN)))
            return leave_out(
                rows, item,
                "has dates whose day and month cannot be told apart; date_order=dmy or "
                "date_order=mdy keeps it",
                NULL);
        CI_TRY(table_date(file, use->first, item->source->name, value, item->result.order,
                          &use->meaning));
    }
    return CI_OK;
}

static ci_status guess_kind(draft *rows, draft_column *item, census *seen, field_kind *kind) {
    size_t others = seen->words.cells + seen->dates.cells;
    *kind = KIND_NUMERIC;
    if (seen->numbers.cells && is_rare(others, seen->numbers.cells) &&
        (others == 0 || !has_identifier_name(item->source)))
        return CI_OK;
    if (item->numbers) {
        CI_TRY(draft_spell_numbers(rows, item));
        *seen = take_census(rows, item);
    }
    bool names_things = others && has_identifier_name(item->source) && item->use == FEATURE;
    *kind = names_things ? KIND_NOMINAL : kind_by_census(seen);
    if (*kind == KIND_NOMINAL && item->use == TIME)
        *kind = seen->numbers.cells > seen->dates.cells ? KIND_NUMERIC : KIND_DATE;
    return CI_OK;
}

static ci_status settle_categories(draft *rows, draft_column *item, const census *seen,
                                   bool screened) {
    if (screened && item->wanted == KIND_UNKNOWN)
        CI_TRY(screen_words(rows, item));
    if (item->use == LEFT_OUT)
        return CI_OK;
    if (seen->numbers.cells && 9 * seen->numbers.cells >= seen->words.cells)
        CI_TRY(
            table_note(&rows->file,
                       "column \"%s\" has both numbers and words, so it is read as categories; if "
                       "the words stand for no value, list them in missing=",
                       SHOW(item->source->name)));
    return name_categories(rows, item);
}

static bool is_empty(const draft *rows, const draft_column *item) {
    for (size_t w = 0; w < item->words.count; w++)
        if (!is_missing(&rows->file.style, word_cell(rows, item, w)))
            return false;
    return item->numbers == 0;
}

ci_status choose_kind(draft *rows, draft_column *item) {
    /* Rows to predict keep every column, since only the model knows which it needs. */
    bool screened = item->use == FEATURE && !item->insisted && rows->file.options.labels != NO;
    bool empty = is_empty(rows, item);
    if (empty && item->source->unnamed && item->result.field >= rows->file.fewest_cells) {
        item->use = LEFT_OUT; /* each row merely ends with a separator */
        return CI_OK;
    }
    if (empty && screened)
        return leave_out(rows, item, "has no values", NULL);
    field_kind kind = empty ? KIND_NUMERIC : item->wanted;
    census seen = kind == KIND_NOMINAL ? (census){0} : take_census(rows, item);
    if (kind == KIND_UNKNOWN)
        CI_TRY(guess_kind(rows, item, &seen, &kind));
    if (kind == KIND_DATE)
        return settle_dates(rows, item);
    if (kind == KIND_NOMINAL)
        return settle_categories(rows, item, &seen, screened);
    CI_TRY(settle_numbers(rows, item, item->insisted || has_unit(&seen) ? seen.unit : ""));
    return screened && !rows->file.sparse ? screen_numbers(rows, item) : CI_OK;
}
