#include "io/output.h"

#include "io/text.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char draft[PATH_MAX];
static volatile sig_atomic_t draft_exists;

void output_drop_draft(void) {
    if (draft_exists)
        unlink(draft);
    draft_exists = false;
}

/* Follows links, so that a link stays a link. NULL where the folder does not exist. */
static char *full_path(const char *path) {
    char *full = realpath(path, NULL);
    if (full || errno != ENOENT || !*path || path[strlen(path) - 1] == '/')
        return full;
    char *copy = new_text("%s", path), *folder = realpath(dirname(copy), NULL);
    const char *slash = strrchr(path, '/');
    full = folder ? new_text("%s/%s", folder, slash ? slash + 1 : path) : NULL;
    free(folder);
    free(copy);
    return full;
}

bool same_file(const char *first, const char *second) {
    struct stat one, other;
    if (stat(first, &one) == 0 && stat(second, &other) == 0)
        return S_ISREG(one.st_mode) && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
    char *full_first = full_path(first), *full_second = full_path(second);
    bool same = full_first && full_second && strcmp(full_first, full_second) == 0;
    free(full_first);
    free(full_second);
    return same;
}

outcome output_check(const char *path) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && S_ISDIR(old.st_mode))
        return FAIL(FAILED, "cannot write %s: it is a folder", path);
    if (exists && access(path, W_OK) != 0)
        return FAIL_SYSTEM("cannot write", path);
    if (exists && !S_ISREG(old.st_mode))
        return DONE;
    char *full = full_path(path);
    bool writable = full && access(dirname(full), W_OK | X_OK) == 0;
    outcome status = writable ? DONE : FAIL_SYSTEM("cannot write", path);
    free(full);
    return status;
}

static mode_t mode_of_new_files(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_draft(const char *target, mode_t mode) {
    snprintf(draft, sizeof draft, "%s.XXXXXX", target);
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return NULL;
    draft_exists = true;
    (void)fchmod(descriptor, mode); /* some file systems have no modes */
    return must_have(fdopen(descriptor, "w"));
}

outcome output_open(output *out, const char *path) {
    *out = (output){.file = stdout, .name = "standard output"};
    if (!path || strcmp(path, "-") == 0)
        return DONE;
    out->name = path;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) { /* a rename would replace the device or pipe itself */
        out->file = fopen(path, "w");
    } else {
        mode_t mode = exists ? old.st_mode & 0777 : mode_of_new_files();
        out->target = full_path(path);
        out->file = out->target ? open_draft(out->target, mode) : NULL;
    }
    if (out->file)
        return DONE;
    complain_of_system("cannot write", path);
    free(out->target);
    return FAILED;
}

outcome output_flush(FILE *file, const char *name) {
    return fflush(file) == 0 && !ferror(file) ? DONE : FAIL_SYSTEM("cannot write", name);
}

outcome output_close(output *out, outcome so_far) {
    outcome status = so_far == DONE ? output_flush(out->file, out->name) : so_far;
    if (status == DONE && out->target && fsync(fileno(out->file)) != 0)
        status = FAIL_SYSTEM("cannot write", out->name);
    if (out->file != stdout && fclose(out->file) != 0 && status == DONE)
        status = FAIL_SYSTEM("cannot write", out->name);
    if (status == DONE && out->target && rename(draft, out->target) != 0)
        status = FAIL_SYSTEM("cannot replace", out->name);
    if (status == DONE)
        draft_exists = false;
    output_drop_draft();
    free(out->target);
    return status;
}
