/* Every way of saving a table gives the clean file's result, and a faulty file is refused by name.
 */
#include "support/tables.h"

#include "base/sizes.h"
#include "base/text.h"
#include "data/read/table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define CLEAN "size,hue,y\n1.5,red,no\n-20,blue,yes\n,red,no\n1250.25,,no\n"
#define ROWS "/1.5,red|no/-20,blue|yes/?,red|no/1250.25,?|no"
#define TABLE "size,hue|y" ROWS
#define UNNAMED "x1,x2|x3" ROWS
#define ARFF_HEAD                                                                                  \
    "@relation r\n@attribute size real\n@attribute hue {red,blue}\n@attribute y {no,yes}\n@data\n"

static const reading_case forms[] = {
    {CLEAN, NULL, TABLE, NULL},
    {"size,hue,y\r\n1.5,red,no\r\n-20,blue,yes\r\n,red,no\r\n1250.25,,no", NULL, TABLE, NULL},
    {"size,hue,y\r1.5,red,no\r-20,blue,yes\r,red,no\r1250.25,,no", NULL, TABLE, NULL},
    {"size,hue,y\n1.5,red,no\r\n-20,blue,yes\r,red,no\n1250.25,,no\r\n\x1a", NULL, TABLE, NULL},
    {"\xef\xbb\xbf" CLEAN, NULL, TABLE, NULL},
    {"size;hue;y\n1.5;red;no\n-20;blue;yes\n;red;no\n1250.25;;no\n", NULL, TABLE, NULL},
    {"size;hue;y\n1,5;red;no\n-20;blue;yes\n;red;no\n1250,25;;no\n", NULL, TABLE, NULL},
    {"size;hue;y\n1,5;red;no\n-20;blue;yes\n;red;no\n1.250,25;;no\n", NULL, TABLE, NULL},
    {"size;hue;y\n1,5;red;no\n\u221220;blue;yes\n;red;no\n1\u00a0250,25;;no\n", NULL, TABLE, NULL},
    {"size,hue,y\n1.5,red,no\n(20),blue,yes\n,red,no\n\"1,250.25\",,no\n", NULL, TABLE, NULL},
    {"size,hue,y\n\"1,5\",red,no\n20-,blue,yes\n,red,no\n\"1250,25\",,no\n", NULL, TABLE,
     "decimal comma"},
    {"size,hue,y\n15e-1,red,no\n-2E+1,blue,yes\n,red,no\n+1250.250,,no\n", NULL, TABLE, NULL},
    {"size,hue,y\n$1.50,red,no\n-$20,blue,yes\n,red,no\n\"$1,250.25\",,no\n", NULL, TABLE,
     "unit \"$\""},
    {"size,hue,y\n1.5 kg,red,no\n-20 kg,blue,yes\n,red,no\n1250.25 kg,,no\n", NULL, TABLE,
     "unit \"kg\""},
    {"size\thue\ty\n1.5\tred\tno\n-20\tblue\tyes\n\tred\tno\n1250.25\t\tno\n", NULL, TABLE, NULL},
    {"size|hue|y\n1.5|red|no\n-20|blue|yes\n|red|no\n1250.25||no\n", NULL, TABLE, NULL},
    {"size:hue:y\n1.5:red:no\n-20:blue:yes\n:red:no\n1250.25::no\n", "separator=:", TABLE, NULL},
    {" size  hue   y\n  1.5  red   no \n-20 \t blue  yes\n ? red no\n1250.25 ? no\n", NULL, TABLE,
     NULL},
    {"size hue y\n1,5 red no\n-20 blue yes\n? red no\n1250,25 ? no\n", NULL, TABLE, NULL},
    {"sep=;\nsize;hue;y\n1.5;red;no\n-20;blue;yes\n;red;no\n1250.25;;no\n", NULL, TABLE, NULL},
    {"size , hue , y\n1.5 , red , no \n-20, blue, yes\n?, red, no\n1250.25, ?, no\n", NULL, TABLE,
     NULL},
    {"\"size\",\"hue\",\"y\"\n\"1.5\",\"red\",\"no\"\n\" -20\",\"blue "
     "\",\"yes\"\n\"\",\"red\",\"no\"\n1250.25, \"NA\" ,no\n",
     NULL, TABLE, NULL},
    {"size,hue,y\n1.5,'red','no'\n-20,'blue','yes'\nNaN,'red','no'\n1250.25,N/A,'no'\n", NULL,
     TABLE, NULL},
    {"size,hue,y\n1.5,red,no\n-20,blue,yes\nNone,red,no\n1250.25,NULL,no\n", NULL, TABLE, NULL},
    {"size,hue,y\n1.5,red,no\n-20,blue,yes\n#DIV/0!,red,no\n1250.25,#N/A,no\n", NULL, TABLE, NULL},
    {"size,hue,y\n1.5,red,no\n-20,blue,yes\n-999.0,red,no\n1250.25,unknown,no\n",
     "missing=unknown; -999", TABLE, NULL},
    {"size,hue,y\n1.5,red,no\n-20,blue,yes\n,red,NO\n1250.25,,\" no\u00a0\"\n", NULL, TABLE,
     "3 spellings"},
    {"\n\nsize,hue,y\n\n1.5,red,no\n  \n-20,blue,yes\n,,\n,red,no\n1250.25,,no\n,,\n,,\n\n", NULL,
     TABLE, NULL},
    {"size,hue,y,\n1.5,red,no,\n-20,blue,yes,\n,red,no,\n1250.25,,no,\n", NULL, TABLE, NULL},
    {"size,hue,y\n1.5,red,no,\n-20,blue,yes,\n,red,no,\n1250.25,,no,\n", NULL, TABLE, NULL},
    {"Orders by hue, 2024\n\n" CLEAN, NULL, TABLE, "starts on line 3"},
    {"Orders,,\n,,\n" CLEAN, NULL, TABLE, "starts on line 3"},
    {"# made by a script; do not edit\n\"Big\" orders\n" CLEAN, NULL, TABLE, "starts on line 3"},
    {"a,b,c\n1,2,3\n" CLEAN, "skip=2", TABLE, NULL},
    {CLEAN "1231.75,,\n", NULL, TABLE, "1 row with no label, from line 6"},
    {"y,size,hue\nno,1.5,red\nyes,-20,blue\nno,,red\nno,1250.25,\n", "target=Y", TABLE, NULL},
    {"y,size,hue\nno,1.5,red\nyes,-20,blue\nno,,red\nno,1250.25,\n", "target=1", TABLE, NULL},
    {",size,hue,y\n0,1.5,red,no\n1,-20,blue,yes\n2,,red,no\n3,1250.25,,no\n", NULL, TABLE,
     "numbers the rows"},
    {"\"size\" \"hue\" \"y\"\n\"1\" 1.5 \"red\" \"no\"\n\"2\" -20 \"blue\" \"yes\"\n\"3\" NA "
     "\"red\" \"no\"\n\"4\" 1250.25 NA \"no\"\n",
     NULL, TABLE, "numbers the rows"},
    {"1.5,red,no\n-20,blue,yes\n,red,no\n1250.25,,no\n", NULL, UNNAMED, "no header"},
    {"1,5;red;no\n-20;blue;yes\n;red;no\n1250,25;;no\n", NULL, UNNAMED, NULL},
    {"Orders\n1.5,red,no,\n-20,blue,yes,\n,red,no,\n1250.25,,no,\n", "target=last", UNNAMED, NULL},
    {ARFF_HEAD "1.5,red,no\n-20,blue,yes\n?,red,no\n1250.25,?,no\n", NULL, TABLE, NULL},
    {ARFF_HEAD "{0 1.5}\n{0 -20, 1 blue, 2 'yes'}\n{ 0 ? }\n{0 1250.25,1 ?}\n", NULL, TABLE, NULL},
    {"% caf\xe9\n\n@RELATION 'r r'\n@ATTRIBUTE 'size'\tNUMERIC % cm\n@Attribute \"hue\" "
     "string\n@attribute y{'no', \"yes\"}\n"
     "@DATA\n% rows\n1.5,'red',no % first\n\n-20\tblue\tyes\n?, \"red\" ,no\n1250.25,?,no",
     NULL, TABLE, NULL},
    {"@relation r\r\n@attribute y {yes, no} \r\n@attribute size real[-20,1250.25]\r\n@attribute n "
     "integer [0, 9]\r\n@attribute hue {red, blue}\r\n"
     "@inputs size, hue\r\n@output y\r\n@data\r\nno  , 1.5, 1, red\r\nyes, -20, 1, blue \r\nno, "
     "<null>, 2, red\r\nno, 1250.25, 3, <null>",
     NULL, TABLE, "@inputs"},
};

