/* Portable bytes. One sequence of calls both saves a structure and loads it. */
#ifndef CIMBAL_BASE_ARCHIVE_H
#define CIMBAL_BASE_ARCHIVE_H

#include "base/arena.h"

/* To save, start zeroed; `output` is then the caller's to free(). To load, use archive_reader. */
typedef struct archive {
    bool loading;
    arena *memory; /* owns what is loaded */
    const unsigned char *input;
    unsigned char *output;
    size_t at;   /* bytes read or written */
    size_t size; /* of the input, or of the output's buffer */
} archive;

static inline archive archive_reader(arena *memory, const void *bytes, size_t size) {
    return (archive){.loading = true, .memory = memory, .input = bytes, .size = size};
}

/* Little-endian numbers of 1, 2, 4 or 8 bytes each, in place. */
ci_status archive_values(archive *file, void *values, size_t count, size_t size);

/* The same, given the address of the array's pointer. Loading allocates the array. */
ci_status archive_array(archive *file, void *pointer, size_t count, size_t size);

/* When loading, allocates `count` zeroed structs for the caller to fill, provided that at least
 * as many bytes remain. When saving, does nothing. */
ci_status archive_structs(archive *file, void *pointer, size_t count, size_t size);

/* Loading refuses a value above `limit`. */
ci_status archive_size(archive *file, size_t *value, size_t limit);
ci_status archive_flag(archive *file, bool *flag);
ci_status archive_text(archive *file, const char **text);

#define DAMAGED(what) FAIL(CI_ERROR_FORMAT, "the saved data is damaged: %s", what)

#endif
