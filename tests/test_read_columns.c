/* What the reader makes of a column: its kind, its values, and whether it stays. */
#include "support/tables.h"

#include "base/rng.h"
#include "base/sizes.h"
#include "base/text.h"
#include "data/dataset.h"
#include "data/read/dates.h"
#include "data/read/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const reading_case kinds[] = {
    {"a,y\n2,p\n5more,q\n3,p\n5more,q\n4,p\n5more,p\n", NULL,
     "a|y/2|p/5more|q/3|p/5more|q/4|p/5more|p", "both numbers and words"},
    {"a,b,y\nNA,1,NA\n,NA,EU\n", "missing=", "a,b|y/NA,1|NA/?,?|EU", NULL},
    {"a,y\n3G,p\n4G,q\n", NULL, "a|y/3G|p/4G|q", NULL},
    {"a,y\n5%,p\n12%,q\n", NULL, "a|y/5|p/12|q", "unit \"%\""},
    {"a,y\nNone,None\nNa,-\n", NULL, "a|y/None|None/Na|-", NULL},
    {"a,y\n007,p\n1.10,q\noops,p\n", "nominal=a", "a|y/007|p/1.10|q/oops|p", NULL},
    {"a,b,y\n1,,p\n3,?,q\n", NULL, "a|y/1|p/3|q", "\"b\", which has no values"},
    {"a;b,c,d,y\n1,2,3,p\n1,2,3,q\n", "drop=a\\;b, drop=3", "c|y/2|p/2|q", NULL},
    {"a,y,w\n1,p,2\n", "drop=w", "a|y/1|p", NULL},
    {"id,a,y\n1,5,p\n2,5,q\n", NULL, "a|y/5|p/5|q", "numeric=id keeps it"},
    {"id,a,y\n1,5,p\n2,5,q\n", "numeric=id", "id,a|y/1,5|p/2,5|q", NULL},
    {"OrderID,paid,y\n917,7,p\n33,5,q\n", NULL, "paid|y/7|p/5|q", "looks like an id"},
    {"user id,a,y\n17,5,p\nA3,5,q\n9,5,q\n", NULL, "a|y/5|p/5|q/5|q",
     "nominal=\"user id\" keeps it"},
    {"a,$_id,y\n5,1,p\n5,2,q\n", NULL, "a|y/5|p/5|q", "numeric=2 keeps it"},
    {"d,y\n1970-01-02,p\n1970/2/1 12:00,q\n,p\n", NULL, "d|y/1|p/31.5|q/?|p", NULL},
    {"d,y\n02/01/1970,p\n31/01/1970,q\n", NULL, "d|y/1|p/30|q", NULL},
    {"d,y\n02/01/1970,p\n01/31/1970,q\n", NULL, "d|y/31|p/30|q", NULL},
    {"d,a,y\n02/01/1970,1,p\n03/01/1970,1,q\n", NULL, "a|y/1|p/1|q", "date_order=dmy"},
    {"d,y\n02/01/1970,p\n03/01/1970,q\n", "date_order=mdy", "d|y/31|p/59|q", NULL},
    {"d,y\n19700102,p\n", "date=d", "d|y/1|p", NULL},
};

START_TEST(a_column_gets_its_kind) { assert_reads_as(&kinds[_i]); }

static const reading_case faults[] = {
    {"d,y\n1970-01-02,p\n1970-01-03,p\n1970-02-30,q\n", NULL,
     "(row 3), column \"d\": \"1970-02-30\" is not a date", NULL},
    {"d,y\n31/01/1970,p\n01/31/1970,q\n", NULL, "no date with the day first", NULL},
    {"d,y\n02/01/1970,p\n", "date=d", "date_order=dmy or date_order=mdy", NULL},
    {"a,y\nred,p\n", "numeric=a", "\"red\" is not a number", NULL},
    {"a,y\n1.5,p\n2.5,q\n3.5,p\nunknown,p\nunknown,p\nunknown,p\nunknown,q\n", NULL,
     "missing=", NULL},
    {"a,y\n1.5 kg,p\n2.5 kg,q\n3 lb,p\n", NULL, "\"3 lb\" is not a number", NULL},
    {"a,w,y\n1,2,p\n1,-2,q\n", "weight=w", "line 3 (row 2), column \"w\": a weight", NULL},
    {"a,w,y\n1,0,p\n1,0,q\n", "weight=w", "add up to 0", NULL},
    {"a,g,y\n1,u,p\n1,,q\n", "group=g", "the group is missing", NULL},
    {"a,t,y\n1,-,p\n1,2,q\n", "time=t", "the time is missing", NULL},
    {"a,t,y\n1,soon,p\n1,late,q\n", "time=t", "\"soon\" is not a date", NULL},
};

