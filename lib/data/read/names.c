/* Turns a column's words into categories or classes, in an order that the rows' order cannot
 * change.
 */
#include "base/text.h"
#include "data/read/draft.h"

#include <stdlib.h>

typedef struct name {
    cell value;
    word_use *use;
} name;

static int compare_exactly(const void *a, const void *b) {
    return strcmp(((const name *)a)->value.text, ((const name *)b)->value.text);
}

static int compare_folded(const void *a, const void *b) {
    const char *x = ((const name *)a)->value.text, *y = ((const name *)b)->value.text;
    for (; *x && lower_case(*x) == lower_case(*y); y++)
        x++;
    return (unsigned char)lower_case(*x) - (unsigned char)lower_case(*y);
}

static int compare_values(const void *a, const void *b) {
    double x = ((const name *)a)->value.number, y = ((const name *)b)->value.number;
    return (x > y) - (x < y);
}

static int compare_values_exactly(const void *a, const void *b) {
    int order = compare_values(a, b);
    return order ? order : compare_exactly(a, b);
}

typedef struct name_list {
    name *items;
    size_t count;
    bool all_numbers;
} name_list;

static ci_status list_names(draft *rows, draft_column *item, name_list *list) {
    *list = (name_list){.all_numbers = true};
    list->items = arena_unset(&rows->file.memory, item->words.count, sizeof(name));
    if (!list->items)
        return CI_ERROR_MEMORY;
    for (size_t w = 0; w < item->words.count; w++) {
        cell value = word_cell(rows, item, w);
        if (is_missing(&rows->file.style, value))
            continue;
        list->items[list->count++] = (name){value, &item->uses[w]};
        list->all_numbers &= !isnan(value.number);
    }
    return CI_OK;
}

static bool is_declared(const draft_column *item, const category_index *declared, cell value) {
    if (!isnan(category_of_text(declared, value.text, value.length)))
        return true;
    const text_list *list = &item->source->declared;
    for (size_t i = 0; item->use == TARGET && i < list->count; i++)
        if (spells(value.text, value.length, list->items[i]))
            return true;
    return false;
}

static ci_status check_declared(draft *rows, const draft_column *item, const name_list *list) {
    const text_list *declared = &item->source->declared;
    category_index index;
    CI_TRY(category_index_build(&index, &rows->file.memory, declared->items, declared->count));
    for (const name *word = list->items; declared->count && word < list->items + list->count;
         word++)
        if (!item->insisted && !is_declared(item, &index, word->value))
            return FAIL_AT(word->use->first, item->source->name,
                           "\"%s\" is not among the attribute's declared values",
                           SHOW_CELL(word->value));
    return CI_OK;
}

ci_status name_categories(draft *rows, draft_column *item) {
    name_list list;
    CI_TRY(list_names(rows, item, &list));
    CI_TRY(check_declared(rows, item, &list));
    if (item->use == FEATURE && list.count > MAX_CATEGORIES)
        return FAIL(CI_ERROR_DATA,
                    "column \"%s\" has %zu categories, past the limit of %d: name it in drop=",
                    SHOW(item->source->name), list.count, MAX_CATEGORIES);
    qsort(list.items, list.count, sizeof(name),
          list.all_numbers ? compare_values_exactly : compare_exactly);
    const char **categories = arena_unset(&rows->file.memory, list.count, sizeof *categories);
    if (!categories)
        return CI_ERROR_MEMORY;
    for (size_t c = 0; c < list.count; c++) {
        categories[c] = list.items[c].value.text;
        list.items[c].use->meaning = (double)c;
    }
    item->result.kind = CI_NOMINAL;
    item->result.categories = categories;
    item->result.category_count = list.count;
    arena_release(&rows->file.memory, list.items);
    return CI_OK;
}

static bool is_commoner(const name *a, const name *b) {
    return a->use->count != b->use->count ? a->use->count > b->use->count
                                          : compare_exactly(a, b) < 0;
}

/* Labels that differ only in case, or in how a number is written, are one class, which takes the
 * commonest spelling. */
ci_status name_classes(draft *rows, draft_column *item) {
    name_list list;
    CI_TRY(list_names(rows, item, &list));
    CI_TRY(check_declared(rows, item, &list));
    int (*compare)(const void *, const void *) = list.all_numbers ? compare_values : compare_folded;
    qsort(list.items, list.count, sizeof(name), compare);
    const char **classes = arena_unset(&rows->file.memory, list.count, sizeof *classes);
    if (!classes)
        return CI_ERROR_MEMORY;
    size_t count = 0;
    for (const name *word = list.items, *best = NULL; word < list.items + list.count; word++) {
        bool is_new = !best || compare(best, word) != 0;
        best = is_new || is_commoner(word, best) ? word : best;
        count += is_new;
        classes[count - 1] = best->value.text;
        word->use->meaning = (double)(count - 1);
    }
    if (count > MAX_CLASSES || item->words.count > MAX_LABEL_SPELLINGS)
        return FAIL(CI_ERROR_DATA,
                    "column \"%s\" has more than %d different values, which is the limit for "
                    "classes: name the column of labels with target=",
                    SHOW(item->source->name), MAX_CLASSES);
    item->result.categories = classes;
    item->result.category_count = count;
    if (count < list.count)
        return table_note(&rows->file,
                          "the labels have %zu spellings, which are read as %zu classes",
                          list.count, count);
    return CI_OK;
}
