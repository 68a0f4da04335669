/* Minimises the host's own function with TPE. No dataset is involved. */
#include <cimbal/cimbal.h>

#include <math.h>
#include <stdio.h>

enum { RATE, LAYERS, AXES };

/* Lowest at a rate of 0.01 and 3 layers. */
static double loss(const double *point) {
    return pow(log10(point[RATE]) + 2, 2) + pow(point[LAYERS] - 3, 2);
}

static ci_status minimise(ci_optimizer *tpe, int trials) {
    ci_status status = CI_OK;
    for (int trial = 0; trial < trials && status == CI_OK; trial++) {
        double point[AXES];
        status = ci_optimizer_ask(tpe, point);
        if (status == CI_OK)
            status = ci_optimizer_tell(tpe, point, loss(point));
    }
    return status;
}

int main(void) {
    ci_optimizer *tpe = NULL;

    bool failed = ci_optimizer_new(NULL, "tpe", 1, &tpe) ||
                  ci_optimizer_add_axis(tpe, CI_AXIS_LOG_REAL, 1e-6, 1) ||
                  ci_optimizer_add_axis(tpe, CI_AXIS_INTEGER, 1, 12) || minimise(tpe, 150);
    if (failed) {
        fprintf(stderr, "%s\n", ci_error());
    } else {
        double best[AXES];
        double lowest = ci_optimizer_best(tpe, best);
        printf("loss %.4f at rate %.2f with %.0f layers\n", lowest, best[RATE], best[LAYERS]);
    }

    ci_optimizer_free(tpe);
    return failed;
}
