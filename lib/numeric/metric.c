#include "numeric/metric.h"

#include "base/sizes.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

distance_metric metric_of_power(unsigned power) {
    static const metric_kind low[] = {METRIC_CHEBYSHEV, METRIC_MANHATTAN, METRIC_EUCLIDEAN};
    return (distance_metric){power < COUNT_OF(low) ? low[power] : METRIC_MINKOWSKI, power, NULL};
}

double metric_distance(distance_metric metric, float reported) {
    if (metric.kind == METRIC_MANHATTAN || metric.kind == METRIC_CHEBYSHEV)
        return reported;
    if (metric.kind != METRIC_MINKOWSKI)
        return sqrt((double)reported);
    uint32_t top_half;
    memcpy(&top_half, &reported, sizeof top_half);
    uint64_t bits = (uint64_t)top_half << 32;
    double sum;
    memcpy(&sum, &bits, sizeof sum);
    return (float)pow(sum, 1.0 / metric.power);
}