START_TEST(a_saved_form_gives_the_clean_result) { assert_reads_as(&forms[_i]); }

static const reading_case contents[] = {
    {"a,y\n\"x, \"\"y\"\"\nz\",1\nit's 5\" long,0\n", NULL, "a|y/x, \"y\"\nz|1/it's 5\" long|0",
     NULL},
    {"a,y\n1,1.0\n2,+1\n4,1.0\n3,-1\n", NULL, "a|y/1|1.0/2|1.0/4|1.0/3|-1", NULL},
    {"a,a,,y\n1,2,3,p\n4,5,6,q\n", NULL, "a,a_2,x3|y/1,2,3|p/4,5,6|q", "two columns"},
    {"0,1,y\n5,2,p\n3,4,q\n3,3,p\n", NULL, "0,1|y/5,2|p/3,4|q/3,3|p", NULL},
    {"2019,2020,class\n5,2,p\n3,4,q\n", NULL, "2019,2020|class/5,2|p/3,4|q", NULL},
    {"7,8,9\n5,2,1\n3,4,0\n", "header=true", "7,8|9/5,2|1/3,4|0", NULL},
    {"hue,y\nred,p\nblue,q\n", NULL, "hue|y/red|p/blue|q", NULL},
    {"hue,y\nred,p\n", "header=false", "x1|x2/hue|y/red|p", NULL},
    {"red,rare\nred,q\nblue,q\n", NULL, "x1|x2/red|rare/red|q/blue|q", NULL},
    {"a;y\n1.250;p\n2.500;q\n", "decimal=comma", "a|y/1250|p/2500|q", NULL},
    {"a;y\n1,250;p\n2,500;q\n", "decimal=comma", "a|y/1.25|p/2.5|q", NULL},
    {"a,y\n1.250,p\n2.500,q\n", NULL, "a|y/1.25|p/2.5|q", NULL},
    {"caf\xe9,y\n\x80,p\n", "encoding=windows-1252", "caf\u00e9|y/\u20ac|p", NULL},
    {",,,y\n5,2,7,p\n3,4,7,q\n3,4,7,q\n", "header=true, numeric=1",
     "x1,x2,x3|y/5,2,7|p/3,4,7|q/3,4,7|q", NULL},
    {"y;t\np;Mon 12:30\n", "target=y", "t|y/Mon 12:30|p", NULL},
    {"@relation r\n@attribute a {NA,EU}\n@attribute y {null}\n@data\nNA,null\n", NULL,
     "a|y/NA|null", NULL},
    {"a,b\n1,x\n", "labels=false", "a,b/1,x", NULL},
    {"a\n1.5\n2\n", "labels=false", "a/1.5/2", NULL},
    {"+1 1:0.5 3:2 \n-1\n# remark\n-1 qid:4 2:-1e1 # remark\n", NULL,
     "x1,x2,x3|class/0.5,0,2|+1/0,0,0|-1/0,-10,0|-1", NULL},
    {"0 0:1 1:2\n1 1:3\n", NULL, "x0,x1|class/1,2|0/0,3|1", NULL},
    {"@relation r\n@attribute s string\n@attribute y {a,b}\n@data\n'it\\'s, 5%',a\n", NULL,
     "s|y/it's, 5%|a", NULL},
    {"@relation r\n@attribute d date\n@attribute m date \"MMM ''yy\"\n@attribute e date "
     "'dd.MM.yyyy HH:mm'\n@attribute y {a}\n@data\n"
     "1970-01-02T12:00:00,\"Feb '70\",'31.12.1969 06:00',a\n?,?,?,a\n",
     NULL, "d,m,e|y/1.5,31,-0.75|a/?,?,?|a", NULL},
};

