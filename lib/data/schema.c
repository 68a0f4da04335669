#include "data/schema.h"

#include "base/text.h"
#include "data/ascii.h"

#include <string.h>

static const column *column_at(const schema *layout, size_t index) {
    static const column absent = {.kind = CI_NUMERIC};
    return layout && index < layout->column_count ? &layout->columns[index] : &absent;
}

const char *schema_column_name(const schema *layout, size_t index) {
    return column_at(layout, index)->name;
}

ci_column_kind schema_column_kind(const schema *layout, size_t index) {
    return column_at(layout, index)->kind;
}

const char *schema_category(const schema *layout, size_t index, size_t category) {
    const column *found = column_at(layout, index);
    return category < found->category_count ? found->categories[category] : NULL;
}

char *placeholder_name(arena *memory, size_t index) {
    return arena_format(memory, "x%zu", index + 1);
}

bool has_placeholder_names(const schema *layout) {
    for (size_t j = 0; j < layout->column_count; j++) {
        const char *name = layout->columns[j].name;
        if (name[0] != 'x' || !name[1] || name[1 + strspn(name + 1, "0123456789")])
            return false;
    }
    return !layout->named;
}

size_t schema_target_position(const schema *layout) {
    size_t before = 0;
    for (size_t j = 0; j < layout->column_count; j++)
        before += !layout->field_count || layout->columns[j].field < layout->target_field;
    return before;
}

static bool same_label(const char *a, const char *b) {
    double x, y;
    return spells(a, strlen(a), b) ||
           (read_number(a, strlen(a), &x) && read_number(b, strlen(b), &y) && x == y);
}

size_t schema_find_class(const schema *layout, const char *label) {
    for (size_t c = 0; c < layout->class_count; c++)
        if (strcmp(layout->classes[c], label) == 0)
            return c;
    for (size_t c = 0; c < layout->class_count; c++)
        if (same_label(layout->classes[c], label))
            return c;
    return SIZE_MAX;
}

/* Replaces `*names` by a copy, in one allocation, since a column may have a million. */
static ci_status own_names(arena *memory, const char ***names, size_t count) {
    size_t bytes = count * sizeof(char *);
    for (size_t i = 0; i < count; i++)
        bytes += strlen((*names)[i]) + 1;
    const char **copies = count ? arena_unset(memory, bytes, 1) : NULL;
    if (count && !copies)
        return CI_ERROR_MEMORY;
    for (size_t i = 0, at = count * sizeof(char *); i < count; i++) {
        size_t size = strlen((*names)[i]) + 1;
        copies[i] = memcpy((char *)copies + at, (*names)[i], size);
        at += size;
    }
    *names = copies;
    return CI_OK;
}

ci_status schema_copy(arena *memory, const schema *from, schema *to) {
    schema copy = *from;
    copy.columns = arena_copy(memory, from->columns, from->column_count, sizeof(column));
    copy.target = arena_text(memory, from->target ? from->target : "class");
    copy.missing = arena_text(memory, from->missing ? from->missing : "");
    if (!copy.columns || !copy.target || !copy.missing)
        return CI_ERROR_MEMORY;
    for (column *item = copy.columns; item < copy.columns + copy.column_count; item++) {
        item->name = arena_text(memory, item->name);
        if (!item->name)
            return CI_ERROR_MEMORY;
        CI_TRY(own_names(memory, &item->categories, item->category_count));
    }
    CI_TRY(own_names(memory, &copy.classes, copy.class_count));
    *to = copy;
    return CI_OK;
}

static ci_status store_names(archive *file, const char ***names, size_t *count, size_t limit) {
    CI_TRY(archive_size(file, count, limit));
    CI_TRY(archive_structs(file, names, *count, sizeof **names));
    for (size_t i = 0; i < *count; i++)
        CI_TRY(archive_text(file, &(*names)[i]));
    return CI_OK;
}

static ci_status store_column(archive *file, column *item, size_t field_count) {
    size_t kind = item->kind, order = item->order;
    CI_TRY(archive_text(file, &item->name));
    CI_TRY(archive_size(file, &kind, CI_DATE));
    CI_TRY(archive_size(file, &order, MONTH_FIRST));
    CI_TRY(archive_size(file, &item->field, field_count ? field_count - 1 : MAX_COLUMNS));
    const char *unit = item->unit;
    CI_TRY(archive_text(file, &unit));
    if (file->loading) {
        format_into(item->unit, sizeof item->unit, "%s", unit);
        item->kind = (ci_column_kind)kind;
        item->order = (date_order)order;
    }
    return store_names(file, &item->categories, &item->category_count,
                       kind == CI_NOMINAL ? MAX_CATEGORIES : 0);
}

ci_status schema_store(archive *file, schema *layout) {
    CI_TRY(archive_size(file, &layout->field_count, MAX_COLUMNS + 1));
    CI_TRY(archive_size(file, &layout->target_field, layout->field_count));
    CI_TRY(archive_size(file, &layout->column_count, MAX_COLUMNS));
    CI_TRY(archive_structs(file, &layout->columns, layout->column_count, sizeof(column)));
    for (size_t j = 0; j < layout->column_count; j++)
        CI_TRY(store_column(file, &layout->columns[j], layout->field_count));
    CI_TRY(archive_flag(file, &layout->named));
    const char *missing = layout->missing ? layout->missing : "";
    CI_TRY(archive_text(file, file->loading ? &layout->missing : &missing));
    CI_TRY(archive_text(file, &layout->target));
    CI_TRY(store_names(file, &layout->classes, &layout->class_count, MAX_CLASSES));
    return archive_size(file, &layout->positive, layout->class_count ? layout->class_count - 1 : 0);
}
