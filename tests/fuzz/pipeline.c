/* Pipeline text. Whatever parses has a canonical text, which parses to the same pipeline. */
#include "fuzz.h"

#include "core/pipeline.h"

static void check_canonical(const parser *by, const step *steps, ci_role ending) {
    const char *canonical = pipeline_text(by->memory, steps);
    step *again;
    EXPECT(pipeline_parse(by, canonical, ending, &again) == CI_OK);
    EXPECT(strcmp(pipeline_text(by->memory, again), canonical) == 0);
    EXPECT(pipeline_key(again) == pipeline_key(steps));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static ci_registry *registry;
    EXPECT(registry || ci_registry_new(&registry) == CI_OK);
    arena memory = {0};
    parser by = {.memory = &memory, .registry = registry};
    const char *text = arena_slice(&memory, (const char *)bytes, size);
    step *parts[4];
    for (ci_role ending = CI_RESAMPLER; ending <= CI_OPTIMIZER; ending++)
        if (pipeline_parse(&by, text, ending, parts) == CI_OK)
            check_canonical(&by, parts[0], ending);
    size_t count;
    if (pipelines_parse(&by, text, sizeof parts / sizeof *parts, parts, &count) == CI_OK)
        for (size_t i = 0; i < count; i++)
            check_canonical(&by, parts[i], CI_CLASSIFIER);
    ci_cash *cash;
    bool starts_as_options = text[strcspn(text, "=(")] == '=';
    if (starts_as_options && ci_cash_new(registry, text, &cash) == CI_OK)
        ci_cash_free(cash);
    arena_free(&memory);
    return 0;
}
