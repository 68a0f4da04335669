#include "core/registry.h"

#include "base/sizes.h"
#include "base/text.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>

enum { MAX_NAME = 64 };

/* The size of a ci_component under the first ABI. */
#define FIRST_COMPONENT_SIZE (offsetof(ci_component, propose) + sizeof(void (*)(void)))

struct ci_registry {
    arena memory;
    atomic_size_t references;
    const entry **entries;
    size_t count, capacity;
    void **libraries;
    size_t library_count, library_capacity;
};

const char *role_name(ci_role role) {
    static const char *const names[] = {"resampler", "transform", "classifier", "optimizer"};
    return names[role - CI_RESAMPLER];
}

const entry *registry_entry(const ci_registry *registry, size_t index) {
    return index < registry->count ? registry->entries[index] : NULL;
}

const entry *registry_find(const ci_registry *registry, slice name) {
    for (size_t i = 0; i < registry->count; i++)
        if (slice_is(name, registry->entries[i]->component.name))
            return registry->entries[i];
    return NULL;
}

/* Levenshtein's distance, one row at a time. */
static size_t edits_between(slice typed, const char *name) {
    size_t length = strlen(name), row[MAX_NAME + 1];
    for (size_t j = 0; j <= MAX_NAME; j++)
        row[j] = j;
    for (size_t i = 0; i < smaller(typed.length, MAX_NAME); i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (typed.start[i] != name[j - 1]);
            diagonal = row[j];
            row[j] = smaller(replaced, 1 + smaller(row[j], row[j - 1]));
        }
    }
    return row[length];
}

ci_status registry_require(const ci_registry *registry, slice name, const entry **found) {
    if ((*found = registry_find(registry, name)))
        return CI_OK;
    const char *closest = NULL;
    for (size_t i = 0, fewest = name.length / 3 + 2; i < registry->count; i++) {
        const char *known = registry->entries[i]->component.name;
        if (edits_between(name, known) < fewest)
            fewest = edits_between(name, closest = known);
    }
    if (closest)
        return FAIL(CI_ERROR_ARGUMENT, "unknown component \"%.*s\"; did you mean %s?", SHOW(name),
                    closest);
    return FAIL(CI_ERROR_ARGUMENT,
                "unknown component \"%.*s\"; if it is a plugin's, load that first", SHOW(name));
}

ci_status entry_param(const entry *of, slice name, size_t *index) {
    for (*index = 0; *index < of->param_count; ++*index)
        if (slice_is(name, of->params[*index].table->name))
            return CI_OK;
    set_message("%s has no parameter \"%.*s\"; it takes%s", of->component.name, SHOW(name),
                of->param_count ? "" : " none");
    for (size_t i = 0; i < of->param_count; i++)
        set_message("%s%s %s", ci_error(), i ? "," : "", of->params[i].table->name);
    return CI_ERROR_ARGUMENT;
}

static bool is_name(const char *name, bool capitals) {
    const char *at = name;
    while (at && ((*at >= 'a' && *at <= 'z') || (capitals && *at >= 'A' && *at <= 'Z') ||
                  *at == '_' || (at > name && *at >= '0' && *at <= '9')))
        at++;
    return at != name && *at == '\0' && at - name <= MAX_NAME;
}

static const char *missing_function(const ci_component *c) {
    switch (c->role) {
    case CI_RESAMPLER:
        return c->resample ? NULL : "a resampler needs `resample`";
    case CI_TRANSFORM:
        return c->fit && c->transform ? NULL : "a transform needs `fit` and `transform`";
    case CI_CLASSIFIER:
        return c->fit && c->predict ? NULL : "a classifier needs `fit` and `predict`";
    case CI_OPTIMIZER:
        return c->propose ? NULL : "an optimizer needs `propose`";
    }
    return "its role is unknown";
}

static ci_status check_component(const ci_registry *registry, const ci_component *c) {
    if (c->abi == 0 || c->size < FIRST_COMPONENT_SIZE)
        return FAIL(CI_ERROR_PLUGIN, "a component does not begin with CI_COMPONENT_HEAD");
    if (!is_name(c->name, false))
        return FAIL(CI_ERROR_PLUGIN,
                    "the component name \"%.80s\" is not a lower-case letter followed by letters, "
                    "digits or underscores, %d at most",
                    c->name ? c->name : "", MAX_NAME);
    if (c->abi > CI_PLUGIN_ABI || c->size > sizeof *c)
        return FAIL(CI_ERROR_PLUGIN,
                    "%s was built for a newer plugin ABI (%u) than this library's (%d); upgrade "
                    "cimbal, or rebuild the plugin",
                    c->name, c->abi, CI_PLUGIN_ABI);
    if (registry_find(registry, slice_of(c->name)))
        return FAIL(CI_ERROR_PLUGIN, "the component name %s is already taken", c->name);
    if (missing_function(c))
        return FAIL(CI_ERROR_PLUGIN, "%s: %s", c->name, missing_function(c));
    if (c->fit && c->state_size && !c->store)
        return FAIL(CI_ERROR_PLUGIN, "%s: a component with state needs `store`", c->name);
    return CI_OK;
}

