#include "support/shell.h"

#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static arena texts;

pid_t shell_start(const char *command) {
    pid_t process = fork();
    ck_assert_int_ge(process, 0);
    if (process == 0) {
        signal(SIGINT, SIG_DFL); /* a job in the background inherits it as ignored */
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    return process;
}

int shell_wait(pid_t process) {
    int status;
    ck_assert_int_eq(waitpid(process, &status, 0), process);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

const char *file_text(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        return "";
    char *whole = NULL;
    size_t capacity = 0;
    const char *text = getdelim(&whole, &capacity, '\0', file) > 0 ? arena_text(&texts, whole) : "";
    free(whole);
    fclose(file);
    return text;
}

size_t file_lines(const char *path) {
    size_t lines = 0;
    for (const char *at = file_text(path); (at = strchr(at, '\n')); at++)
        lines++;
    return lines;
}

void await_lines(pid_t process, const char *path, size_t lines) {
    siginfo_t ended = {0};
    while (file_lines(path) < lines && !ended.si_pid) {
        usleep(500);
        ck_assert_int_eq(waitid(P_PID, (id_t)process, &ended, WEXITED | WNOHANG | WNOWAIT), 0);
    }
}

printed shell(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = arena_format_v(&texts, format, arguments);
    va_end(arguments);
    int got =
        shell_wait(shell_start(arena_format(&texts, "exec >.out 2>.err </dev/null; %s", command)));
    printed result = {file_text(".out"), file_text(".err")};
    ck_assert_msg(got == status, "%.1000s\nexited with %d, not %d:\n%.1000s%.1000s", command, got,
                  status, result.err, result.out);
    /* A sanitizer exits with 1, as an expected failure does. */
    ck_assert_msg(!strstr(result.err, "Sanitizer") && !strstr(result.err, "runtime error"),
                  "%.1000s\n%.2000s", command, result.err);
    return result;
}

void enter_sandbox(void) {
    static char build[PATH_MAX];
    if (!*build) {
        const char *given = getenv("CIMBAL_BUILD");
        ck_assert_ptr_nonnull(realpath(given ? given : "build", build));
        setenv("PATH", arena_format(&texts, "%s:%s/demo:%s", build, build, getenv("PATH")), 1);
    }
    const char *folder = arena_format(&texts, "tests/sandboxes/%s", program_invocation_short_name);
    ck_assert_int_eq(chdir(build), 0);
    const char *renew = arena_format(&texts, "rm -rf %s && mkdir -p %s", folder, folder);
    ck_assert_int_eq(shell_wait(shell_start(renew)), 0);
    ck_assert_int_eq(chdir(folder), 0);
    shell(0, "demo_data 400 > pay.csv && ln -s ../../probes.so .");
}
