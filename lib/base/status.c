#include "base/status.h"

#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char message[MESSAGE_SIZE];

void set_message_v(const char *format, va_list arguments) {
    char fresh[MESSAGE_SIZE];
    (void)format_into_v(fresh, sizeof fresh, format, arguments);
    memcpy(message, fresh, strlen(fresh) + 1);
}

void set_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_message_v(format, arguments);
    va_end(arguments);
}

void clear_message(void) { message[0] = '\0'; }

ci_status fail_system(const char *action, const char *path) {
    int cause = errno;
    char words[128];
    return FAIL(cause == ENOMEM ? CI_ERROR_MEMORY : CI_ERROR_IO, "%s %s: %s", action, path,
                strerror_r(cause, words, sizeof words));
}

const char *ci_error(void) { return message; }

#define SPELL(number) #number
#define VERSION(major, minor, patch) SPELL(major) "." SPELL(minor) "." SPELL(patch)

const char *ci_version(void) {
    return VERSION(CI_VERSION_MAJOR, CI_VERSION_MINOR, CI_VERSION_PATCH);
}

void ci_free(void *bytes) { free(bytes); }
