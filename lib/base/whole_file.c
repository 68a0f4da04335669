#include "base/whole_file.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static ci_status read_all(arena *memory, int file, const char *path, const char *prefix,
                          char **bytes, size_t *size) {
    size_t capacity = 0, checked = strlen(prefix);
    while (!*bytes || *size < checked || memcmp(*bytes, prefix, checked) == 0) {
        CI_TRY(arena_reserve(memory, bytes, &capacity, *size + 65536, 1));
        ssize_t got = read(file, *bytes + *size, capacity - *size);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return fail_system("cannot read", path);
        *size += got > 0 ? (size_t)got : 0;
    }
    return CI_OK;
}

ci_status file_read(arena *memory, const char *path, const char *prefix, char **bytes,
                    size_t *size) {
    *bytes = NULL;
    *size = 0;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_system("cannot open", path);
    ci_status status = read_all(memory, file, path, prefix, bytes, size);
    close(file);
    return status;
}

static bool write_all(int file, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t put = write(file, bytes + done, size - done);
        if (put < 0 && errno != EINTR)
            return false;
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

/* A device or a pipe is written to, since renaming would replace the node itself. */
static ci_status write_through(const char *path, const void *bytes, size_t size) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return fail_system("cannot write", path);
    ci_status status = write_all(file, bytes, size) ? CI_OK : fail_system("cannot write", path);
    close(file);
    return status;
}

/* Not mkstemp, whose file ignores the umask. */
static int create_beside(const char *target, mode_t mode, char *name, size_t size) {
    for (unsigned attempt = 0;; attempt++) {
        format_into(name, size, "%s.%ld-%u.tmp", target, (long)getpid(), attempt);
        int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file >= 0 || errno != EEXIST || attempt == 1000)
            return file;
    }
}

ci_status file_replace(const char *path, const void *bytes, size_t size) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return write_through(path, bytes, size);

    char resolved[PATH_MAX], temporary[PATH_MAX + 64];
    const char *target = exists ? realpath(path, resolved) : path; /* a link stays a link */
    int file =
        target ? create_beside(target, exists ? 0600 : 0666, temporary, sizeof temporary) : -1;
    if (file < 0)
        return fail_system("cannot write", path);
    if (exists)
        (void)fchmod(file, old.st_mode & 0777);
    bool written = write_all(file, bytes, size) && fsync(file) == 0;
    ci_status status = written ? CI_OK : fail_system("cannot write", path);
    if (close(file) != 0 && status == CI_OK)
        status = fail_system("cannot write", path);
    if (status == CI_OK && rename(temporary, target) != 0)
        status = fail_system("cannot replace", path);
    if (status != CI_OK)
        unlink(temporary);
    return status;
}
