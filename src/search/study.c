#include "search/study.h"

#include "io/text.h"
#include "summary/trials.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APPLICATION_ID "CIMB"
enum { SCHEMA_VERSION = 1, PATIENCE_MILLISECONDS = 10000 };

static const char schema[] = "PRAGMA application_id = 0x43494d42;" /* APPLICATION_ID */
                             "PRAGMA user_version = 1;"            /* SCHEMA_VERSION */
                             "CREATE TABLE study (\n"
                             "  digest TEXT NOT NULL,\n"
                             "  version TEXT NOT NULL,\n"
                             "  data TEXT NOT NULL,\n"
                             "  command TEXT NOT NULL\n"
                             ");"
                             "CREATE TABLE trials (\n"
                             "  number INTEGER PRIMARY KEY,\n"
                             "  state TEXT NOT NULL,\n"
                             "  pipeline TEXT NOT NULL,\n"
                             "  error TEXT,\n"
                             "  score REAL,\n"
                             "  loss REAL,\n"
                             "  seconds REAL,\n"
                             "  bytes BLOB NOT NULL\n"
                             ")";

struct study {
    const char *path;
    int descriptor; /* holds the writer's lock */
    sqlite3 *database;
    sqlite3_stmt *statement; /* the latest */
};

static outcome expect(const study *file, int code, int wanted) {
    if (code == wanted)
        return DONE;
    return FAIL(FAILED, "cannot use the study %s: %s", file->path, sqlite3_errmsg(file->database));
}

static outcome execute(study *file, const char *sql) {
    sqlite3_reset(file->statement);
    return expect(file, sqlite3_exec(file->database, sql, NULL, NULL, NULL), SQLITE_OK);
}

static outcome prepare(study *file, const char *sql) {
    sqlite3_finalize(file->statement);
    return expect(file, sqlite3_prepare_v2(file->database, sql, -1, &file->statement, NULL),
                  SQLITE_OK);
}

static outcome select_row(study *file, const char *sql) {
    TRY(prepare(file, sql));
    return expect(file, sqlite3_step(file->statement), SQLITE_ROW);
}

static const char *column_text(const study *file, int column) {
    const char *text = (const char *)sqlite3_column_text(file->statement, column);
    return text ? text : "";
}

/* SQLite locks bytes far from the first, and only during a transaction. This lock lasts for the
 * whole run, lets readers in, and goes when the process does. */
static outcome lock(study *file) {
    file->descriptor = open(file->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file->descriptor < 0)
        return FAIL_SYSTEM("cannot open", file->path);
    struct flock first_byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1};
    if (fcntl(file->descriptor, F_OFD_SETLK, &first_byte) == 0)
        return DONE;
    if (errno != EAGAIN && errno != EACCES)
        return FAIL_SYSTEM("cannot lock", file->path);
    return FAIL(FAILED, "another search is writing to %s; wait for it, or name another --study",
                file->path);
}

/* Read without SQLite, which might recover or checkpoint another program's database. */
static outcome check_header(const study *file) {
    enum { HEADER_SIZE = 100, APPLICATION_ID_AT = 68 };
    char header[HEADER_SIZE] = "";
    ssize_t size = pread(file->descriptor, header, sizeof header, 0);
    if (size < 0)
        return FAIL_SYSTEM("cannot read", file->path);
    if (size > 0 && (strncmp(header, "SQLite format 3", sizeof header) != 0 ||
                     memcmp(header + APPLICATION_ID_AT, APPLICATION_ID, 4) != 0))
        return FAIL(FAILED, "%s is not a cimbal study; give --study a new file's name", file->path);
    return DONE;
}

static outcome connect_to(study *file) {
    /* Spelt as a path, since SQLite gives ":memory:" and "file:..." meanings of their own. */
    char *path = realpath(file->path, NULL);
    if (!path)
        return FAIL_SYSTEM("cannot open", file->path);
    char *journal = new_text("%s-wal", path);
    int was_killed = access(journal, F_OK) == 0;
    int code = sqlite3_open_v2(path, &file->database, SQLITE_OPEN_READWRITE, NULL);
    free(journal);
    free(path);
    TRY(expect(file, code, SQLITE_OK));
    /* Until the study proves to be ours, closing must not fold its journal into it. */
    sqlite3_db_config(file->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, was_killed, NULL);
    sqlite3_busy_timeout(file->database, PATIENCE_MILLISECONDS);
    return DONE;
}

