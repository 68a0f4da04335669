#include "commands/commands.h"

#include "io/json.h"
#include "io/text.h"

typedef struct checker {
    const job *work;
    const char *component;
    size_t checks, failures;
} checker;

static void hear(void *context, const char *check, const char *failure) {
    checker *tally = context;
    tally->checks++;
    tally->failures += failure != NULL;
    if (tally->work->json) {
        json_object *line = new_object();
        put_text(line, "component", tally->component);
        put_text(line, "check", check);
        put_flag(line, "passed", !failure);
        put_text(line, "failure", failure);
        write_json(stdout, line);
    } else if (failure) {
        printf("FAIL  %s: %s: %s\n", tally->component, check, failure);
    } else {
        printf("ok    %s: %s\n", tally->component, check);
    }
    fflush(stdout); /* the next check may be the one that crashes */
}

static outcome check_one(checker *tally, const ci_component *component) {
    size_t failures = tally->failures;
    tally->component = component->name;
    ci_status status = ci_registry_check(tally->work->registry, component->name, hear, tally);
    return status == CI_ERROR_PLUGIN && tally->failures > failures ? DONE : checked(status);
}

static outcome check_several(checker *tally) {
    ci_registry *built_in;
    TRY_CALL(ci_registry_new(&built_in));
    bool only_plugins = argument(&tally->work->args, "plugin") != NULL;
    outcome status = DONE;
    const ci_component *component;
    for (size_t i = 0; (component = ci_registry_component(tally->work->registry, i)); i++)
        if (status == DONE && !(only_plugins && ci_registry_find(built_in, component->name)))
            status = check_one(tally, component);
    ci_registry_free(built_in);
    return status;
}

outcome run_check(job *work) {
    checker tally = {.work = work};
    const ci_component *named = NULL;
    if (work->args.operands[0])
        TRY(find_component(work, work->args.operands[0], &named));
    TRY(named ? check_one(&tally, named) : check_several(&tally));
    if (tally.failures)
        return FAIL(FAILED, "%zu of %zu checks failed", tally.failures, tally.checks);
    inform("%zu check%s passed", tally.checks, plural(tally.checks));
    return DONE;
}
