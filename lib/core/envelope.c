#include "core/envelope.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MAGIC_SIZE = 8, WORD = sizeof(uint32_t) };

static ci_status write_parts(const envelope *kind, const void *contents, archive *file) {
    uint32_t version = kind->version;
    CI_TRY(archive_values(file, (char *)kind->magic, MAGIC_SIZE, 1));
    CI_TRY(archive_values(file, &version, 1, WORD));
    CI_TRY(kind->store(file, (void *)contents));
    uint32_t checksum = (uint32_t)crc32_z(0, file->output, file->at);
    return archive_values(file, &checksum, 1, WORD);
}

ci_status envelope_write(const envelope *kind, const void *contents, void **bytes, size_t *size) {
    archive file = {0};
    ci_status status = write_parts(kind, contents, &file);
    if (status != CI_OK) {
        free(file.output);
        return status;
    }
    *bytes = file.output;
    *size = file.at;
    return CI_OK;
}

ci_status envelope_read(const envelope *kind, const void *bytes, size_t size, arena *memory,
                        void *contents) {
    if (size < MAGIC_SIZE || memcmp(bytes, kind->magic, MAGIC_SIZE) != 0)
        return FAIL(CI_ERROR_FORMAT, "this is not a cimbal %s", kind->noun);
    if (size < MAGIC_SIZE + 2 * WORD)
        return DAMAGED("it ends too early");
    archive file = archive_reader(memory, bytes, size - WORD);
    archive tail = archive_reader(memory, file.input + file.size, WORD);
    uint32_t version, checksum;
    file.at = MAGIC_SIZE;
    CI_TRY(archive_values(&file, &version, 1, WORD));
    CI_TRY(archive_values(&tail, &checksum, 1, WORD));
    if (checksum != crc32_z(0, file.input, file.size))
        return DAMAGED("its checksum does not match");
    if (version != kind->version)
        return FAIL(CI_ERROR_FORMAT,
                    "this %s has format version %u, and this release reads %u; upgrade cimbal",
                    kind->noun, version, kind->version);
    CI_TRY(kind->store(&file, contents));
    return file.at == file.size ? CI_OK : DAMAGED("bytes are left over");
}
