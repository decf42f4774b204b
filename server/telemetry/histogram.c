#include "server/telemetry/histogram.h"

#include <stddef.h>

const uint64_t histogram_bounds[HISTOGRAM_BOUNDS] = {
    250,    500,    1000,    2500,    5000,    10000,    25000,    50000,    100000,
    250000, 500000, 1000000, 2500000, 5000000, 10000000, 30000000, 60000000,
};

void histogram_add(Histogram *histogram, uint64_t microseconds)
{
    size_t bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && microseconds > histogram_bounds[bucket])
        bucket++;
    histogram->buckets[bucket]++;
    histogram->total_microseconds += microseconds;
}