START_TEST(contents_are_read_as_written) { assert_reads_as(&contents[_i]); }

static const reading_case faults[] = {
    {"", NULL, "the file is empty", NULL},
    {"\n,,\n", NULL, "the file is empty", NULL},
    {"a,b,y\n", NULL, "no rows", NULL},
    {"a,b,y\n1,2,x", "skip=2", "the file is empty", NULL},
    {"a\n1\n2\n", NULL, "only one column", NULL},
    {CLEAN "3,red\n", NULL, "line 6 (row 5): it has 2 values, but the table has 3 columns", NULL},
    {CLEAN "3,red,no,4\n", NULL, "line 6 (row 5): it has 4 values", NULL},
    {"a,b,y\n1,2\n", NULL, "line 2 (row 1): it has 2 values", NULL},
    {"a,b,y\n1,p\n2,q\n3,p\n", NULL, "line 2 (row 1): it has 2 values", NULL},
    {"a,y\n1,5,p\n2,6,q\n3,7,p\n", NULL, "line 2 (row 1): it has 3 values", NULL},
    {"1,2\n1,2,p\n3,4,q\n5,6,p\n", NULL, "line 1 (row 1): it has 2 values", NULL},
    {"a,b,y\n\"x\ny\",2,p\n\n1,q\nz,2,p\n", NULL, "line 5 (row 2)", NULL},
    {CLEAN "3,\"red,no\n4,blue,no\n", NULL, "line 6 opens a quote", NULL},
    {CLEAN "3,\"red\"dish,no\n", NULL, "line 6 has text after a closing quote", NULL},
    {CLEAN "oops,red,no\n", NULL, "line 6 (row 5), column \"size\": \"oops\" is not a number",
     NULL},
    {CLEAN "0x1A,red,no\n", NULL, "\"0x1A\" is not a number", NULL},
    {CLEAN "12 kg,red,no\n", NULL, "\"12 kg\" is not a number", NULL},
    {CLEAN "1e999,red,no\n", NULL, "line 6 (row 5), column \"size\"", NULL},
    {CLEAN "-inf,red,no\n", NULL, "column \"size\": \"-inf\" is infinite", NULL},
    {CLEAN "\"2,5\",red,no\n", NULL, "decimal=comma", NULL},
    {CLEAN "3,caf\xe9,no\n", NULL, "line 6 (row 5), column \"hue\": \"caf?\" is not UTF-8", NULL},
    {"caf\xe9,y\n1,p\n", NULL, "encoding=windows-1252", NULL},
    {"\xff\xfe"
     "a",
     NULL, "encoding=UTF-16", NULL},
    {"a,y\n\x81,p\n", "encoding=windows-1252", "not valid windows-1252", NULL},
    {"PK\3\4...", NULL, "zip archive", NULL},
    {"a;y\n1.250;p\n2.500;q\n", NULL, "line 2: \"1.250\" may hold decimals or thousands", NULL},
    {"a\ty\n1,250\tp\n2\tq\n", NULL, "decimal=point or decimal=comma", NULL},
    {"oops,2,p\n1,3,q\n4,5,p\n", NULL, "column 1: \"oops\" is not a number", NULL},
    {"oops,red,p\n1,red,q\n4,blue,p\n", NULL, "header=true or header=false", NULL},
    {CLEAN, "target=fraud", "target=fraud: there is no such column among \"size\", \"hue\", \"y\"",
     NULL},
    {CLEAN, "drop=4", "drop=4: there is no such column", NULL},
    {CLEAN, "drop=size;hue", "no column is left", NULL},
    {CLEAN, "positive=maybe", "holds \"no\", \"yes\"", NULL},
    {"a,y\n1,\n2,?\n", NULL, "no row has a label", NULL},
    {ARFF_HEAD, NULL, "no rows", NULL},
    {ARFF_HEAD "1,green,no\n", NULL, "line 6 (row 1), column \"hue\": \"green\" is not among",
     NULL},
    {ARFF_HEAD "big,red,no\n", NULL, "\"big\" is not a number", NULL},
    {ARFF_HEAD "1,red\n", NULL, "it has 2 values, but 3 attributes", NULL},
    {ARFF_HEAD "1,'red,no\n", NULL, "line 6 opens a quote", NULL},
    {ARFF_HEAD "1,red,no,{0.5}\n", NULL, "instance weights are not supported", NULL},
    {ARFF_HEAD "{0 1}, {0.5}\n", NULL, "instance weights are not supported", NULL},
    {ARFF_HEAD "{3 1}\n", NULL, "index below 3", NULL},
    {ARFF_HEAD "{0 1\n", NULL, "or \"}\"", NULL},
    {"@relation r\n@attribute bag RELATIONAL\n@attribute a real\n@end bag\n@data\n", NULL,
     "\"bag\" has the type \"relational\", which is not supported", NULL},
    {"@relation r\n@attribute d date 'yyyy-ww'\n@data\n", NULL, "letter w", NULL},
    {"@relation r\n@attribute d date yyyy\n@attribute y {a}\n@data\nsoon,a\n", NULL,
     "\"soon\" is not a date of the form yyyy", NULL},
    {"@relation r\n@attribute a real\n", NULL, "not followed by @data", NULL},
    {"@relation r\n@attribute a real\n@attribute b real\n@outputs a, b\n@data\n", NULL,
     "target=", NULL},
    {"1 1:2\n0 1:2 oops\n", NULL, "line 2 (row 2): \"oops\" is not of the form index:value", NULL},
    {"1 1:2\n0 1:x\n", NULL, "column \"x1\": \"x\" is not a number", NULL},
    {"1 1:2 1:3\n", NULL, "index 1 comes twice", NULL},
    {"1,2 1:2\n", "format=libsvm", "several labels", NULL},
    {"1 1:2 4000000000:1\n", NULL, "limit of 100000 columns", NULL},
};

