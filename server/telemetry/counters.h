/* What the daemon counts. `status` and /metrics are both made of this. */
#ifndef SERVER_TELEMETRY_COUNTERS_H
#define SERVER_TELEMETRY_COUNTERS_H

#include "server/telemetry/refusals.h"

#include <stdbool.h>
#include <stdint.h>

/* Counts durations by their size, from a small shader's to a runaway job's. */
enum {
    HISTOGRAM_BOUNDS = 17,
};

/* All zeroes is empty. */
typedef struct Histogram {
    uint64_t buckets[HISTOGRAM_BOUNDS + 1];
    uint64_t total_microseconds;
} Histogram;

/* Those marked "now" rise and fall. The others never fall. */
typedef struct Counters {
    uint64_t started_at; /* by uv_hrtime */
    uint64_t draining;   /* now; 0 or 1 */

    uint64_t connections; /* now; the surplus ones do not count */
    uint64_t max_connections;
    uint64_t connections_accepted;
    uint64_t buffered_bytes; /* now */
    uint64_t received_bytes;
    uint64_t sent_bytes;
    Refusals refusals;

    uint64_t requests;
    uint64_t requests_busy;      /* refused with -32012 */
    uint64_t requests_cancelled; /* by $/cancelRequest, by `supersede` or by a disconnect */
    uint64_t requests_timed_out; /* by their own timeoutMs */

    uint64_t jobs_queued;  /* now */
    uint64_t jobs_running; /* now */
    uint64_t jobs_done;
    uint64_t jobs_failed;
    Histogram job_durations;

    uint64_t workers;
    uint64_t workers_died;
    uint64_t workers_killed; /* to stop a job that nobody wanted, or that passed its time */

    uint64_t cache_hits;
    uint64_t cache_joins; /* requests that shared a job in flight */
    uint64_t cache_misses;
    uint64_t cache_evictions;
    uint64_t cache_entries; /* now */
    uint64_t cache_bytes;   /* now */

    bool has_redis;
    uint64_t redis_up; /* now; 0 or 1 */
    uint64_t redis_hits;
    uint64_t redis_misses;
    uint64_t redis_stores;
    uint64_t redis_corrupt;
    uint64_t redis_errors;

    uint64_t subscriptions;   /* now */
    uint64_t published_names; /* now */
    uint64_t published_bytes; /* now */
    uint64_t publications;
    uint64_t notifications;
} Counters;

#endif
