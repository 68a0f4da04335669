#include "model/model_file.h"

#include "base/whole_file.h"
#include "core/envelope.h"

static ci_status store_members(call *root, ci_model *model) {
    CI_TRY(archive_size(root->file, &model->member_count, MAX_MEMBERS));
    if (model->member_count == 0)
        return DAMAGED("it has no pipeline");
    for (member *at = model->members; at < model->members + model->member_count; at++) {
        CI_TRY(archive_values(root->file, &at->floor, 1, sizeof(double)));
        CI_TRY(archive_values(root->file, &at->weight, 1, sizeof(double)));
        if (!(at->floor > 1e-100 && at->floor < 1 && fabs(at->weight) < 1e100))
            return DAMAGED("a pipeline's weight is out of range");
        CI_TRY(fitted_store(root, &at->fitted));
    }
    return CI_OK;
}

static ci_status store_model(archive *file, void *contents) {
    ci_model *model = contents;
    CI_TRY(archive_text(file, &model->pipeline));
    CI_TRY(schema_store(file, &model->schema));
    if (model->schema.column_count == 0)
        return DAMAGED("it has no columns");
    CI_TRY(prepare_store(file, model->schema.column_count, &model->prepared));
    CI_TRY(decision_store(file, model->schema.class_count, &model->decision));

    const runtime run = {.registry = model->registry};
    call root = call_root(&run, NULL, 0);
    root.file = file;
    root.api.columns = model->prepared.outputs;
    root.api.classes = model->decision.classes.count;
    root.categories = model->prepared.categories;
    return call_end(&root, store_members(&root, model));
}

static const envelope model_envelope = {MODEL_MAGIC, 1, "model", store_model};

ci_status ci_model_to_bytes(const ci_model *model, void **bytes, size_t *size) {
    REQUIRE_OUTPUT(bytes);
    REQUIRE(model);
    REQUIRE(size);
    return envelope_write(&model_envelope, model, bytes, size);
}

ci_status ci_model_save(const ci_model *model, const char *path) {
    REQUIRE(path);
    void *bytes;
    size_t size = 0;
    CI_TRY(ci_model_to_bytes(model, &bytes, &size));
    ci_status status = file_replace(path, bytes, size);
    ci_free(bytes);
    return status;
}

ci_status model_from_bytes(ci_registry *registry, const void *bytes, size_t size,
                           ci_model **model) {
    ci_model *made = arena_owner(sizeof *made);
    if (!made) {
        ci_registry_free(registry);
        return CI_ERROR_MEMORY;
    }
    made->registry = registry;
    ci_status status = envelope_read(&model_envelope, bytes, size, &made->memory, made);
    if (status == CI_OK)
        *model = made;
    else
        ci_model_free(made);
    return status;
}
