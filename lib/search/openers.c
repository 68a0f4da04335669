/* The trials that come before the optimizer's: each plugin once, then the portfolio. */
#include "search/search.h"

#include <string.h>

static ci_status add_opener(ci_search *search, const char *text, const double *point) {
    CI_TRY(arena_reserve(&search->memory, &search->openers, &search->opener_capacity,
                         search->opener_count + 1, sizeof(opener)));
    double *kept = arena_copy(&search->memory, point, search->space.axes.count, sizeof *point);
    if (!text || !kept)
        return CI_ERROR_MEMORY;
    search->openers[search->opener_count++] = (opener){text, kept};
    return point_tidy(&search->space.axes, CI_ERROR_ARGUMENT, kept);
}

static ci_status add_plugins(ci_search *search, const menu *course, double *point) {
    const space *within = &search->space;
    for (size_t i = 0; i < course->count; i++) {
        if (!course->options[i].entry || course->options[i].entry->built_in)
            continue;
        space_introduce(within, course, i, search_settings(search)->preset->partner, point);
        CI_TRY(point_tidy(&within->axes, CI_ERROR_ARGUMENT, point));
        CI_TRY(add_opener(search, space_text(within, &search->memory, point), point));
    }
    return CI_OK;
}

ci_status openers_init(ci_search *search) {
    const preset *protocol = search_settings(search)->preset;
    /* Someone who chooses another optimizer wants its trials. */
    if (strcmp(search->proposer.optimizer->entry->component.name, protocol->optimizer) != 0)
        return CI_OK;
    double *point = arena_unset(&search->memory, search->space.axes.count, sizeof *point);
    if (!point)
        return CI_ERROR_MEMORY;
    CI_TRY(add_plugins(search, &search->space.classifiers, point));
    CI_TRY(add_plugins(search, &search->space.resamplers, point));
    CI_TRY(add_plugins(search, &search->space.transforms, point));
    for (const char *const *text = protocol->portfolio; *text; text++) {
        step *steps;
        CI_TRY(pipeline_parse(&search->parser, *text, CI_CLASSIFIER, &steps));
        if (space_locate(&search->space, steps, point))
            CI_TRY(add_opener(search, *text, point));
    }
    return CI_OK;
}