static outcome create(study *file, const study_identity *identity, const char *digest) {
    char *sql =
        must_have(sqlite3_mprintf("BEGIN; %s; INSERT INTO study VALUES (%Q, %Q, %Q, %Q);"
                                  "COMMIT",
                                  schema, digest, ci_version(), identity->data, identity->command));
    outcome status = execute(file, sql);
    sqlite3_free(sql);
    return status;
}

static outcome check_identity(study *file, const study_identity *identity, const char *digest) {
    TRY(select_row(file, "SELECT digest, version, data, command FROM study"));
    if (strcmp(column_text(file, 0), digest) == 0)
        return DONE;
    if (strcmp(column_text(file, 2), identity->data) != 0)
        complain("%s is a study of other data: %s", file->path, column_text(file, 2));
    else if (strcmp(column_text(file, 1), ci_version()) != 0)
        complain("%s was made by cimbal %s, or with other settings; this is cimbal %s", file->path,
                 column_text(file, 1), ci_version());
    else
        complain("%s is a study with other settings, or of other data of the same shape",
                 file->path);
    return FAIL(FAILED, "name another --study, or continue this one as it began: %s",
                column_text(file, 3));
}

outcome study_open(const char *path, const study_identity *identity, study **opened) {
    study *file = *opened = new_zeroed(1, sizeof *file);
    file->path = path;
    TRY(lock(file));
    TRY(check_header(file));
    TRY(connect_to(file));

    TRY(select_row(file, "PRAGMA user_version"));
    int version = sqlite3_column_int(file->statement, 0);
    if (version > SCHEMA_VERSION)
        return FAIL(FAILED, "%s has schema version %d, and this release reads %d; use a later one",
                    path, version, SCHEMA_VERSION);
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, identity->digest);
    TRY(version == 0 ? create(file, identity, digest) : check_identity(file, identity, digest));

    sqlite3_db_config(file->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return execute(file, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
}

void study_close(study *file) {
    if (!file)
        return;
    sqlite3_finalize(file->statement);
    sqlite3_close(file->database);
    if (file->descriptor >= 0)
        close(file->descriptor); /* last, since closing any descriptor drops SQLite's own locks */
    free(file);
}

static outcome load_trial(const study *file, ci_trial **trial) {
    const void *bytes = sqlite3_column_blob(file->statement, 1);
    size_t size = (size_t)sqlite3_column_bytes(file->statement, 1);
    if (ci_trial_from_bytes(bytes ? bytes : "", size, trial) == CI_OK)
        return DONE;
    return FAIL(FAILED, "%s, trial %s: %s; delete that row to run the trial again", file->path,
                column_text(file, 0), ci_error());
}

outcome study_read(study *file, outcome (*visit)(void *, const ci_trial *), void *context) {
    TRY(prepare(file, "SELECT number, bytes FROM trials ORDER BY number"));
    int code;
    while ((code = sqlite3_step(file->statement)) == SQLITE_ROW) {
        ci_trial *trial;
        TRY(load_trial(file, &trial));
        outcome status = visit(context, trial);
        ci_trial_free(trial);
        TRY(status);
    }
    return expect(file, code, SQLITE_DONE);
}

outcome study_add(study *file, const ci_trial *trial) {
    TRY(prepare(file, "INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?, ?)"));
    void *bytes;
    size_t size;
    TRY_CALL(ci_trial_to_bytes(trial, &bytes, &size));
    /* A value that fails to bind stays NULL, which the schema refuses where it matters. */
    sqlite3_stmt *insert = file->statement;
    sqlite3_bind_int64(insert, 1, (sqlite3_int64)ci_trial_number(trial));
    sqlite3_bind_text(insert, 2, trial_state_name(trial), -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, 3, ci_trial_pipeline(trial), -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, 4, ci_trial_error(trial), -1, SQLITE_STATIC);
    sqlite3_bind_double(insert, 5, ci_trial_score(trial));
    sqlite3_bind_double(insert, 6, ci_trial_loss(trial));
    sqlite3_bind_double(insert, 7, ci_trial_seconds(trial));
    sqlite3_bind_blob64(insert, 8, bytes, size, ci_free);
    return expect(file, sqlite3_step(insert), SQLITE_DONE);
}
