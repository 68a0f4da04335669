#include "commands/commands.h"

#include "cli/help.h"
#include "cli/suggest.h"
#include "io/json.h"
#include "io/table.h"
#include "summary/component.h"

outcome find_component(const job *work, const char *name, const ci_component **component) {
    *component = ci_registry_find(work->registry, name);
    if (*component)
        return DONE;
    suggestion guess = {.typed = name};
    for (size_t i = 0; ci_registry_component(work->registry, i); i++)
        suggest_consider(&guess, ci_registry_component(work->registry, i)->name);
    if (guess.best)
        return FAIL(WRONG_CALL, "unknown component \"%s\"; did you mean %s?", name, guess.best);
    return FAIL(WRONG_CALL, "unknown component \"%s\"; `cimbal components` lists them", name);
}

static json_object *param_json(const ci_param *param) {
    json_object *object = new_object();
    put_text(object, "name", param->name);
    put_text(object, "kind", param_kind_name(param->kind));
    put_text(object, "default", param->fallback);
    put_text(object, "valid", param->valid);
    put_text(object, "search", param->search);
    put_text(object, "when", param->when);
    put_text(object, "help", param->help);
    return object;
}

static json_object *component_json(const ci_component *component) {
    json_object *object = new_object(), *traits = new_array(), *params = new_array();
    for (size_t i = 0; trait_at(component, i); i++)
        append(traits, new_string(trait_at(component, i)));
    for (size_t i = 0; param_at(component, i); i++)
        append(params, param_json(param_at(component, i)));
    put_text(object, "name", component->name);
    put_text(object, "role", role_name(component->role));
    put_flag(object, "ensemble", shelf_of(component) == ENSEMBLES);
    put_text(object, "summary", component->summary);
    put_text(object, "source", component->source);
    put(object, "traits", traits);
    put(object, "parameters", params);
    return object;
}

static void print_field(const char *label, const char *value) {
    if (value)
        write_wrapped(stdout, value, (size_t)printf("      %-10s", label), 16, HELP_WIDTH);
}

static void print_param(const ci_param *param) {
    printf("\n  %s (%s)\n", param->name, param_kind_name(param->kind));
    if (param->help)
        write_wrapped(stdout, param->help, (size_t)printf("      "), 6, HELP_WIDTH);
    print_field("default", param->fallback);
    print_field("valid", param->valid);
    print_field("searched", param->search);
    print_field("only if", param->when);
}

static void print_component(const ci_component *component) {
    printf("%s (%s", component->name, role_name(component->role));
    for (size_t i = 0; trait_at(component, i); i++)
        printf("%s %s", i ? "," : ":", trait_at(component, i));
    puts(")");
    write_wrapped(stdout, component->summary ? component->summary : "", 0, 0, HELP_WIDTH);
    if (component->source)
        write_wrapped(stdout, component->source, (size_t)printf("Source: "), 0, HELP_WIDTH);
    for (size_t i = 0; param_at(component, i); i++)
        print_param(param_at(component, i));
}

static void print_shelf(const ci_registry *registry, shelf place) {
    table list = {.columns = 2};
    const ci_component *component;
    for (size_t i = 0; (component = ci_registry_component(registry, i)); i++) {
        if (shelf_of(component) != place)
            continue;
        table_add(&list, "%-24s", component->name);
        table_add_text(&list, component->summary ? component->summary : "");
    }
    if (list.count)
        printf("%s%s\n", place ? "\n" : "", shelf_title(place));
    table_print(&list, 2);
}

outcome run_components(job *work) {
    const ci_component *component;
    if (work->args.operands[0]) {
        TRY(find_component(work, work->args.operands[0], &component));
        if (work->json)
            write_json(stdout, component_json(component));
        else
            print_component(component);
    } else if (work->json) {
        for (size_t i = 0; (component = ci_registry_component(work->registry, i)); i++)
            write_json(stdout, component_json(component));
    } else {
        for (shelf place = 0; place < SHELVES; place++)
            print_shelf(work->registry, place);
    }
    return DONE;
}
