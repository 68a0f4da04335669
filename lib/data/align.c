/* Recasting a dataset in the columns, categories and classes that a model was trained on. */
#include "data/dataset.h"

#include "base/text.h"
#include "data/ascii.h"
#include "data/categories.h"

#include <math.h>
#include <string.h>

static bool same_names(const char *const *a, size_t a_count, const char *const *b, size_t b_count) {
    bool same = a_count == b_count;
    for (size_t i = 0; same && i < a_count; i++)
        same = strcmp(a[i], b[i]) == 0;
    return same;
}

static bool agrees(const schema *a, const schema *b, bool labelled) {
    bool same = a->column_count == b->column_count;
    for (size_t j = 0; same && a->columns != b->columns && j < a->column_count; j++) {
        const column *x = &a->columns[j], *y = &b->columns[j];
        same = x->kind == y->kind && strcmp(x->name, y->name) == 0 &&
               same_names(x->categories, x->category_count, y->categories, y->category_count);
    }
    return same &&
           (!labelled || (a->positive == b->positive &&
                          same_names(a->classes, a->class_count, b->classes, b->class_count)));
}

/* The search starts at `likely`, so that a wide table in another case costs one pass. */
static size_t find_in_any_case(const schema *have, const char *name, size_t likely) {
    for (size_t k = 0; k < have->column_count; k++) {
        size_t j = (likely + k) % have->column_count;
        if (spells(name, strlen(name), have->columns[j].name))
            return j;
    }
    return NOT_FOUND;
}

/* Finds, for each wanted column, the one of `have` that supplies it. Where either side has no
 * names of its own, equally many columns are paired in order. */
static ci_status match_columns(arena *scratch, const schema *have, const schema *want,
                               size_t *sources) {
    dictionary names = {0};
    for (size_t j = 0; j < have->column_count; j++) {
        const char *name = have->columns[j].name;
        CI_TRY(dictionary_add(&names, scratch, name, strlen(name), NULL));
        if (names.count == j)
            return FAIL(CI_ERROR_DATA, "two columns are named \"%s\": rename one", name);
    }
    bool in_order = have->column_count == want->column_count &&
                    (has_placeholder_names(have) || has_placeholder_names(want));
    for (size_t j = 0; j < want->column_count; j++) {
        const char *name = want->columns[j].name;
        sources[j] = dictionary_find(&names, name, strlen(name));
        if (sources[j] == NOT_FOUND)
            sources[j] = find_in_any_case(have, name, j ? sources[j - 1] : 0);
        if (sources[j] != NOT_FOUND)
            continue;
        if (!in_order)
            return FAIL(CI_ERROR_DATA, "the table has no column \"%s\", which the model needs",
                        name);
        for (size_t k = 0; k < want->column_count; k++)
            sources[k] = k;
        break;
    }
    return CI_OK;
}

/* What each category of `from` is in `to`. Infinity marks a word where a number is needed. */
static double *recode_categories(arena *scratch, const column *from, const column *to,
                                 const category_index *index) {
    double *codes = arena_unset(scratch, from->category_count, sizeof *codes);
    for (size_t c = 0; codes && c < from->category_count; c++) {
        const char *name = from->categories[c];
        if (to->kind == CI_NOMINAL)
            codes[c] = category_of_text(index, name, strlen(name));
        else if (!read_number(name, strlen(name), &codes[c]))
            codes[c] = INFINITY;
    }
    return codes;
}

static double recode_number(const ci_dataset *data, const column *to, const category_index *index,
                            double value) {
    if (to->kind != CI_NOMINAL)
        return value;
    if (!data->from_array)
        return category_of_number(index, value);
    return value >= 0 && value < (double)to->category_count && value == floor(value) ? value : NAN;
}

static ci_status fill_column(arena *scratch, const ci_dataset *data, size_t source,
                             ci_dataset *aligned, size_t j) {
    const column *from = &data->schema.columns[source], *to = &aligned->schema.columns[j];
    category_index index;
    CI_TRY(category_index_build(&index, scratch, to->categories, to->category_count));
    const double *codes = recode_categories(scratch, from, to, &index);
    if (!codes)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < data->rows; i++) {
        double value = data->values[i * data->schema.column_count + source];
        double *place = &aligned->values[i * aligned->schema.column_count + j];
        if (isnan(value))
            *place = value;
        else if (from->kind == CI_NOMINAL)
            *place = codes[(size_t)value];
        else
            *place = recode_number(data, to, &index, value);
        if (isinf(*place))
            return FAIL(CI_ERROR_DATA, "row %zu, column \"%s\": the model needs a %s, not \"%s\"",
                        i, to->name, to->kind == CI_DATE ? "date" : "number",
                        from->categories[(size_t)value]);
    }
    return CI_OK;
}

static ci_status fill_labels(const ci_dataset *data, ci_dataset *aligned) {
    size_t classes[MAX_CLASSES];
    for (size_t c = 0; c < data->schema.class_count; c++)
        classes[c] = schema_find_class(&aligned->schema, data->schema.classes[c]);
    for (size_t i = 0; i < data->rows; i++) {
        if (classes[data->labels[i]] == NOT_FOUND)
            return FAIL(CI_ERROR_DATA, "row %zu has the label \"%s\", which the model never saw", i,
                        data->schema.classes[data->labels[i]]);
        aligned->labels[i] = (int)classes[data->labels[i]];
    }
    return CI_OK;
}

static ci_status fill(arena *scratch, const ci_dataset *data, ci_dataset *aligned) {
    size_t *sources = arena_zeroed(scratch, aligned->schema.column_count, sizeof *sources);
    if (!sources)
        return CI_ERROR_MEMORY;
    CI_TRY(match_columns(scratch, &data->schema, &aligned->schema, sources));
    for (size_t j = 0; j < aligned->schema.column_count; j++)
        CI_TRY(fill_column(scratch, data, sources[j], aligned, j));
    if (aligned->labels)
        CI_TRY(fill_labels(data, aligned));
    return dataset_copy_extras(aligned, data, NULL);
}

ci_status dataset_align(const ci_dataset *data, const schema *layout, bool labelled,
                        ci_dataset **aligned) {
    *aligned = NULL;
    if (labelled && !data->labels)
        return FAIL(CI_ERROR_DATA, "the rows have no labels to score against");
    if (agrees(&data->schema, layout, labelled))
        return CI_OK;
    ci_dataset *made;
    CI_TRY(dataset_new(layout, data->rows, labelled, &made));
    arena scratch = {0};
    ci_status status = fill(&scratch, data, made);
    arena_free(&scratch);
    return dataset_deliver(status, made, aligned);
}
