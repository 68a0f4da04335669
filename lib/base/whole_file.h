/* Reading and replacing a file in one piece. */
#ifndef CIMBAL_BASE_WHOLE_FILE_H
#define CIMBAL_BASE_WHOLE_FILE_H

#include "base/arena.h"

/* Stops early where the file does not begin with `prefix`, so that a wrong file costs little. */
ci_status file_read(arena *memory, const char *path, const char *prefix, char **bytes,
                    size_t *size);

/* After a failure or a crash, `path` holds either all of the bytes or what it held before. */
ci_status file_replace(const char *path, const void *bytes, size_t size);

#endif
