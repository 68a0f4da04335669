/* A space's axes, and the way from a point to a pipeline and back. */
#include "search/space.h"

#include "base/sizes.h"
#include "base/text.h"
#include "numeric/axes.h"

#include <string.h>

static size_t word_index(const range *values, const char *word) {
    size_t index = 0;
    while (index < values->word_count && strcmp(values->words[index], word) != 0)
        index++;
    return index;
}

/* Narrows the condition that a parameter inherits from its controller. `when` stays NULL if the
 * parameter can never be active. */
static ci_status narrow_condition(arena *memory, const option *of, size_t index,
                                  ci_axis *condition) {
    const param *own = &of->entry->params[index];
    const knob *controller = &of->knobs[own->controller];
    const range *values = &controller->values;
    if (controller->axis == NO_AXIS) {
        const param_value *fallback = &of->entry->params[own->controller].fallback;
        if (!range_has_word(&own->when, values->word_count ? values->words[0] : fallback->text))
            condition->when = NULL;
    } else if (!values->spans) {
        bool *when = arena_unset(memory, values->word_count, sizeof *when);
        if (!when)
            return CI_ERROR_MEMORY;
        for (size_t w = 0; w < values->word_count; w++)
            when[w] = range_has_word(&own->when, values->words[w]);
        *condition = (ci_axis){.parent = controller->axis, .when = when};
    }
    return CI_OK;
}

static ci_axis shape_axis(const param *of, const knob *turned, ci_axis axis) {
    const range *values = &turned->values;
    bool whole = of->table->kind == CI_PARAM_INTEGER;
    axis.kind = !values->spans ? CI_AXIS_CHOICE
                : whole        ? (values->log ? CI_AXIS_LOG_INTEGER : CI_AXIS_INTEGER)
                               : (values->log ? CI_AXIS_LOG_REAL : CI_AXIS_REAL);
    axis.low = values->spans ? values->low : 0;
    axis.high = values->spans ? values->high : (double)values->word_count - 1;
    axis.optional = !turned->named;
    return axis;
}

static ci_status add_knob_axes(arena *memory, space *made, const menu *course, size_t place) {
    const option *of = &course->options[place];
    bool *chosen = arena_zeroed(memory, course->count, sizeof *chosen);
    if (!chosen)
        return CI_ERROR_MEMORY;
    chosen[place] = true;
    ci_axis conditions[MAX_PARAMS] = {0};
    for (size_t i = 0; of->entry && i < of->entry->param_count; i++) {
        const param *own = &of->entry->params[i];
        knob *turned = &of->knobs[i];
        conditions[i] = (ci_axis){.parent = course->axis, .when = chosen};
        if (own->when.word_count) {
            conditions[i] = conditions[own->controller];
            CI_TRY(narrow_condition(memory, of, i, &conditions[i]));
        }
        bool varies = conditions[i].when && (turned->values.spans || turned->values.word_count > 1);
        turned->axis = varies ? made->axes.count : NO_AXIS;
        if (varies)
            CI_TRY(axis_list_add(&made->axes, memory, shape_axis(own, turned, conditions[i])));
    }
    return CI_OK;
}

/* The menu is open to classifiers whose traits, within `mask`, are `wanted`. */
static ci_status add_menu_axis(arena *memory, space *made, menu *course, unsigned mask,
                               unsigned wanted) {
    const menu *classifiers = &made->classifiers;
    bool *when = NULL;
    if (course != classifiers && !(when = arena_unset(memory, classifiers->count, sizeof *when)))
        return CI_ERROR_MEMORY;
    for (size_t c = 0; when && c < classifiers->count; c++)
        when[c] = (classifiers->options[c].entry->component.traits & mask) == wanted;
    course->axis = made->axes.count;
    return axis_list_add(
        &made->axes, memory,
        (ci_axis){.kind = CI_AXIS_CHOICE, .high = (double)course->count - 1, .when = when});
}

