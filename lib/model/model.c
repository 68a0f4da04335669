/* What a model says about itself. */
#include "model/model.h"

void ci_model_free(ci_model *model) {
    if (!model)
        return;
    ci_registry_free(model->registry);
    arena_free(&model->memory);
}

const char *ci_model_pipeline(const ci_model *model) { return model ? model->pipeline : NULL; }
size_t ci_model_columns(const ci_model *model) { return model ? model->schema.column_count : 0; }
size_t ci_model_classes(const ci_model *model) { return model ? model->schema.class_count : 0; }
size_t ci_model_positive(const ci_model *model) { return model ? model->schema.positive : 0; }

const char *ci_model_column_name(const ci_model *model, size_t column_index) {
    return schema_column_name(model ? &model->schema : NULL, column_index);
}

ci_column_kind ci_model_column_kind(const ci_model *model, size_t column_index) {
    return schema_column_kind(model ? &model->schema : NULL, column_index);
}

const char *ci_model_category(const ci_model *model, size_t column_index, size_t index) {
    return schema_category(model ? &model->schema : NULL, column_index, index);
}

const char *ci_model_class_name(const ci_model *model, size_t index) {
    return index < ci_model_classes(model) ? model->schema.classes[index] : NULL;
}

double ci_model_threshold(const ci_model *model) {
    return model && model->decision.classes.count == 2 ? model->decision.threshold : NAN;
}

size_t ci_model_inspect(const ci_model *model, const char *name, const double **values) {
    return model && name && values ? fitted_inspect(model->members->fitted, name, values) : 0;
}

const char *ci_model_note(const ci_model *model, size_t index) {
    return model ? notes_line(&model->notes, index) : NULL;
}

ci_status ci_reader_open(const ci_model *model, const char *path, const char *options,
                         ci_reader **reader) {
    REQUIRE_OUTPUT(reader);
    REQUIRE(model);
    REQUIRE(path);
    return reader_open(&model->schema, path, options, reader);
}