START_TEST(a_faulty_value_is_named) { assert_refused(&faults[_i], CI_ERROR_DATA); }

START_TEST(weights_groups_times_and_folds_are_not_features) {
    ci_dataset *data =
        parse_table("w,a,g,y,b,t,f\n2,5,v,p,6,1970-01-03,10\n0.5,7,u,q,8,1970-01-02,9\n",
                    "target=y, weight=w, group=g, time=t, fold=f");
    ck_assert_str_eq(describe_table(data), "a,b|y/5,6|p/7,8|q");
    ck_assert(data->weights[0] == 2 && data->weights[1] == 0.5);
    ck_assert(data->groups[0] == 1 && data->groups[1] == 0);
    ck_assert(data->times[0] == 2 && data->times[1] == 1);
    ck_assert(data->folds[0] == 1 && data->folds[1] == 0);
    ck_assert_uint_eq(ci_dataset_target_position(data), 1);
    ci_dataset_free(data);
}

START_TEST(classes_are_sorted_and_the_rarest_is_positive) {
    static const struct {
        const char *text, *options, *first, *positive;
    } cases[] = {
        {"a,y\n1,10\n1,9\n1,9\n", NULL, "9", "10"},
        {"a,y\n1,Yes\n1,no\n", NULL, "no", "Yes"},
        {"a,y\n1,positive\n1,positive\n1,negative\n", NULL, "negative", "negative"},
        {"a,y\n1,b\n1,a\n1,a\n", "positive=A", "a", "a"},
        {"a,y\n1,+1\n1,+1\n1,-1\n", "positive=1", "-1", "+1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ci_dataset *data = parse_table(cases[i].text, cases[i].options);
        ck_assert_str_eq(ci_dataset_class_name(data, 0), cases[i].first);
        ck_assert_str_eq(ci_dataset_class_name(data, ci_dataset_positive(data)), cases[i].positive);
        ci_dataset_free(data);
    }
}

enum { ROWS = 2000, POSITIVES = 100 };

/* Writes column "c" of a row. The last rows are the positive ones. */
typedef char *(*cell_fn)(arena *memory, int row, rng *stream);

static char *table_with(arena *memory, cell_fn write) {
    builder text = {.memory = memory};
    rng stream = {7};
    builder_add(&text, "c,noise,y\n");
    for (int i = 0; i < ROWS; i++) {
        builder_add(&text, write(memory, i, &stream));
        builder_add(&text,
                    arena_format(memory, ",%.4f,%d\n", rng_normal(&stream), i >= ROWS - POSITIVES));
    }
    return text.text;
}

#define CELLS(name, ...)                                                                           \
    static char *name(arena *memory, int row, rng *stream) {                                       \
        bool positive = row >= ROWS - POSITIVES;                                                   \
        double noise = rng_normal(stream);                                                         \
        (void)positive, (void)noise;                                                               \
        return arena_format(memory, __VA_ARGS__);                                                  \
    }

CELLS(row_number, "%d", row + 1)
CELLS(shuffled_number, "%d", row * 77 % ROWS)
CELLS(serial_code, "L%d", 47000 + row)
CELLS(sentence, "\"Remark %d, which the clerk typed at some length on the day\"", row % 90)
CELLS(whole_amount, "%.0f", 1e9 * noise)
CELLS(town, "town %d", row % 300)
CELLS(informative, "%.3f", noise + 2.5 * positive)
CELLS(common_flag, "%d", noise > 2 || (positive && noise > 0))
CELLS(late_words, "%s", row < ROWS / 2 ? (row % 2 ? "1" : "2.0") : "many")
CELLS(label_copy, "%d", positive != (row == 5))
CELLS(separated, "%.3f", noise + 20 * positive)
CELLS(failure_flag, "%d", positive &&row % 4 == 0)
CELLS(outcome, "%s", positive ? (row % 2 ? "refunded" : "blocked") : "paid")
CELLS(filled_later, "%s", positive ? "" : "3.5")
CELLS(late_stray, "%s", row == 1500 ? "oops" : "3.5")

static const struct {
    cell_fn write;
    size_t columns;
    const char *note;
} screened[] = {
    {row_number, 1, "\"c\", which numbers the rows"},
    {shuffled_number, 1, "\"c\", which looks like an id"},
    {serial_code, 1, "\"c\", which looks like ids"},
    {sentence, 1, "\"c\", which looks like free text"},
    {whole_amount, 2, NULL},
    {town, 2, NULL},
    {informative, 2, NULL},
    {common_flag, 2, NULL},
    {late_words, 2, "both numbers and words"},
    {label_copy, 2, "\"c\" may give the target away: alone it picks out 100 of the 100"},
    {separated, 2, "\"c\" may give the target away"},
    {failure_flag, 2, "picks out 25 of the 100"},
    {outcome, 2, "picks out 100 of the 100"},
    {filled_later, 2, "picks out 100 of the 100"},
};

START_TEST(ids_are_left_out_and_leaks_pointed_out) {
    arena memory = {0};
    ci_dataset *data = parse_table(table_with(&memory, screened[_i].write), NULL);
    ck_assert_uint_eq(ci_dataset_columns(data), screened[_i].columns);
    const char *note = screened[_i].note;
    ck_assert_msg(note ? has_note(data, note) : !ci_dataset_note(data, 0), "%s",
                  ci_dataset_note(data, 0));
    ck_assert_ptr_null(ci_dataset_note(data, 1));
    ci_dataset_free(data);
    arena_free(&memory);
}

START_TEST(a_stray_word_far_down_is_an_error) {
    arena memory = {0};
    assert_refused(
        &(reading_case){table_with(&memory, late_stray), NULL, "line 1502 (row 1501)", NULL},
        CI_ERROR_DATA);
    arena_free(&memory);
}

static void assert_reads_like_strtod(const char *text) {
    double value = 0, expected = strtod(text, NULL);
    const char *end = scan_number(text, '.', &value);
    if (isinf(expected) ? end != NULL : end != text + strlen(text) || value != expected)
        ck_abort_msg("%s was read as %a, not %a", text, value, expected);
}

START_TEST(numbers_round_as_strtod_does) {
    static const char *const edges[] = {"9007199254740993",
                                        "9007199254740992.5",
                                        "18446744073709551616",
                                        "0.000000000000000000000000000001",
                                        "5.",
                                        ".5",
                                        "1e23",
                                        "4.9e-324",
                                        "1e-400",
                                        "1e400",
                                        "1e99999999999999999999",
                                        "1.7976931348623157e308",
                                        "00000000000000000000001.5",
                                        "1.00000000000000011102230246251565404"};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        assert_reads_like_strtod(edges[i]);
    rng stream = {1};
    char text[80];
    for (int i = 0; i < 150000; i++) {
        /* Halfway between two doubles is where a second rounding would go wrong. */
        double low = rng_normal(&stream) * pow(10, i % 25 - 12);
        long double halfway = ((long double)low + nextafter(low, INFINITY)) / 2;
        format_into(text, sizeof text, i % 2 ? "%.*Lg" : "%.*Le", i % 3 ? 18 : i / 3 % 22, halfway);
        assert_reads_like_strtod(text);
    }
}

START_TEST(dates_agree_with_the_c_library) {
    static const char *const formats[] = {"%Y-%m-%dT%H:%M:%SZ",    "%Y/%m/%d %H:%M:%S.000",
                                          "%d.%m.%Y %H:%M:%S",     "%d %b %Y %H:%M:%S UTC",
                                          "%B %d, %Y %I:%M:%S %p", "%d/%m/%Y %H:%M:%S+00:00"};
    rng stream = {2};
    for (size_t i = 0; i < 6000; i++) {
        time_t seconds = (time_t)(3e9 * rng_normal(&stream));
        struct tm parts;
        char text[80];
        size_t length =
            strftime(text, sizeof text, formats[i % COUNT_OF(formats)], gmtime_r(&seconds, &parts));
        date_readings date;
        if (!read_date(text, length, &date) ||
            fabs(date.day_first * 86400 - (double)seconds) > 1e-3)
            ck_abort_msg("%s was misread", text);
    }
    date_readings date;
    ck_assert(read_date("1970-01-01T00:00-06:00", 22, &date) && date.day_first == 0.25);
    ck_assert(!read_date("1900-02-29", 10, &date) && !read_date("1.2.10", 6, &date));
}

const char *add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_column_gets_its_kind, 0, COUNT_OF(kinds));
    tcase_add_loop_test(tests, a_faulty_value_is_named, 0, COUNT_OF(faults));
    tcase_add_test(tests, weights_groups_times_and_folds_are_not_features);
    tcase_add_test(tests, classes_are_sorted_and_the_rarest_is_positive);
    tcase_add_loop_test(tests, ids_are_left_out_and_leaks_pointed_out, 0, COUNT_OF(screened));
    tcase_add_test(tests, a_stray_word_far_down_is_an_error);
    tcase_add_test(tests, numbers_round_as_strtod_does);
    tcase_add_test(tests, dates_agree_with_the_c_library);
    return "read_columns";
}
