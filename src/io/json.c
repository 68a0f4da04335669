#include "io/json.h"

#include "io/text.h"

#include <math.h>

json_object *new_object(void) { return must_have(json_object_new_object()); }
json_object *new_array(void) { return must_have(json_object_new_array()); }

json_object *new_number(double value) {
    if (!isfinite(value))
        return NULL;
    return must_have(json_object_new_double_s(value, exact_text(value).text));
}

json_object *new_string(const char *text) {
    return text ? must_have(json_object_new_string(text)) : NULL;
}

void put(json_object *object, const char *key, json_object *value) {
    must_have(json_object_object_add(object, key, value) == 0 ? object : NULL);
}

void append(json_object *array, json_object *value) {
    must_have(json_object_array_add(array, value) == 0 ? array : NULL);
}

void put_number(json_object *object, const char *key, double value) {
    put(object, key, new_number(value));
}

void put_count(json_object *object, const char *key, size_t count) {
    put_number(object, key, (double)count);
}

void put_text(json_object *object, const char *key, const char *text) {
    put(object, key, new_string(text));
}

void put_flag(json_object *object, const char *key, bool flag) {
    put(object, key, must_have(json_object_new_boolean(flag)));
}

void write_json(FILE *out, json_object *value) {
    const char *line = json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE);
    fprintf(out, "%s\n", (const char *)must_have((void *)line));
    json_object_put(value);
}
