/* Counts durations by their size, from a small shader's to a runaway job's. */
#ifndef SERVER_TELEMETRY_HISTOGRAM_H
#define SERVER_TELEMETRY_HISTOGRAM_H

#include <stdint.h>

enum {
    HISTOGRAM_BOUNDS = 17,
};

/* The longest duration in each bucket, in microseconds. One more bucket has the rest. */
extern const uint64_t histogram_bounds[HISTOGRAM_BOUNDS];

/* All zeroes is empty. */
typedef struct Histogram {
    uint64_t buckets[HISTOGRAM_BOUNDS + 1];
    uint64_t total_microseconds;
} Histogram;

void histogram_add(Histogram *histogram, uint64_t microseconds);

#endif
