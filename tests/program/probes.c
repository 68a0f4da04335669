/* A plugin that lets the program's tests see inside a run, and upset it. */
#include <cimbal/plugin.h>

#include <signal.h>
#include <stdio.h>

/* Adds a line to calls.txt for each fit. */
static ci_status count(ci_call *call, const ci_rows *rows) {
    FILE *calls = fopen("calls.txt", "a");
    if (!calls)
        return ci_fail(call, CI_ERROR_IO, "cannot write calls.txt");
    fputc('\n', calls);
    fclose(calls);
    return ci_emit_rows(call, rows);
}

static ci_status refuse(ci_call *call, const ci_rows *rows) {
    (void)rows;
    return ci_fail(call, CI_ERROR_FIT, "these rows will not do");
}

static const ci_component counted = {
    CI_COMPONENT_HEAD,       .role = CI_RESAMPLER, .name = "counted", .summary = "Counts its calls",
    .traits = CI_ON_REQUEST, .resample = count,
};

static const ci_component refusing = {
    CI_COMPONENT_HEAD,         .role = CI_RESAMPLER,    .name = "refusing",
    .summary = "Always fails", .traits = CI_ON_REQUEST, .resample = refuse,
};

CI_PLUGIN(&counted, &refusing);

static void die(int number) {
    (void)number;
    raise(SIGKILL);
}

/* Under `ulimit -f`, this kills the program in the middle of a write. */
__attribute__((constructor)) static void die_at_the_file_size_limit(void) { signal(SIGXFSZ, die); }
