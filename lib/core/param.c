#include "core/param.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

/* Beyond this a double no longer holds every whole number. */
#define LARGEST_INTEGER 9e15

static bool read_bound(slice text, double missing, double *bound) {
    *bound = missing;
    return text.length == 0 || read_number(text.start, text.length, bound);
}

static ci_status parse_interval(slice text, const char *dots, range *parsed) {
    const char *end = text.start + text.length;
    parsed->log = text.length > 4 && memcmp(end - 4, ":log", 4) == 0;
    end -= parsed->log ? 4 : 0;
    parsed->low_open = dots > text.start && dots[-1] == '<';
    parsed->high_open = dots + 2 < end && dots[2] == '<';
    slice low = slice_between(text.start, dots - parsed->low_open);
    slice high = slice_between(dots + 2 + parsed->high_open, end);
    if (parsed->spans || !read_bound(low, -INFINITY, &parsed->low) ||
        !read_bound(high, INFINITY, &parsed->high) || parsed->low > parsed->high ||
        (parsed->log && parsed->low <= 0))
        return FAIL(CI_ERROR_ARGUMENT,
                    "\"%.*s\" is not one range such as 1..9, or 0.01..100:log above zero",
                    SHOW(text));
    parsed->spans = true;
    return CI_OK;
}

ci_status range_parse(arena *memory, slice text, range *parsed) {
    *parsed = (range){0};
    size_t capacity = 0;
    for (slice piece; slice_next(&text, "/", &piece);) {
        const char *dots = memmem(piece.start, piece.length, "..", 2);
        if (dots && !memchr(piece.start, '(', piece.length)) {
            CI_TRY(parse_interval(piece, dots, parsed));
            continue;
        }
        CI_TRY(arena_reserve(memory, &parsed->words, &capacity, parsed->word_count + 1,
                             sizeof(char *)));
        if (!(parsed->words[parsed->word_count++] = arena_slice(memory, piece.start, piece.length)))
            return CI_ERROR_MEMORY;
    }
    return CI_OK;
}

bool range_has_word(const range *within, const char *word) {
    for (size_t i = 0; i < within->word_count; i++)
        if (strcmp(within->words[i], word) == 0)
            return true;
    return false;
}

bool param_holds_pipeline(const param *of) { return of->table->kind >= CI_PARAM_RESAMPLER; }

static ci_status refuse(const param *of, slice text) {
    static const char *const kinds[] = {[CI_PARAM_INTEGER] = "a whole number in",
                                        [CI_PARAM_REAL] = "a number in",
                                        [CI_PARAM_CHOICE] = "one of",
                                        [CI_PARAM_LIST] = "a list, such as [1, 2], of numbers in"};
    return FAIL(CI_ERROR_ARGUMENT, "%s cannot be \"%.*s\": it takes %s %s", of->table->name,
                SHOW(text), kinds[of->table->kind], of->table->valid ? of->table->valid : "..");
}

static bool read_valid_number(const param *of, slice text, double *number) {
    const range *valid = &of->valid;
    if (!valid->spans || !read_number(text.start, text.length, number))
        return false;
    if (of->table->kind == CI_PARAM_INTEGER &&
        (*number != floor(*number) || fabs(*number) > LARGEST_INTEGER))
        return false;
    *number += 0; /* no negative zero */
    return (valid->low_open ? *number > valid->low : *number >= valid->low) &&
           (valid->high_open ? *number < valid->high : *number <= valid->high);
}

static ci_status read_list(arena *memory, const param *of, slice text, param_value *read) {
    slice rest = text;
    if (text.length >= 2 && text.start[0] == '[' && text.start[text.length - 1] == ']')
        rest = slice_between(text.start + 1, text.start + text.length - 1);
    double *numbers = NULL;
    size_t capacity = 0;
    builder spelled = {.memory = memory};
    builder_add(&spelled, "[");
    for (slice piece; rest.length && slice_next(&rest, ",", &piece); read->list_count++) {
        CI_TRY(arena_reserve(memory, &numbers, &capacity, read->list_count + 1, sizeof *numbers));
        if (!read_valid_number(of, piece, &numbers[read->list_count]))
            return refuse(of, text);
        char digits[NUMBER_SIZE];
        builder_add(&spelled, read->list_count ? ", " : "");
        builder_add(&spelled, spell_number(digits, numbers[read->list_count]));
    }
    builder_add(&spelled, "]");
    read->list = numbers;
    read->text = builder_text(&spelled);
    return read->text ? CI_OK : CI_ERROR_MEMORY;
}

ci_status param_read(arena *memory, const param *of, slice text, param_value *read) {
    *read = (param_value){.number = NAN};
    for (size_t i = 0; i < of->valid.word_count; i++) {
        const char *word = of->valid.words[i];
        if (slice_is(text, word)) {
            read->text = word;
            if (*word <= '9' && !read_number(word, strlen(word), &read->number))
                read->number = NAN;
            return CI_OK;
        }
    }
    if (of->table->kind == CI_PARAM_LIST)
        return read_list(memory, of, text, read);
    char digits[NUMBER_SIZE];
    if (param_holds_pipeline(of))
        read->text = arena_slice(memory, text.start, text.length);
    else if (read_valid_number(of, text, &read->number))
        read->text = arena_text(memory, spell_number(digits, read->number));
    else
        return refuse(of, text);
    return read->text ? CI_OK : CI_ERROR_MEMORY;
}

static ci_status init_condition(arena *memory, size_t index, param *params) {
    param *made = &params[index];
    slice name, choices;
    CI_TRY(syntax_argument(slice_of(made->table->when), &name, &choices));
    while (made->controller < index && !slice_is(name, params[made->controller].table->name))
        made->controller++;
    if (made->controller == index)
        return FAIL(CI_ERROR_ARGUMENT, "`when` names \"%.*s\", which is not an earlier parameter",
                    SHOW(name));
    CI_TRY(range_parse(memory, choices, &made->when));
    for (size_t i = 0; i < made->when.word_count; i++) {
        param_value checked;
        CI_TRY(
            param_read(memory, &params[made->controller], slice_of(made->when.words[i]), &checked));
        made->when.words[i] = checked.text;
    }
    return made->when.spans ? FAIL(CI_ERROR_ARGUMENT, "`when` lists values, not a range") : CI_OK;
}

ci_status param_init(arena *memory, const ci_param *table, size_t index, param *params) {
    param *made = &params[index];
    const ci_param *row = made->table = &table[index];
    if (row->kind < CI_PARAM_INTEGER || row->kind > CI_PARAM_CLASSIFIER || !row->fallback)
        return FAIL(CI_ERROR_ARGUMENT, "it needs a kind and a default");
    if (row->valid || !param_holds_pipeline(made))
        CI_TRY(range_parse(memory, slice_of(row->valid ? row->valid : ".."), &made->valid));
    CI_TRY(param_read(memory, made, slice_of(row->fallback), &made->fallback));
    return row->when ? init_condition(memory, index, params) : CI_OK;
}
