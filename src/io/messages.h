/* Errors and notes on standard error, and the exit status that goes with them. */
#ifndef CIMBAL_IO_MESSAGES_H
#define CIMBAL_IO_MESSAGES_H

#include <cimbal/plugin.h>

#include <stdio.h>

/* A function that returns anything but DONE has already told the user why. */
typedef enum outcome { DONE = 0, FAILED = 1, WRONG_CALL = 2 } outcome;

#define TRY(expression)                                                                            \
    do {                                                                                           \
        outcome tried = (expression);                                                              \
        if (tried != DONE)                                                                         \
            return tried;                                                                          \
    } while (0)

#define TRY_CALL(call) TRY(checked(call))
#define COUNT(array) (sizeof(array) / sizeof *(array))

CI_PRINTF(1, 2) void complain(const char *format, ...);
#define FAIL(status, ...) (complain(__VA_ARGS__), (status))

/* Reports errno, as in "cannot write PATH: No space left on device". */
void complain_of_system(const char *action, const char *path);
#define FAIL_SYSTEM(action, path) (complain_of_system(action, path), FAILED)

/* Reports the library's last error, after `place` unless that is NULL. */
void complain_of_library(const char *place);

static inline outcome checked_at(const char *place, ci_status status) {
    if (status == CI_OK)
        return DONE;
    complain_of_library(place);
    return status == CI_ERROR_ARGUMENT ? WRONG_CALL : FAILED;
}

static inline outcome checked(ci_status status) { return checked_at(NULL, status); }

/* Lines that --quiet hides. */
CI_PRINTF(1, 2) void inform(const char *format, ...);
void note(const char *words); /* said once, however often it comes */
void set_quiet(bool quiet);
bool is_quiet(void);

/* Draws over the terminal's current line, which the next message wipes. NULL wipes it now. */
void show_status(const char *line);

#endif
