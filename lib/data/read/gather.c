/* The one pass over a file's rows. */
#include "base/sizes.h"
#include "base/text.h"
#include "data/read/draft.h"

static const char *const purpose_options[] = {"",     "target", "weight", "group",
                                              "time", "fold",   "drop"};

static ci_status assign(draft_column *item, purpose use) {
    if (item->use != FEATURE && item->use != use)
        return FAIL(CI_ERROR_ARGUMENT,
                    "column \"%s\" cannot serve both %s= and %s=", SHOW(item->source->name),
                    purpose_options[item->use], purpose_options[use]);
    item->use = use;
    return CI_OK;
}

static ci_status assign_named(draft *rows, const char *reference, purpose use) {
    size_t j;
    if (!reference)
        return CI_OK;
    CI_TRY(table_resolve(&rows->file, purpose_options[use], reference, &j));
    return assign(&rows->columns[j], use);
}

static ci_status insist(draft *rows, const char *option, const text_list *list, field_kind kind) {
    for (size_t i = 0, j; i < list->count; i++) {
        CI_TRY(table_resolve(&rows->file, option, list->items[i], &j));
        draft_column *item = &rows->columns[j];
        if (item->insisted && item->wanted != kind)
            return FAIL(CI_ERROR_ARGUMENT, "column \"%s\" is given two kinds",
                        SHOW(item->source->name));
        item->wanted = kind;
        item->insisted = true;
    }
    return CI_OK;
}

/* The default target is the last column that no option has claimed. */
static ci_status assign_default_target(draft *rows) {
    size_t j = rows->file.target;
    bool is_last = j + 1 == rows->file.fewest_cells;
    while (is_last && j && rows->columns[j].use != FEATURE)
        j--;
    return assign(&rows->columns[j], TARGET);
}

static ci_status follow_options(draft *rows) {
    const read_options *options = &rows->file.options;
    const char *references[] = {[TARGET] = options->target,
                                [WEIGHT] = options->weight,
                                [GROUP] = options->group,
                                [TIME] = options->time,
                                [FOLD] = options->fold};
    if (options->keep.count)
        return FAIL(CI_ERROR_ARGUMENT, "option keep is only for reading rows to predict");
    for (purpose use = options->labels == NO ? WEIGHT : TARGET; use <= FOLD; use++)
        CI_TRY(assign_named(rows, references[use], use));
    for (size_t i = 0; i < options->drop.count; i++)
        CI_TRY(assign_named(rows, options->drop.items[i], LEFT_OUT));
    if (options->labels == NO)
        CI_TRY(assign_named(rows, options->target, LEFT_OUT));
    else if (!options->target)
        CI_TRY(assign_default_target(rows));
    CI_TRY(insist(rows, "numeric", &options->numeric, KIND_NUMERIC));
    CI_TRY(insist(rows, "nominal", &options->nominal, KIND_NOMINAL));
    return insist(rows, "date", &options->date, KIND_DATE);
}

static void choose_storage(draft_column *item) {
    if (item->use == TARGET || item->use == GROUP || item->use == FOLD)
        item->wanted = KIND_NOMINAL;
    if (item->use == WEIGHT)
        item->wanted = KIND_NUMERIC;
    item->as_text = item->wanted == KIND_NOMINAL ||
                    (item->wanted == KIND_DATE && !item->source->date_pattern) ||
                    (item->wanted == KIND_UNKNOWN && item->source->has_words);
}

/* Leaves `columns` with just those that are to be stored. */
static ci_status plan_columns(draft *rows) {
    table *file = &rows->file;
    rows->columns = arena_zeroed(&file->memory, file->width, sizeof *rows->columns);
    if (!rows->columns)
        return CI_ERROR_MEMORY;
    for (size_t j = 0; j < file->width; j++)
        rows->columns[j] = (draft_column){
            .source = &file->fields[j], .wanted = file->fields[j].kind, .result.field = j};
    CI_TRY(follow_options(rows));
    for (draft_column *item = rows->columns; item < rows->columns + file->width; item++) {
        if (item->source->unused && item->use == FEATURE && !item->insisted)
            CI_TRY(leave_out(rows, item, "is not among the file's @inputs",
                             item->wanted == KIND_NOMINAL ? "nominal" : "numeric"));
        choose_storage(item);
        if (item->use != LEFT_OUT)
            rows->columns[rows->width++] = *item;
    }
    return CI_OK;
}