START_TEST(a_fault_is_named) { assert_refused(&faults[_i], CI_ERROR_DATA); }

static const reading_case wrong_calls[] = {
    {CLEAN, "taget=y", "unknown option \"taget\"", NULL},
    {CLEAN, "header=maybe", "one of true, false", NULL},
    {CLEAN, "separator=ab", "one of comma", NULL},
    {CLEAN, "skip=-1", "whole number", NULL},
    {CLEAN, "encoding=klingon", "unknown encoding", NULL},
    {CLEAN, "target=y, drop=y", "both target= and drop=", NULL},
    {CLEAN, "numeric=size, nominal=size", "two kinds", NULL},
    {CLEAN, "keep=size", "rows to predict", NULL},
};

START_TEST(a_wrong_option_is_named) { assert_refused(&wrong_calls[_i], CI_ERROR_ARGUMENT); }

static void assert_is_clean(ci_dataset *data) {
    ck_assert_str_eq(describe_table(data), TABLE);
    ci_dataset_free(data);
}

static size_t gzip_into(char *packed, size_t room, const char *text, size_t length) {
    z_stream stream = {.next_in = (Bytef *)text,
                       .avail_in = (uInt)length,
                       .next_out = (Bytef *)packed,
                       .avail_out = (uInt)room};
    ck_assert_int_eq(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY),
                     Z_OK);
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return stream.total_out;
}

