/* Reading rows for a model, in batches. */
#include "support/tables.h"

#include "base/sizes.h"
#include "base/text.h"
#include "data/dataset.h"
#include "data/read/stream.h"

#include <malloc.h>
#include <string.h>

#define NAMED "id,size,y,hue\n1,1.5,no,red\n2,-999,yes,blue\n3,4,no,red\n"
#define NAMED_OPTIONS "target=y, missing=-999"

static ci_status open_text(const ci_dataset *trained, const char *text, const char *options,
                           ci_reader **reader) {
    return reader_open_origin(&trained->schema, &(origin){.bytes = text, .size = strlen(text)},
                              options, reader);
}

typedef struct batch_case {
    const char *training, *training_options;
    reading_case reading;
} batch_case;

#define FOR_NAMED(...)                                                                             \
    {                                                                                              \
        NAMED, NAMED_OPTIONS, { __VA_ARGS__ }                                                      \
    }

static const batch_case readings[] = {
    FOR_NAMED(NAMED, NULL, "size,hue/1.5,red/?,blue/4,red", NULL),
    FOR_NAMED("Hue;extra;SIZE\nblue;\xff;2,5\n", NULL, "size,hue/2.5,blue", NULL),
    FOR_NAMED("Title\nsize,hue,y\nNA,green,what\n7,,\n", NULL, "size,hue/?,?/7,?",
              "such as \"green\" on line 3"),
    FOR_NAMED("9,2.5,no,blue\n", NULL, "size,hue/2.5,blue", NULL),
    FOR_NAMED("9,2.5,blue\n", NULL, "size,hue/2.5,blue", "without its target"),
    FOR_NAMED("2.5,blue\n", NULL, "size,hue/2.5,blue", NULL),
    FOR_NAMED("2.5,\n", NULL, "size,hue/2.5,?", NULL),
    FOR_NAMED("hue,Y,size\nred,YES,1\nred,,2\nblue,no,3\n", "labels=true",
              "size,hue|y/1,red|yes/3,blue|no", "no label"),
    FOR_NAMED("hue,truth,size\nred,yes,1\n", "labels=true, target=truth", "size,hue|y/1,red|yes",
              NULL),
    FOR_NAMED("2.5,yes,blue\n", "labels=true", "size,hue|y/2.5,blue|yes", NULL),
    FOR_NAMED("2.5,blue,yes\n", "labels=true, target=last", "size,hue|y/2.5,blue|yes", NULL),
    FOR_NAMED("@relation r\n@attribute hue {blue,red}\n@attribute size real\n@data\n{1 3}\n", NULL,
              "size,hue/3,blue", NULL),
    {"1,2,p\n3,4,q\n", NULL, {"a,b\n5,6\n", NULL, "x1,x2/5,6", NULL}},
    {"1,2,p\n3,4,q\n", NULL, {"x2,x1\n5,6\n", NULL, "x1,x2/6,5", NULL}},
    {"p,1,2\nq,3,4\n", "target=1", {"5,6\n", NULL, "x2,x3/5,6", NULL}},
    {"a,b,y\nu,v,p\nw,v,q\n", NULL, {"w,v\n", NULL, "a,b/w,v", NULL}},
    {"a,y\n1,p\n3,q\n", NULL, {"a\n5\n\n6\n", NULL, "a/5/6", NULL}},
    {"zip,y\n7,p\n10,q\n", "nominal=zip", {"zip\n10.0\n", NULL, "zip/10", NULL}},
    {"a,y\n5%,p\n7%,q\n", NULL, {"a\n8%\n9\n", NULL, "a/8/9", NULL}},
    {"d,y\n31/01/1970,p\n", NULL, {"d\n02/01/1970\n1970-01-05\n", NULL, "d/1/4", NULL}},
    {"1 1:1 3:1\n-1 2:1\n", NULL, {"+1 2:5 9:1\n", "labels=true", "x1,x2,x3|class/0,5,0|1", NULL}},
    {"1 0:1 3:1\n-1 2:1\n", "drop=x1", {"0:4 1:5 3:6\n", NULL, "x0,x2,x3/4,0,6", NULL}},
    {"1 0:1 2:1\n-1 2:1\n", "drop=x0", {"0:4 1:5 2:6\n", NULL, "x1,x2/5,6", NULL}},
    {"1 1:1 2:1\n-1 2:1\n", NULL, {"5,6\n", NULL, "x1,x2/5,6", NULL}},
};

START_TEST(a_batch_has_the_models_columns) {
    const reading_case *example = &readings[_i].reading;
    ci_dataset *trained = parse_table(readings[_i].training, readings[_i].training_options);
    ci_reader *reader;
    const ci_dataset *batch;
    ASSERT_OK(open_text(trained, example->text, example->options, &reader));
    ASSERT_OK(ci_reader_next(reader, SIZE_MAX, &batch));
    ck_assert_str_eq(describe_table(batch), example->expected);
    ck_assert(!example->note || has_note(batch, example->note));
    for (int again = 0; again < 2; again++) {
        ASSERT_OK(ci_reader_next(reader, 1, &batch));
        ck_assert_ptr_null(batch);
    }
    ci_reader_free(reader);
    ci_dataset_free(trained);
}