ci_status space_add_axes(arena *memory, space *made) {
    bool may_skip = menu_find(&made->resamplers, NO_STEP) < made->resamplers.count;
    /* Trees gain nothing from rescaled columns, and they are what takes nominal ones unencoded. */
    unsigned measures = made->transforms.named ? 0 : CI_ONE_HOT;
    CI_TRY(add_menu_axis(memory, made, &made->classifiers, 0, 0));
    CI_TRY(add_menu_axis(memory, made, &made->resamplers, may_skip ? CI_ENSEMBLE : 0, 0));
    CI_TRY(add_menu_axis(memory, made, &made->transforms, measures, measures));
    const menu *courses[] = {&made->classifiers, &made->resamplers, &made->transforms};
    for (size_t m = 0; m < COUNT_OF(courses); m++)
        for (size_t place = 0; place < courses[m]->count; place++)
            CI_TRY(add_knob_axes(memory, made, courses[m], place));
    return CI_OK;
}

/* NULL for the default. More than four digits would only make pipelines hard to read. */
static const char *knob_text(const param *of, const knob *turned, const double *point,
                             char digits[NUMBER_SIZE]) {
    const range *values = &turned->values;
    if (turned->axis == NO_AXIS)
        return values->word_count ? values->words[0] : NULL;
    double number = point[turned->axis], rounded = number;
    if (isnan(number) || !values->spans)
        return isnan(number) ? NULL : values->words[(size_t)number];
    if (of->table->kind != CI_PARAM_INTEGER && values->high - values->low > 0.01 * fabs(number))
        (void)read_number(digits, format_into(digits, NUMBER_SIZE, "%.4g", number), &rounded);
    return spell_number(digits, fmin(fmax(rounded, values->low), values->high));
}

static void add_step(builder *text, const menu *course, const double *point, const char *ending) {
    const option *of =
        isnan(point[course->axis]) ? NULL : &course->options[(size_t)point[course->axis]];
    if (!of || !of->entry)
        return;
    builder_add(text, of->entry->component.name);
    builder_add(text, "(");
    for (size_t i = 0, given = 0; i < of->entry->param_count; i++) {
        char digits[NUMBER_SIZE];
        const char *spelled = knob_text(&of->entry->params[i], &of->knobs[i], point, digits);
        if (!spelled)
            continue;
        builder_add(text, given++ ? "," : "");
        builder_add(text, of->entry->params[i].table->name);
        builder_add(text, "=");
        builder_add(text, spelled);
    }
    builder_add(text, ending);
}

const char *space_text(const space *within, arena *memory, const double *point) {
    builder text = {.memory = memory};
    add_step(&text, &within->transforms, point, ")|");
    add_step(&text, &within->resamplers, point, ")|");
    add_step(&text, &within->classifiers, point, ")");
    return builder_text(&text);
}

static bool locate_step(const menu *course, const step *found, double *point) {
    size_t place = menu_find(course, found ? found->entry->component.name : NO_STEP);
    if (place == course->count)
        return false;
    point[course->axis] = (double)place;
    for (size_t i = 0; found && i < found->entry->param_count; i++) {
        const knob *turned = &course->options[place].knobs[i];
        const range *values = &turned->values;
        double at = found->values[i].number;
        bool inside = at >= values->low && at <= values->high;
        if (!values->spans) {
            at = (double)word_index(values, found->values[i].text);
            inside = at < (double)values->word_count;
        }
        if (turned->named && !inside)
            return false;
        if (turned->axis != NO_AXIS && inside)
            point[turned->axis] = at;
    }
    return true;
}

bool space_locate(const space *within, const step *steps, double *point) {
    for (size_t a = 0; a < within->axes.count; a++)
        point[a] = NAN;
    return locate_step(&within->classifiers, pipeline_find(steps, CI_CLASSIFIER), point) &&
           locate_step(&within->resamplers, pipeline_find(steps, CI_RESAMPLER), point) &&
           locate_step(&within->transforms, pipeline_find(steps, CI_TRANSFORM), point);
}

void space_introduce(const space *within, const menu *course, size_t index, const char *partner,
                     double *point) {
    for (size_t a = 0; a < within->axes.count; a++)
        point[a] = within->axes.items[a]->optional ? NAN : axis_value(within->axes.items[a], 0.5);
    const menu *courses[] = {&within->classifiers, &within->resamplers, &within->transforms};
    for (size_t m = 0; m < COUNT_OF(courses); m++) {
        size_t plain = menu_find(courses[m], m == 0 ? partner : NO_STEP) % courses[m]->count;
        point[courses[m]->axis] = (double)(courses[m] == course ? index : plain);
    }
}