static ci_status init_params(arena *memory, entry *made) {
    const ci_component *c = &made->component;
    size_t count = 0;
    while (c->params && c->params[count].name)
        if (++count > MAX_PARAMS)
            return FAIL(CI_ERROR_PLUGIN, "%s: the parameter table must end with {0} within %d rows",
                        c->name, MAX_PARAMS);
    if (!(made->params = arena_zeroed(memory, count, sizeof *made->params)))
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        const char *name = c->params[i].name;
        bool usable = is_name(name, true);
        for (size_t j = 0; j < i; j++)
            usable = usable && !slice_is(slice_of(name), c->params[j].name);
        ci_status status = usable ? param_init(memory, c->params, i, made->params)
                                  : FAIL(CI_ERROR_ARGUMENT, "the name is malformed or repeated");
        if (status == CI_ERROR_ARGUMENT)
            return FAIL(CI_ERROR_PLUGIN, "%s: parameter %s: %s", c->name, name, ci_error());
        CI_TRY(status);
    }
    made->param_count = count;
    return CI_OK;
}

static ci_status add(ci_registry *registry, const ci_component *component, bool built_in) {
    CI_TRY(check_component(registry, component));
    CI_TRY(arena_reserve(&registry->memory, &registry->entries, &registry->capacity,
                         registry->count + 1, sizeof(entry *)));
    entry *made = arena_zeroed(&registry->memory, 1, sizeof *made);
    if (!made)
        return CI_ERROR_MEMORY;
    memcpy(&made->component, component, component->size);
    made->component.summary = component->summary ? component->summary : "";
    made->built_in = built_in;
    CI_TRY(init_params(&registry->memory, made));
    registry->entries[registry->count++] = made;
    return CI_OK;
}

ci_status registry_new(const ci_component *const *builtins, ci_registry **registry) {
    ci_registry *made = arena_owner(sizeof *made);
    if (!made)
        return CI_ERROR_MEMORY;
    atomic_init(&made->references, 1);
    ci_status status = CI_OK;
    for (size_t i = 0; builtins[i] && status == CI_OK; i++)
        status = add(made, builtins[i], true);
    if (status == CI_OK)
        *registry = made;
    else
        ci_registry_free(made);
    return status;
}

ci_registry *registry_share(const ci_registry *registry) {
    ci_registry *shared = (ci_registry *)registry;
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

void ci_registry_free(ci_registry *registry) {
    if (!registry || atomic_fetch_sub(&registry->references, 1) > 1)
        return;
    for (size_t i = 0; i < registry->library_count; i++)
        dlclose(registry->libraries[i]);
    arena_free(&registry->memory);
}

ci_status ci_registry_add(ci_registry *registry, const ci_component *component) {
    REQUIRE(registry);
    REQUIRE(component);
    return add(registry, component, false);
}

static ci_status add_library(ci_registry *registry, void *library) {
    const ci_component *const *components = dlsym(library, "ci_plugin_components");
    if (!components)
        return FAIL(CI_ERROR_PLUGIN, "it lists no components with CI_PLUGIN");
    for (size_t i = 0; components[i]; i++)
        CI_TRY(add(registry, components[i], false));
    return CI_OK;
}

ci_status ci_registry_load(ci_registry *registry, const char *path) {
    REQUIRE(registry);
    REQUIRE(path);
    CI_TRY(arena_reserve(&registry->memory, &registry->libraries, &registry->library_capacity,
                         registry->library_count + 1, sizeof(void *)));
    /* Given a bare name, dlopen would search the system's library folders. */
    char explicit_path[PATH_MAX + 2];
    format_into(explicit_path, sizeof explicit_path, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(explicit_path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FAIL(CI_ERROR_PLUGIN, "cannot load the plugin: %s", dlerror());
    size_t before = registry->count;
    ci_status status = add_library(registry, library);
    if (status != CI_OK) {
        registry->count = before;
        dlclose(library);
        return FAIL(status, "plugin %s: %s", path, ci_error());
    }
    registry->libraries[registry->library_count++] = library;
    return CI_OK;
}

const ci_component *ci_registry_component(const ci_registry *registry, size_t index) {
    const entry *found = registry ? registry_entry(registry, index) : NULL;
    return found ? &found->component : NULL;
}

const ci_component *ci_registry_find(const ci_registry *registry, const char *name) {
    const entry *found = registry && name ? registry_find(registry, slice_of(name)) : NULL;
    return found ? &found->component : NULL;
}
