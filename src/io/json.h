/* Building JSON with json-c. A number that is not finite, and a NULL text, become null. */
#ifndef CIMBAL_IO_JSON_H
#define CIMBAL_IO_JSON_H

#include <json.h>
#include <stdbool.h>
#include <stdio.h>

json_object *new_object(void);
json_object *new_array(void);
json_object *new_number(double value);
json_object *new_string(const char *text);

/* These take over `value`. */
void put(json_object *object, const char *key, json_object *value);
void append(json_object *array, json_object *value);

void put_number(json_object *object, const char *key, double value);
void put_count(json_object *object, const char *key, size_t count);
void put_text(json_object *object, const char *key, const char *text);
void put_flag(json_object *object, const char *key, bool flag);

/* Writes the value on one line, and frees it. */
void write_json(FILE *out, json_object *value);

#endif
