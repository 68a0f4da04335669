/* Putting a model together. */
#include "model/model.h"

#include "base/text.h"

ci_status frame_of_rows(arena *memory, const labels *table, const preparation *by,
                        const uint32_t *rows, size_t count, const frame **made) {
    frame_shape shape = {.count = count,
                         .columns = by->outputs,
                         .classes = table->classes.count,
                         .categories = by->categories,
                         .weighted = table->weights != NULL};
    frame *filled;
    CI_TRY(frame_new(memory, shape, &filled));
    prepare_rows(by, table->data->values, rows, count, filled->x);
    for (size_t i = 0; i < count; i++) {
        filled->y[i] = table->y[rows[i]];
        if (table->weights)
            filled->weights[i] = table->weights[rows[i]];
    }
    *made = filled;
    return frame_seal(memory, filled);
}

ci_status model_start(arena *scratch, const ci_registry *registry, const labels *table,
                      prepare_style style, ci_model **model, const frame **rows) {
    ci_model *made = *model = arena_owner(sizeof *made);
    if (!made)
        return CI_ERROR_MEMORY;
    made->registry = registry_share(registry);
    CI_TRY(schema_copy(&made->memory, &table->data->schema, &made->schema));
    made->schema.positive = table->classes.named[table->classes.positive];
    CI_TRY(decision_init(&made->memory, table->classes, &made->decision));
    CI_TRY(prepare_fit(&made->memory, table, table->rows, table->count, style, &made->prepared));
    return frame_of_rows(scratch, table, &made->prepared, table->rows, table->count, rows);
}

ci_status recruit_fit(runtime run, const step *steps, const frame *rows, uint64_t seed,
                      recruit *made) {
    *made = (recruit){.memory.allowance = run.allowance, .book.lock = PTHREAD_MUTEX_INITIALIZER};
    run.notebook = &made->book;
    call root = call_root(&run, NULL, seed);
    root.keep = &made->memory;
    ci_status status = call_end(&root, fitted_new(&root, steps, rows, seed, &made->fitted));
    if (status != CI_OK)
        recruit_free(made);
    return status;
}

void recruit_free(recruit *spent) {
    arena_free(&spent->memory);
    arena_free(&spent->book.memory);
    spent->fitted = NULL;
}

ci_status model_enlist(ci_model *model, recruit *joining, const step *steps, double weight) {
    arena *memory = &model->memory;
    const ci_component *classifier = &pipeline_find(steps, CI_CLASSIFIER)->entry->component;
    model->members[model->member_count++] =
        (member){joining->fitted, score_floor(classifier, model->decision.tuned), weight};
    arena_merge(memory, &joining->memory);
    const char *text = pipeline_text(memory, steps);
    if (text && model->pipeline)
        text = arena_format(memory, "%s + %s", model->pipeline, text);
    if (!(model->pipeline = text))
        return CI_ERROR_MEMORY;
    return notes_add_sorted(&model->notes, memory, &joining->book.notes);
}