START_TEST(gzip_is_read_in_any_number_of_members) {
    char packed[400];
    size_t size = gzip_into(packed, sizeof packed, CLEAN, 20);
    size += gzip_into(packed + size, sizeof packed - size, &CLEAN[20], strlen(CLEAN) - 20);
    ci_dataset *data;
    ASSERT_OK(ci_dataset_parse(packed, size, NULL, &data));
    assert_is_clean(data);
    ASSERT_FAILS(ci_dataset_parse(packed, size - 3, NULL, &data), CI_ERROR_DATA, "cut short");
    packed[size - 6] ^= 1;
    ASSERT_FAILS(ci_dataset_parse(packed, size, NULL, &data), CI_ERROR_DATA, "damaged");
}

START_TEST(utf16_is_read_when_named) {
    char wide[2 * sizeof CLEAN] = "\xff\xfe";
    for (size_t i = 0; i < strlen(CLEAN); i++)
        wide[2 * i + 2] = CLEAN[i];
    ci_dataset *data;
    ASSERT_OK(ci_dataset_parse(wide, sizeof wide, "encoding=UTF-16", &data));
    assert_is_clean(data);
    ASSERT_FAILS(ci_dataset_parse(wide + 2, sizeof wide - 2, NULL, &data), CI_ERROR_DATA,
                 "encoding=");
    ASSERT_FAILS(ci_dataset_parse(wide, sizeof wide - 1, "encoding=UTF-16", &data), CI_ERROR_DATA,
                 "not valid");
}

START_TEST(standard_input_may_be_a_pipe) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert(write(ends[1], CLEAN, strlen(CLEAN)) > 0);
    close(ends[1]);
    ck_assert_int_eq(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    ci_dataset *data;
    ASSERT_OK(ci_dataset_read("-", NULL, &data));
    assert_is_clean(data);
}

START_TEST(a_file_that_cannot_be_read_is_named) {
    ci_dataset *data;
    ASSERT_FAILS(ci_dataset_read("absent.csv", NULL, &data), CI_ERROR_IO, "absent.csv");
    ASSERT_FAILS(ci_dataset_read(".", NULL, &data), CI_ERROR_IO, "directory");
}

