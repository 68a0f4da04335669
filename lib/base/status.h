/* The thread's error message. */
#ifndef CIMBAL_BASE_STATUS_H
#define CIMBAL_BASE_STATUS_H

#include <cimbal/plugin.h>

enum { MESSAGE_SIZE = 640 };

/* The arguments may include ci_error() itself, to add context to a message. */
CI_PRINTF(1, 2) void set_message(const char *format, ...);
void set_message_v(const char *format, va_list arguments);
void clear_message(void);

/* Sets the message and yields `status`. A macro, so that analysers can see what it yields. */
#define FAIL(status, ...) (set_message(__VA_ARGS__), (status))

#define OUT_OF_MEMORY() FAIL(CI_ERROR_MEMORY, "out of memory")

/* Refuses a null argument of a public function. */
#define REQUIRE(pointer)                                                                           \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return FAIL(CI_ERROR_ARGUMENT, "%s: `%s` is NULL", __func__, #pointer);                \
    } while (0)

/* Refuses a null place for a new handle, and clears it. */
#define REQUIRE_OUTPUT(pointer)                                                                    \
    do {                                                                                           \
        REQUIRE(pointer);                                                                          \
        *(pointer) = NULL;                                                                         \
    } while (0)

/* Sets "<action> <path>: <the system's words for errno>" and yields the matching status. */
ci_status fail_system(const char *action, const char *path);

#endif
