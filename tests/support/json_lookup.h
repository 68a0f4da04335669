/* Reading the program's JSON with json-c, for the suites that link it. */
#ifndef CIMBAL_TESTS_JSON_LOOKUP_H
#define CIMBAL_TESTS_JSON_LOOKUP_H

#include <check.h>
#include <json.h>

/* The value at a JSON pointer such as "/interval/0", in the first line of `text`, which must be
 * strict JSON. It is NULL for null, and lasts until the next call. */
static inline json_object *json_at(const char *text, const char *pointer) {
    static json_object *root;
    json_object_put(root);
    json_tokener *parser = json_tokener_new();
    json_tokener_set_flags(parser, JSON_TOKENER_STRICT | JSON_TOKENER_ALLOW_TRAILING_CHARS);
    root = json_tokener_parse_ex(parser, text, -1);
    json_tokener_free(parser);
    json_object *value = NULL;
    ck_assert_msg(root && json_pointer_get(root, pointer, &value) == 0, "no %s in: %.1500s",
                  pointer, text);
    return value;
}

static inline double number_at(const char *text, const char *pointer) {
    json_object *value = json_at(text, pointer);
    ck_assert_msg(json_object_is_type(value, json_type_int) ||
                      json_object_is_type(value, json_type_double),
                  "%s is not a number in: %.1500s", pointer, text);
    return json_object_get_double(value);
}

static inline const char *text_at(const char *text, const char *pointer) {
    json_object *value = json_at(text, pointer);
    ck_assert_msg(json_object_is_type(value, json_type_string), "%s is not text in: %.1500s",
                  pointer, text);
    return json_object_get_string(value);
}

#endif
