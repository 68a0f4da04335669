/* Deciding which components and ranges are in a space. */
#include "search/space.h"

#include "base/text.h"

#include <string.h>

size_t menu_find(const menu *course, const char *name) {
    size_t index = 0;
    for (; index < course->count; index++) {
        const entry *listed = course->options[index].entry;
        if (strcmp(listed ? listed->component.name : NO_STEP, name) == 0)
            break;
    }
    return index;
}

static ci_status check_bound(const parser *by, const param *of, double *bound, double inward) {
    char digits[NUMBER_SIZE];
    param_value checked;
    *bound += inward;
    return value_parse(by, of, slice_of(spell_number(digits, *bound)), &checked);
}

static ci_status read_knob(const parser *by, const param *of, slice text, knob *made) {
    range *values = &made->values;
    CI_TRY(range_parse(by->memory, text, values));
    for (size_t i = 0; i < values->word_count; i++) {
        param_value checked;
        CI_TRY(value_parse(by, of, slice_of(values->words[i]), &checked));
        values->words[i] = checked.text;
    }
    if (!values->spans)
        return CI_OK;
    double width = values->high - values->low;
    double inward = of->table->kind == CI_PARAM_INTEGER ? 1 : 1e-4 * width;
    if (values->word_count || !isfinite(width) || !of->valid.spans ||
        (values->low_open + values->high_open) * inward > width)
        return FAIL(CI_ERROR_ARGUMENT,
                    "%s cannot be searched over \"%.*s\": give alternatives such as "
                    "a/b, or for a number one range with both ends",
                    of->table->name, SHOW(text));
    CI_TRY(check_bound(by, of, &values->low, values->low_open ? inward : 0));
    return check_bound(by, of, &values->high, values->high_open ? -inward : 0);
}

static ci_status read_knobs(const parser *by, slice arguments, bool named, option *made) {
    for (slice argument, name, text; slice_next(&arguments, ",", &argument);) {
        size_t index;
        CI_TRY(syntax_argument(argument, &name, &text));
        CI_TRY(entry_param(made->entry, name, &index));
        ci_status status = read_knob(by, &made->entry->params[index], text, &made->knobs[index]);
        if (status != CI_OK)
            return FAIL(status, "%s: %s", made->entry->component.name, ci_error());
        made->knobs[index].named = named;
    }
    return CI_OK;
}

/* A list of steps, as the options `space` and `exclude` hold. */
typedef struct listing {
    const char *text;
    unsigned roles; /* a bit for each that it has a component of */
} listing;

static ci_status listing_init(const ci_registry *registry, const char *text, listing *made) {
    *made = (listing){text ? text : "", 0};
    CI_TRY(syntax_check(made->text));
    for (slice rest = slice_of(made->text), piece, name, arguments;
         slice_next(&rest, ";|,", &piece);) {
        const entry *found;
        if (piece.length == 0)
            continue;
        CI_TRY(syntax_step(piece, &name, &arguments));
        CI_TRY(registry_require(registry, name, &found));
        if (found->component.role == CI_OPTIMIZER)
            return FAIL(CI_ERROR_ARGUMENT, "%s is an optimizer; choose it with optimizer=%s",
                        found->component.name, found->component.name);
        made->roles |= 1U << found->component.role;
    }
    return CI_OK;
}

/* Finds the next mention of a component in `rest`. */
static bool next_mention(slice *rest, const entry *of, slice *arguments) {
    for (slice piece, name; slice_next(rest, ";|,", &piece);)
        if (piece.length && syntax_step(piece, &name, arguments) == CI_OK &&
            slice_is(name, of->component.name))
            return true;
    return false;
}

static bool mentions(const listing *list, const entry *of, slice *arguments) {
    slice rest = slice_of(list->text);
    return next_mention(&rest, of, arguments);
}

typedef struct sources {
    const parser *by;
    listing preset, user, excluded;
} sources;

