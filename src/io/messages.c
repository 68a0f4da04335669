#include "io/messages.h"

#include "cli/options.h"
#include "io/text.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

static bool quiet_mode, status_shown;

void set_quiet(bool quiet) { quiet_mode = quiet; }
bool is_quiet(void) { return quiet_mode; }

void show_status(const char *line) {
    if (line || status_shown)
        fprintf(stderr, "\r%s\033[K", line ? line : "");
    status_shown = line != NULL;
}

/* One write per line, so that the lines of threads and of MPI ranks do not mix. */
CI_PRINTF(2, 0) static void say(const char *prefix, const char *format, va_list arguments) {
    char line[4096];
    vsnprintf(line, sizeof line, format, arguments);
    hide_controls(line);
    flockfile(stderr);
    show_status(NULL);
    fprintf(stderr, "%s%s\n", prefix, line);
    funlockfile(stderr);
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("cimbal: ", format, arguments);
    va_end(arguments);
}

void inform(const char *format, ...) {
    if (quiet_mode)
        return;
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments);
    va_end(arguments);
}

static int compare_texts(const void *a, const void *b) { return strcmp(a, b); }

void note(const char *words) {
    static void *said; /* a search tree of texts, which lasts as long as the process */
    if (tfind(words, &said, compare_texts))
        return;
    must_have(tsearch(new_text("%s", words), &said, compare_texts));
    char *reworded = with_flag_names(words);
    inform("note: %s", reworded);
    free(reworded);
}

void complain_of_system(const char *action, const char *path) {
    complain("%s %s: %s", action, path, strerror(errno));
}

void complain_of_library(const char *place) {
    char *reworded = with_flag_names(ci_error());
    complain("%s%s%s", place ? place : "", place ? ": " : "", reworded);
    free(reworded);
}