static char *repeat(arena *memory, const char *head, const char *part, size_t count,
                    const char *tail) {
    builder text = {.memory = memory};
    builder_add(&text, head);
    for (size_t i = 0; i < count; i++)
        builder_add(&text, part);
    builder_add(&text, tail);
    ck_assert_ptr_nonnull(builder_text(&text));
    return text.text;
}

/* The title shifts the rows, so that the window's end falls on each of their bytes in turn. */
START_TEST(a_row_may_straddle_the_window) {
    static const char row[] = "-1.5,\"a\"\"\r\n\xe9\",no\r\n";
    enum { COUNT = 17000 };
    arena memory = {0};
    const char *head = repeat(&memory, "#", "#", (size_t)_i, "\r\nv,t,y\r\n");
    const char *text = repeat(&memory, head, row, COUNT, "");
    char *packed = arena_unset(&memory, strlen(text), 1);
    size_t size = gzip_into(packed, strlen(text), text, strlen(text));
    ci_dataset *data;
    ASSERT_OK(ci_dataset_parse(packed, size, "encoding=latin1", &data));
    ck_assert_uint_eq(ci_dataset_rows(data), COUNT);
    ck_assert_str_eq(ci_dataset_category(data, 1, 0), "a\"\r\n\u00e9");
    ck_assert(!ci_dataset_category(data, 1, 1) && ci_dataset_classes(data) == 1);
    size_t right = 0;
    for (size_t i = 0; i < COUNT; i++)
        right += ci_dataset_values(data)[2 * i] == -1.5;
    ck_assert_uint_eq(right, COUNT);
    ci_dataset_free(data);
    assert_refused(&(reading_case){repeat(&memory, head, row, COUNT, "1\n"), "encoding=latin1",
                                   "line 34003 (row 17001)", NULL},
                   CI_ERROR_DATA);
    arena_free(&memory);
}

static void assert_too_much(const char *text, const char *words) {
    assert_refused(&(reading_case){text, NULL, words, NULL}, CI_ERROR_DATA);
}

START_TEST(limits_are_stated) {
    arena memory = {0};
    const char *kilobyte = repeat(&memory, "", "x", 1024, "");
    assert_too_much(repeat(&memory, "", kilobyte, 40000, ""),
                    "line 1 is longer than the limit of 16 MB");
    assert_too_much(repeat(&memory, CLEAN, kilobyte, 17000, ",a,no\n"),
                    "line 6 is longer than the limit");
    assert_too_much(repeat(&memory, "", "1,", MAX_FIELDS, "1\n"), "limit of 100000 columns");
    assert_too_much(repeat(&memory, "", "1,", 5 * (size_t)MAX_FIELDS, "1\n"),
                    "limit of 100000 columns");
    assert_too_much(repeat(&memory, "", "1 100000:1\n", 5001, ""), "limit of 500000000 values");
    builder text = {.memory = &memory};
    for (int i = 0; i <= MAX_CLASSES; i++)
        builder_add(&text, arena_format(&memory, "1,%d.5\n", i));
    assert_too_much(text.text, "more than 1000 different values");
    ci_dataset *widest = parse_table(repeat(&memory, "", "1,", MAX_COLUMNS, "1\n"), NULL);
    ck_assert_uint_eq(ci_dataset_columns(widest), MAX_COLUMNS);
    ci_dataset_free(widest);
    arena_free(&memory);
}

const char *add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_saved_form_gives_the_clean_result, 0, COUNT_OF(forms));
    tcase_add_loop_test(tests, contents_are_read_as_written, 0, COUNT_OF(contents));
    tcase_add_loop_test(tests, a_fault_is_named, 0, COUNT_OF(faults));
    tcase_add_loop_test(tests, a_wrong_option_is_named, 0, COUNT_OF(wrong_calls));
    tcase_add_test(tests, gzip_is_read_in_any_number_of_members);
    tcase_add_test(tests, utf16_is_read_when_named);
    tcase_add_test(tests, standard_input_may_be_a_pipe);
    tcase_add_test(tests, a_file_that_cannot_be_read_is_named);
    tcase_add_loop_test(tests, a_row_may_straddle_the_window, 0, 19);
    tcase_add_test(tests, limits_are_stated);
    return "read_formats";
}