static const batch_case faults[] = {
    FOR_NAMED("id,size\n1,2\n", NULL, "lacks a column that the model needs: \"hue\"", NULL),
    FOR_NAMED("a,b\n1,red\n", NULL, "\"size\", \"hue\"", NULL),
    FOR_NAMED("1,2,3,4,5\n", NULL, "has 5 columns and no names", NULL),
    FOR_NAMED("size,hue\n1,red\n", "labels=true", "lacks the column of labels, \"y\"", NULL),
    FOR_NAMED("size,hue,y\n1,red,maybe\n", "labels=true", "never saw the label \"maybe\"", NULL),
    FOR_NAMED("size,hue\n1,red\nbig,red\n", NULL, "line 3 (row 2), column \"size\"", NULL),
    FOR_NAMED("size,hue\n1 kg,red\n", NULL, "\"1 kg\" is not a number", NULL),
    FOR_NAMED("size,hue\n1,red\n", "keep=id", "keep=id: there is no such column", NULL),
    {"x1,x2,y\n1,2,p\n", NULL, {"x1,x3\n1,2\n", NULL, "\"x2\"", NULL}},
    {"a,y\n1.5,p\n", NULL, {"a\n1,5\n2,5\n", "separator=comma", "it has 2 values", NULL}},
    {"d,y\n1970-01-01,p\n", NULL, {"d\n02/01/1970\n", NULL, "date_order=", NULL}},
    {"d,y\n1970-01-01,p\n", NULL, {"d\n43955\n", NULL, "is not a date", NULL}},
};

START_TEST(a_file_that_does_not_suit_is_refused) {
    const reading_case *example = &faults[_i].reading;
    ci_dataset *trained = parse_table(faults[_i].training, faults[_i].training_options);
    ci_reader *reader;
    const ci_dataset *batch;
    ci_status status = open_text(trained, example->text, example->options, &reader);
    if (status != CI_OK)
        ASSERT_FAILS(status, CI_ERROR_DATA, example->expected);
    for (int again = 0; reader && again < 2; again++)
        ASSERT_FAILS(ci_reader_next(reader, 10, &batch), CI_ERROR_DATA, example->expected);
    ci_reader_free(reader);
    ci_dataset_free(trained);
}

START_TEST(kept_columns_and_weights_come_with_their_rows) {
    ci_dataset *trained = parse_table(NAMED, NAMED_OPTIONS);
    ci_reader *reader;
    const ci_dataset *batch;
    ASSERT_OK(open_text(trained,
                        "id,size,hue,y,w\n007,1.50,red,no,1\n\" a,\"\"b\",2,,no,2\nNA,,red,yes,3\n",
                        "keep=id;2, labels=true, weight=w", &reader));
    ck_assert_str_eq(ci_reader_kept_name(reader, 1), "size");
    ck_assert_ptr_null(ci_reader_kept_name(reader, 2));
    ASSERT_OK(ci_reader_next(reader, 2, &batch));
    ck_assert_str_eq(ci_reader_kept(reader, 0, 0), "007");
    ck_assert_str_eq(ci_reader_kept(reader, 0, 1), "1.50");
    ck_assert_str_eq(ci_reader_kept(reader, 1, 0), " a,\"b");
    ck_assert(!ci_reader_kept(reader, 2, 0) && !ci_reader_kept(reader, 0, 2));
    ASSERT_OK(ci_reader_next(reader, 2, &batch));
    ck_assert(ci_dataset_rows(batch) == 1 && batch->weights[0] == 3);
    ck_assert_str_eq(ci_reader_kept(reader, 0, 0), "NA");
    ck_assert_str_eq(ci_reader_kept(reader, 0, 1), "");
    ci_reader_free(reader);
    ci_dataset_free(trained);
}

static size_t bytes_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

START_TEST(memory_does_not_grow_with_the_file) {
    enum { ROWS = 100000, BATCH = 1000 };
    arena memory = {0};
    builder text = {.memory = &memory};
    builder_add(&text, "id,size,hue\n");
    for (int i = 0; i < ROWS; i++) {
        char line[64];
        builder_add_slice(&text, line, format_into(line, sizeof line, "n%06d,%d,h%d\n", i, i, i));
    }
    ci_dataset *trained = parse_table(NAMED, NAMED_OPTIONS);
    ci_reader *reader;
    ASSERT_OK(open_text(trained, text.text, "keep=id", &reader));
    size_t rows = 0, notes_given = 0, held = 0;
    for (const ci_dataset *batch; rows < ROWS; rows += ci_dataset_rows(batch)) {
        ASSERT_OK(ci_reader_next(reader, BATCH, &batch));
        ck_assert(ci_dataset_values(batch)[0] == (double)rows);
        notes_given += ci_dataset_note(batch, 0) != NULL;
        held = rows ? held : bytes_in_use();
    }
    ck_assert_uint_le(bytes_in_use(), held + 20000);
    ck_assert_uint_eq(notes_given, 1);
    ci_reader_free(reader);
    ci_dataset_free(trained);
    arena_free(&memory);
}

const char *add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_batch_has_the_models_columns, 0, COUNT_OF(readings));
    tcase_add_loop_test(tests, a_file_that_does_not_suit_is_refused, 0, COUNT_OF(faults));
    tcase_add_test(tests, kept_columns_and_weights_come_with_their_rows);
    tcase_add_test(tests, memory_does_not_grow_with_the_file);
    return "read_batches";
}
