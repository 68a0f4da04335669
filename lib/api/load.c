/* Loading a model. */
#include "api/builtins.h"
#include "base/whole_file.h"
#include "model/model_file.h"

ci_status ci_model_from_bytes(const ci_registry *registry, const void *bytes, size_t size,
                              ci_model **model) {
    REQUIRE_OUTPUT(model);
    REQUIRE(bytes);
    ci_registry *own;
    CI_TRY(registry_or_builtins(registry, &own));
    return model_from_bytes(own, bytes, size, model);
}

ci_status ci_model_load(const ci_registry *registry, const char *path, ci_model **model) {
    REQUIRE_OUTPUT(model);
    REQUIRE(path);
    arena scratch = {0};
    char *bytes;
    size_t size;
    ci_status status = file_read(&scratch, path, MODEL_MAGIC, &bytes, &size);
    if (status == CI_OK && (status = ci_model_from_bytes(registry, bytes, size, model)) != CI_OK)
        set_message("%s: %s", path, ci_error());
    arena_free(&scratch);
    return status;
}
