/* Learning a mapping of rows, and applying it. */
#include "api/solo.h"
#include "model/model.h"

struct ci_transform {
    solo base;
    ci_model *mapping; /* its one member ends in a transform */
};

static ci_status learn(solo *handle, call *root, const labels *table, void *output) {
    ci_model **mapping = output;
    const frame *rows;
    recruit only;
    CI_TRY(
        model_start(&root->scratch, handle->cash->registry, table, PREPARE_PLAIN, mapping, &rows));
    CI_TRY(recruit_fit(*root->run, handle->steps, rows, root->stream.state, &only));
    (*mapping)->members->fitted = only.fitted;
    arena_merge(&(*mapping)->memory, &only.memory);
    ci_status status = notes_add_sorted(&(*mapping)->notes, &(*mapping)->memory, &only.book.notes);
    recruit_free(&only);
    return status;
}

ci_status ci_transform_new(const ci_registry *registry, const char *pipeline, const char *options,
                           ci_transform **transform) {
    REQUIRE_OUTPUT(transform);
    REQUIRE(pipeline);
    return solo_new(sizeof **transform, registry, pipeline, options, CI_TRANSFORM, transform);
}

ci_status ci_transform_fit(ci_transform *transform, const ci_dataset *data) {
    REQUIRE(transform);
    REQUIRE(data);
    ci_model *fresh = NULL;
    ci_status status = solo_run(&transform->base, data, true, learn, &fresh);
    ci_model_free(status == CI_OK ? transform->mapping : fresh);
    if (status == CI_OK)
        transform->mapping = fresh;
    return status;
}

/* The output has the input's classes, and numeric columns named x1, x2 and so on. */
static ci_status new_output(arena *scratch, const ci_dataset *data, size_t columns,
                            ci_dataset **made) {
    schema layout = data->schema;
    layout.column_count = columns;
    if (!(layout.columns = arena_zeroed(scratch, columns, sizeof *layout.columns)))
        return CI_ERROR_MEMORY;
    for (size_t j = 0; j < columns; j++)
        if (!(layout.columns[j].name = placeholder_name(scratch, j)))
            return CI_ERROR_MEMORY;
    CI_TRY(dataset_new(&layout, data->rows, data->labels != NULL, made));
    for (size_t i = 0; data->labels && i < data->rows; i++)
        (*made)->labels[i] = data->labels[i];
    CI_TRY(ci_dataset_set_weights(*made, data->weights));
    CI_TRY(ci_dataset_set_groups(*made, data->groups));
    CI_TRY(ci_dataset_set_times(*made, data->times));
    return ci_dataset_set_folds(*made, data->folds);
}

static ci_status map_rows(call *root, const ci_model *mapping, const ci_dataset *data,
                          const double *values, ci_dataset **made) {
    const preparation *by = &mapping->prepared;
    const ci_fitted *fitted = mapping->members->fitted;
    float *x = arena_unset(&root->scratch, data->rows, by->outputs * sizeof *x);
    if (!x)
        return CI_ERROR_MEMORY;
    prepare_rows(by, values, NULL, data->rows, x);
    const float *mapped;
    CI_TRY(fitted_transform(root, fitted, x, data->rows, &mapped));
    size_t columns =
        fitted->stage_count ? fitted->stages[fitted->stage_count - 1].columns : by->outputs;
    CI_TRY(new_output(&root->scratch, data, columns, made));
    for (size_t i = 0; i < data->rows * columns; i++)
        (*made)->values[i] = mapped[i];
    return notes_add_all(&(*made)->notes, &(*made)->memory, &mapping->notes);
}

ci_status ci_transform_apply(const ci_transform *transform, const ci_dataset *data,
                             ci_dataset **transformed) {
    REQUIRE_OUTPUT(transformed);
    REQUIRE(transform);
    REQUIRE(data);
    const ci_model *mapping = transform->mapping;
    if (!mapping)
        return FAIL(CI_ERROR_ARGUMENT, "the transform is not fitted; call ci_transform_fit first");
    ci_dataset *aligned, *made = NULL;
    CI_TRY(dataset_align(data, &mapping->schema, false, &aligned));
    const runtime run = {.registry = mapping->registry};
    call root = call_root(&run, NULL, 0);
    ci_status status =
        call_end(&root, map_rows(&root, mapping, data, (aligned ? aligned : data)->values, &made));
    ci_dataset_free(aligned);
    if (status == CI_OK)
        *transformed = made;
    else
        ci_dataset_free(made);
    return status;
}

void ci_transform_cancel(ci_transform *transform) { solo_cancel((solo *)transform); }

void ci_transform_free(ci_transform *transform) {
    if (transform)
        ci_model_free(transform->mapping);
    solo_free((solo *)transform);
}