static ci_status keep_word(draft *rows, draft_column *item, cell value, double *kept) {
    table *file = &rows->file;
    size_t index, count = item->words.count;
    CI_TRY(dictionary_add(&item->words, &file->memory, value.text, value.length, &index));
    if (index == count) {
        CI_TRY(table_check_text(file, item->result.field, value));
        CI_TRY(arena_reserve(&file->memory, &item->uses, &item->use_capacity, count + 1,
                             sizeof *item->uses));
        item->uses[index] = (word_use){.first = file->here, .meaning = NAN};
    }
    item->uses[index].count++;
    *kept = word_reference(index);
    return CI_OK;
}

static ci_status keep_cell(draft *rows, draft_column *item, cell value, double *kept) {
    const notation *style = &rows->file.style;
    value = cell_trimmed(value);
    *kept = NAN;
    if (value.length == 0)
        return CI_OK;
    if (item->as_text)
        return keep_word(rows, item, value, kept);
    quantity amount;
    if (!read_cell_quantity(style, value, &amount) || *amount.unit)
        return keep_word(rows, item, value, kept);
    if (isnan(category_of_number(&style->missing, amount.value)) && !is_missing(style, value)) {
        *kept = amount.value;
        item->numbers++;
    }
    return CI_OK;
}

static ci_status keep_row(draft *rows, double *kept) {
    const cell *cells = rows->file.cells;
    bool numbers_are_plain = rows->file.style.missing.numbers.count == 0;
    for (draft_column *item = rows->columns, *end = item + rows->width; item < end;
         item++, kept++) {
        const cell *value = &cells[item->result.field];
        if (!item->as_text && numbers_are_plain && !isnan(value->number)) {
            *kept = value->number;
            item->numbers++;
        } else {
            CI_TRY(keep_cell(rows, item, *value, kept));
        }
    }
    return CI_OK;
}

/* A row may lack its label, but none of the other values that are not features. */
static ci_status check_row(draft *rows, draft_column *const *special, bool *labelled) {
    const table *file = &rows->file;
    *labelled = true;
    for (purpose use = TARGET; use <= FOLD && *labelled; use++) {
        if (!special[use])
            continue;
        cell value = cell_trimmed(file->cells[special[use]->result.field]);
        const char *name = special[use]->source->name;
        double weight;
        if (use == WEIGHT)
            CI_TRY(table_weight(file, special[use]->result.field, &weight));
        else if (use == TARGET)
            *labelled = !is_missing(&file->style, value);
        else if (use == TIME ? is_placeholder(&file->style, value)
                             : is_missing(&file->style, value))
            return FAIL_AT(file->here, name, "the %s is missing", purpose_options[use]);
    }
    if (!*labelled && rows->unlabelled_rows++ == 0)
        rows->first_unlabelled_line = file->here.line;
    /* Spellings outnumber classes, which are counted exactly later. */
    if (special[TARGET] && special[TARGET]->words.count > MAX_LABEL_SPELLINGS)
        return name_classes(rows, special[TARGET]);
    return CI_OK;
}

ci_status draft_gather(draft *rows) {
    table *file = &rows->file;
    ci_dataset *data = rows->data;
    CI_TRY(plan_columns(rows));
    draft_column *special[LEFT_OUT] = {0};
    for (size_t j = 0; j < rows->width; j++)
        special[rows->columns[j].use] = &rows->columns[j];
    for (size_t capacity = 0;;) {
        CI_TRY(table_next(file));
        if (!file->cells)
            return CI_OK;
        bool labelled;
        CI_TRY(check_row(rows, special, &labelled));
        if (!labelled)
            continue;
        if (data->rows == MAX_ROWS)
            return FAIL(CI_ERROR_DATA, "the table has more than the limit of %d rows", MAX_ROWS);
        if (file->sparse)
            CI_TRY(table_check_sparse_size(data->rows + 1, rows->width));
        CI_TRY(arena_reserve(&data->memory, &data->values, &capacity, data->rows + 1,
                             rows->width * sizeof(double)));
        CI_TRY(keep_row(rows, data->values + data->rows++ * rows->width));
    }
}

ci_status draft_spell_numbers(draft *rows, draft_column *item) {
    for (size_t i = 0; item->numbers && i < rows->data->rows; i++) {
        double *kept = draft_cell(rows, item, i);
        if (isnan(*kept))
            continue;
        char text[NUMBER_SIZE], *point = strchr(spell_number(text, *kept), '.');
        if (point)
            *point = rows->file.style.mark;
        rows->file.here = (place){.row = i + 1};
        CI_TRY(keep_word(rows, item, (cell){.text = text, .length = (uint32_t)strlen(text)}, kept));
        item->numbers--;
    }
    return CI_OK;
}
