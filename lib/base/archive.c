#include "base/archive.h"

#include <stdlib.h>
#include <string.h>

static void copy_little_endian(unsigned char *to, const unsigned char *from, size_t count,
                               size_t size) {
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
        memcpy(to, from, count * size);
        return;
    }
    for (size_t i = 0; i < count * size; i++)
        to[i] = from[i ^ (size - 1)];
}

static ci_status check_remaining(const archive *file, size_t count, size_t size) {
    return count <= (file->size - file->at) / size ? CI_OK : DAMAGED("it ends too early");
}

static ci_status make_room(archive *file, size_t bytes) {
    if (bytes <= file->size - file->at)
        return CI_OK;
    size_t size = 2 * file->size + bytes;
    unsigned char *grown = realloc(file->output, size);
    if (!grown)
        return OUT_OF_MEMORY();
    file->output = grown;
    file->size = size;
    return CI_OK;
}

ci_status archive_values(archive *file, void *values, size_t count, size_t size) {
    if (count == 0)
        return CI_OK;
    if (file->loading) {
        CI_TRY(check_remaining(file, count, size));
        copy_little_endian(values, file->input + file->at, count, size);
    } else {
        CI_TRY(make_room(file, count * size));
        copy_little_endian(file->output + file->at, values, count, size);
    }
    file->at += count * size;
    return CI_OK;
}

ci_status archive_structs(archive *file, void *pointer, size_t count, size_t size) {
    if (!file->loading)
        return CI_OK;
    CI_TRY(check_remaining(file, count, 1));
    void *array = arena_zeroed(file->memory, count, size);
    memcpy(pointer, &array, sizeof array);
    return array ? CI_OK : CI_ERROR_MEMORY;
}

ci_status archive_array(archive *file, void *pointer, size_t count, size_t size) {
    CI_TRY(archive_structs(file, pointer, count, size));
    void *array;
    memcpy(&array, pointer, sizeof array);
    return archive_values(file, array, count, size);
}

ci_status archive_size(archive *file, size_t *value, size_t limit) {
    uint64_t wide = file->loading ? 0 : *value;
    CI_TRY(archive_values(file, &wide, 1, sizeof wide));
    if (!file->loading)
        return CI_OK;
    if (wide > limit)
        return DAMAGED("a count is out of range");
    *value = (size_t)wide;
    return CI_OK;
}

ci_status archive_flag(archive *file, bool *flag) {
    unsigned char byte = !file->loading && *flag;
    CI_TRY(archive_values(file, &byte, 1, 1));
    if (file->loading)
        *flag = byte != 0;
    return CI_OK;
}

ci_status archive_text(archive *file, const char **text) {
    size_t length = file->loading ? 0 : strlen(*text);
    CI_TRY(archive_size(file, &length, SIZE_MAX));
    if (!file->loading)
        return archive_values(file, (char *)*text, length, 1);
    CI_TRY(check_remaining(file, length, 1));
    *text = arena_slice(file->memory, (const char *)file->input + file->at, length);
    file->at += length;
    return *text ? CI_OK : CI_ERROR_MEMORY;
}
