/* Prints one generated page. `make docs` runs it. */
#include "manual/manual.h"

#include "io/output.h"
#include "io/text.h"

#include <string.h>

char *commands_of(const option_spec *entry) {
    if (entry->commands == EVERY_COMMAND)
        return new_text("all");
    text_stream list;
    FILE *out = text_begin(&list);
    for (const command *taker = commands; taker->name; taker++)
        if (entry->commands & taker->id)
            fprintf(out, "%s%s", ftell(out) ? ", " : "", taker->name);
    return text_end(&list);
}

static outcome print_page(const char *name) {
    if (strcmp(name, "cimbal.1") == 0) {
        print_man_page();
    } else if (strcmp(name, "options.md") == 0) {
        print_options_page();
    } else if (strcmp(name, "components.md") == 0) {
        ci_registry *registry;
        TRY_CALL(ci_registry_new(&registry));
        print_components_page(registry);
        ci_registry_free(registry);
    } else {
        return FAIL(WRONG_CALL, "name a page: cimbal.1, options.md or components.md");
    }
    return output_flush(stdout, "standard output");
}

int main(int argc, char **argv) { return (int)print_page(argc == 2 ? argv[1] : ""); }
