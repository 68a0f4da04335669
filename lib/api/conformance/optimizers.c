/* What an optimizer owes. The host itself refuses points that are out of range. */
#include "api/conformance/checks.h"

#include "base/hash.h"

#include <math.h>

enum { AXES = 4, TRIALS = 40 };

static ci_status minimise(ci_optimizer *optimizer, bool failing, uint64_t *trace) {
    CI_TRY(ci_optimizer_add_axis(optimizer, CI_AXIS_CHOICE, 0, 2));
    CI_TRY(ci_optimizer_add_axis(optimizer, CI_AXIS_REAL, -1, 1));
    CI_TRY(ci_optimizer_add_axis(optimizer, CI_AXIS_LOG_REAL, 0.01, 100));
    CI_TRY(ci_optimizer_add_axis(optimizer, CI_AXIS_INTEGER, 1, 9));
    CI_TRY(ci_optimizer_add_condition(optimizer, 3, 0, 1));
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double point[AXES];
        ci_status status = ci_optimizer_ask(optimizer, point);
        if (status == CI_STOPPED)
            return trial ? CI_OK : BROKEN("it proposed nothing");
        CI_TRY(status);
        *trace = hash_bytes(*trace, point, sizeof point);
        CI_TRY(ci_optimizer_tell(optimizer, point, failing ? NAN : fabs(point[1]) + point[0]));
    }
    return CI_OK;
}

static ci_status run(const exam *sitting, uint64_t seed, bool failing, uint64_t *trace) {
    ci_optimizer *optimizer;
    *trace = 0;
    CI_TRY(ci_optimizer_new(sitting->registry, sitting->pipeline, seed, &optimizer));
    ci_status status = minimise(optimizer, failing, trace);
    ci_optimizer_free(optimizer);
    return status;
}

static ci_status compare(const exam *sitting, uint64_t other_seed) {
    uint64_t first, second;
    CI_TRY(run(sitting, 1, false, &first));
    CI_TRY(run(sitting, other_seed, false, &second));
    return first == second ? CI_OK : BROKEN("two runs proposed different points");
}

static ci_status repeats(exam *sitting) { return compare(sitting, 1); }
static ci_status ignores_seed(exam *sitting) { return compare(sitting, 2); }

static ci_status survives_failures(exam *sitting) {
    uint64_t trace;
    return run(sitting, 1, true, &trace);
}

const check optimizer_checks[] = {
    {"stays within a conditional space, and repeats from a seed", 0, SAMPLE_PLAIN, repeats},
    {"does not depend on the seed", CI_DETERMINISTIC, SAMPLE_PLAIN, ignores_seed},
    {"goes on when every trial fails", 0, SAMPLE_PLAIN, survives_failures},
    {0},
};