static bool is_wanted(const sources *from, const entry *of) {
    slice unused;
    if (mentions(&from->excluded, of, &unused))
        return false;
    if (from->user.roles & (1U << of->component.role) ||
        (from->user.roles && of->component.role == CI_TRANSFORM))
        return mentions(&from->user, of, &unused);
    if (from->preset.roles && of->built_in)
        return mentions(&from->preset, of, &unused);
    return !(of->component.traits & CI_ON_REQUEST);
}

static ci_status add_option(arena *memory, menu *course, const entry *of) {
    CI_TRY(arena_reserve(memory, &course->options, &course->capacity, course->count + 1,
                         sizeof(option)));
    knob *knobs = arena_zeroed(memory, of ? of->param_count : 0, sizeof *knobs);
    course->options[course->count++] = (option){of, knobs};
    return knobs ? CI_OK : CI_ERROR_MEMORY;
}

/* The user's ranges replace the preset's, and where the preset names it they replace the table's.
 */
static ci_status add_component(const sources *from, menu *course, const entry *of) {
    CI_TRY(add_option(from->by->memory, course, of));
    option *made = &course->options[course->count - 1];
    slice arguments, rest = slice_of(from->user.text);
    bool in_preset = mentions(&from->preset, of, &arguments);
    if (in_preset)
        CI_TRY(read_knobs(from->by, arguments, false, made));
    for (size_t i = 0; i < of->param_count && !in_preset; i++) {
        const char *search = of->params[i].table->search;
        ci_status status =
            search ? read_knob(from->by, &of->params[i], slice_of(search), &made->knobs[i]) : CI_OK;
        if (status != CI_OK)
            return FAIL(status == CI_ERROR_ARGUMENT ? CI_ERROR_PLUGIN : status,
                        "%s: its table's search range: %s", of->component.name, ci_error());
    }
    if (next_mention(&rest, of, &arguments))
        CI_TRY(read_knobs(from->by, arguments, true, made));
    if (next_mention(&rest, of, &arguments))
        return FAIL(CI_ERROR_ARGUMENT,
                    "the space names %s twice; write its alternatives as in "
                    "name(parameter=a/b)",
                    of->component.name);
    return CI_OK;
}

static ci_status fill_menu(const sources *from, ci_role role, unsigned barred, menu *course) {
    course->named = (from->user.roles & (1U << role)) != 0;
    if (role == CI_TRANSFORM && !course->named)
        CI_TRY(add_option(from->by->memory, course, NULL));
    const entry *next;
    for (size_t i = 0; (next = registry_entry(from->by->registry, i)); i++)
        if (next->component.role == role && is_wanted(from, next) &&
            (course->named || !(next->component.traits & barred)))
            CI_TRY(add_component(from, course, next));
    if (course->count == 0)
        return FAIL(CI_ERROR_ARGUMENT, "no %s is left to search", role_name(role));
    return CI_OK;
}

ci_status space_init(const parser *by, const settings *chosen, space *made) {
    *made = (space){0};
    sources from = {.by = by};
    CI_TRY(listing_init(by->registry, chosen->preset->space, &from.preset));
    CI_TRY(listing_init(by->registry, chosen->space, &from.user));
    CI_TRY(listing_init(by->registry, chosen->exclude, &from.excluded));
    CI_TRY(fill_menu(&from, CI_TRANSFORM, 0, &made->transforms));
    CI_TRY(fill_menu(&from, CI_RESAMPLER, 0, &made->resamplers));
    /* Ensembles resample for themselves, so they do not suit a space where every pipeline must. */
    bool must_resample = menu_find(&made->resamplers, NO_STEP) == made->resamplers.count;
    CI_TRY(fill_menu(&from, CI_CLASSIFIER, must_resample ? CI_ENSEMBLE : 0, &made->classifiers));
    return space_add_axes(by->memory, made);
}
