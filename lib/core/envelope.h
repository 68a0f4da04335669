/* What saved bytes are wrapped in: 8 bytes that name their kind, a 32-bit format version, the
 * contents, and the CRC-32 of all that. */
#ifndef CIMBAL_CORE_ENVELOPE_H
#define CIMBAL_CORE_ENVELOPE_H

#include "base/archive.h"

typedef struct envelope {
    const char *magic; /* 8 characters */
    uint32_t version;
    const char *noun;
    ci_status (*store)(archive *file, void *contents);
} envelope;

/* The bytes are the caller's to free(). */
ci_status envelope_write(const envelope *kind, const void *contents, void **bytes, size_t *size);
ci_status envelope_read(const envelope *kind, const void *bytes, size_t size, arena *memory,
                        void *contents);

#endif
