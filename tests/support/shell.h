/* Driving the built program through a shell, as its users do. */
#ifndef CIMBAL_TESTS_SHELL_H
#define CIMBAL_TESTS_SHELL_H

#include "support/suite.h"

#include <string.h>
#include <sys/types.h>

/* A fixture. Moves to an empty folder under CIMBAL_BUILD that holds pay.csv, 400 rows of the demo's
 * table, and probes.so, from tests/program/probes.c. The built programs come first on the PATH. */
void enter_sandbox(void);

typedef struct printed {
    const char *out, *err;
} printed;

/* Runs a shell command, and asserts its exit status. The texts last until the test ends. */
CI_PRINTF(2, 3) printed shell(int status, const char *format, ...);

/* Starts a shell command. Begin it with `exec` to get the program's own process. */
pid_t shell_start(const char *command);

/* The exit status, or 128 plus the signal that ended the process. */
int shell_wait(pid_t process);

/* A file's text, or "" if it does not exist. It lasts until the test ends. */
const char *file_text(const char *path);
size_t file_lines(const char *path);

/* Waits until a file that `process` writes has this many lines, or the process has ended. */
void await_lines(pid_t process, const char *path, size_t lines);

#define ASSERT_HAS(text, words)                                                                    \
    do {                                                                                           \
        const char *searched = (text);                                                             \
        ck_assert_msg(strstr(searched, words), "no \"%s\" in: %.1500s", words, searched);          \
    } while (0)

#endif
