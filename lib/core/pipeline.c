#include "core/pipeline.h"

#include "base/hash.h"
#include "base/text.h"

#include <string.h>

static ci_status parse_steps(const parser *by, slice text, ci_role ending, step **steps);

ci_status value_parse(const parser *by, const param *of, slice text, param_value *parsed) {
    CI_TRY(param_read(by->memory, of, text, parsed));
    if (!param_holds_pipeline(of) || range_has_word(&of->valid, parsed->text))
        return CI_OK;
    ci_param_kind kind = of->table->kind;
    step *inner;
    CI_TRY(parse_steps(by, text,
                       kind == CI_PARAM_RESAMPLER   ? CI_RESAMPLER
                       : kind == CI_PARAM_TRANSFORM ? CI_TRANSFORM
                                                    : CI_CLASSIFIER,
                       &inner));
    parsed->text = pipeline_text(by->memory, inner);
    return parsed->text ? CI_OK : CI_ERROR_MEMORY;
}

static ci_status parse_argument(const parser *by, slice argument, step *into) {
    const char *component = into->entry->component.name;
    slice name, text;
    size_t index;
    if (syntax_argument(argument, &name, &text) != CI_OK)
        return FAIL(CI_ERROR_ARGUMENT, "%s: %s", component, ci_error());
    CI_TRY(entry_param(into->entry, name, &index));
    if (into->values[index].given)
        return FAIL(CI_ERROR_ARGUMENT, "%s: %.*s is given twice", component, SHOW(name));
    ci_status status = value_parse(by, &into->entry->params[index], text, &into->values[index]);
    into->values[index].given = true;
    return status == CI_OK ? CI_OK : FAIL(status, "%s: %s", component, ci_error());
}

static param_value default_value(const parser *by, const entry *of, size_t index) {
    param_value chosen = of->params[index].fallback;
    for (const step *other = by->defaults; other; other = other->next)
        if (other->entry == of && other->values[index].given)
            chosen = other->values[index];
    chosen.given = false;
    return chosen;
}

static bool is_active(const step *within, size_t index) {
    const param *of = &within->entry->params[index];
    return of->when.word_count == 0 ||
           (is_active(within, of->controller) &&
            range_has_word(&of->when, within->values[of->controller].text));
}

ci_status step_parse(const parser *by, slice text, step **parsed) {
    slice name, arguments;
    const entry *found;
    CI_TRY(syntax_step(text, &name, &arguments));
    CI_TRY(registry_require(by->registry, name, &found));
    step *made = arena_zeroed(by->memory, 1, sizeof *made);
    param_value *values = arena_zeroed(by->memory, found->param_count, sizeof *values);
    if (!made || !values)
        return CI_ERROR_MEMORY;
    *made = (step){.entry = found, .values = values, .key = hash_text(0, found->component.name)};
    for (slice argument; slice_next(&arguments, ",", &argument);)
        CI_TRY(parse_argument(by, argument, made));
    for (size_t i = 0; i < found->param_count; i++) {
        if (!values[i].given || !is_active(made, i))
            values[i] = default_value(by, found, i);
        made->key = hash_text(made->key, values[i].text);
    }
    *parsed = made;
    return CI_OK;
}

static ci_status check_place(const step *placed, bool last, ci_role ending) {
    const ci_component *c = &placed->entry->component;
    bool leads = c->role == CI_RESAMPLER || (c->role == CI_TRANSFORM && ending != CI_RESAMPLER);
    if (last ? c->role == ending : leads && ending != CI_OPTIMIZER)
        return CI_OK;
    if (last)
        return FAIL(CI_ERROR_ARGUMENT, "the text must end with a%s %s, but %s is a%s %s",
                    ending == CI_OPTIMIZER ? "n" : "", role_name(ending), c->name,
                    c->role == CI_OPTIMIZER ? "n" : "", role_name(c->role));
    return FAIL(CI_ERROR_ARGUMENT, "the %s %s cannot come before another step here",
                role_name(c->role), c->name);
}

static ci_status parse_steps(const parser *by, slice text, ci_role ending, step **steps) {
    enum { MAX_STEPS = 16 };
    *steps = NULL;
    if (ending == CI_TRANSFORM && slice_is(text, NO_STEP))
        return CI_OK;
    size_t count = 0;
    for (slice piece; slice_next(&text, "|", &piece);) {
        if (++count > MAX_STEPS)
            return FAIL(CI_ERROR_ARGUMENT, "a pipeline is limited to %d steps", MAX_STEPS);
        step *made;
        CI_TRY(step_parse(by, piece, &made));
        CI_TRY(check_place(made, !text.start, ending));
        if (strcmp(made->entry->component.name, NO_STEP) != 0) {
            *steps = made;
            steps = &made->next;
        }
    }
    return CI_OK;
}

ci_status pipeline_parse(const parser *by, const char *text, ci_role ending, step **steps) {
    CI_TRY(syntax_check(text));
    return parse_steps(by, slice_of(text), ending, steps);
}

ci_status pipelines_parse(const parser *by, const char *text, size_t most, step **parts,
                          size_t *count) {
    CI_TRY(syntax_check(text));
    *count = 0;
    for (slice rest = slice_of(text), piece; slice_next(&rest, "+", &piece);) {
        if (*count == most)
            return most == 1
                       ? FAIL(CI_ERROR_ARGUMENT, "averaging pipelines needs calibrate=true")
                       : FAIL(CI_ERROR_ARGUMENT, "at most %zu pipelines can be averaged", most);
        CI_TRY(parse_steps(by, piece, CI_CLASSIFIER, &parts[(*count)++]));
    }
    return CI_OK;
}

const char *pipeline_text(arena *memory, const step *steps) {
    builder text = {.memory = memory};
    for (const step *at = steps; at; at = at->next) {
        builder_add(&text, at->entry->component.name);
        bool opened = false;
        for (size_t i = 0; i < at->entry->param_count; i++) {
            if (!at->values[i].given)
                continue;
            builder_add(&text, opened ? ", " : "(");
            builder_add(&text, at->entry->params[i].table->name);
            builder_add(&text, "=");
            builder_add(&text, at->values[i].text);
            opened = true;
        }
        builder_add(&text, opened ? ")" : "");
        builder_add(&text, at->next ? " | " : "");
    }
    return steps ? builder_text(&text) : NO_STEP;
}

const char *pipelines_text(arena *memory, step *const *parts, size_t count) {
    builder text = {.memory = memory};
    for (size_t i = 0; i < count; i++) {
        const char *part = pipeline_text(memory, parts[i]);
        if (!part)
            return NULL;
        builder_add(&text, i ? " + " : "");
        builder_add(&text, part);
    }
    return builder_text(&text);
}

uint64_t pipeline_key(const step *steps) {
    uint64_t key = 0;
    for (; steps; steps = steps->next)
        key = hash_bytes(key, &steps->key, sizeof steps->key);
    return key;
}

const step *pipeline_find(const step *steps, ci_role role) {
    const step *found = NULL;
    for (; steps; steps = steps->next)
        if (steps->entry->component.role == role)
            found = steps;
    return found;
}
