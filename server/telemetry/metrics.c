#include "server/telemetry/metrics.h"

#include "opt/optimize.h"
#include "protocol/json_writer.h"

#include <inttypes.h>
#include <string.h>
#include <uv.h>

#define FIELD(name) offsetof(Counters, name)

typedef enum MetricKind {
    COUNTER,
    GAUGE,
    FLAG, /* a gauge that `status` gives as a boolean */
} MetricKind;

typedef struct Metric {
    MetricKind kind;
    size_t offset;      /* of a uint64_t in Counters */
    const char *group;  /* the object in `status`, or NULL for the top level */
    const char *member; /* NULL if `status` leaves it out */
    const char *series; /* Prometheus's name and labels */
    const char *help;   /* NULL if it is in the family of the row above */
} Metric;

/* The rows of a group are together, after those of the top level. */
static const Metric metrics[] = {
    {FLAG, FIELD(draining), NULL, "draining", "draining", "1 while the daemon is stopping."},
    {GAUGE, FIELD(connections), NULL, "connections", "connections", "Open connections."},
    {GAUGE, FIELD(max_connections), NULL, NULL, "max_connections", "The most that may be open."},
    {GAUGE, FIELD(buffered_bytes), NULL, "bufferedBytes", "buffered_bytes",
     "Memory in clients' requests and unread replies."},
    {COUNTER, FIELD(connections_accepted), NULL, NULL, "connections_total", "Connections accepted."},
    {COUNTER, FIELD(received_bytes), NULL, NULL, "received_bytes_total", "Bytes from clients, after decryption."},
    {COUNTER, FIELD(sent_bytes), NULL, NULL, "sent_bytes_total", "Bytes to clients, before encryption."},

    {COUNTER, FIELD(requests), NULL, "requests", "requests_total", "JSON-RPC requests and notifications."},
    {COUNTER, FIELD(requests_busy), "unserved", "busy", "requests_busy_total", "Requests refused as busy."},
    {COUNTER, FIELD(requests_cancelled), "unserved", "cancelled", "requests_cancelled_total",
     "Requests cancelled, superseded or abandoned."},
    {COUNTER, FIELD(requests_timed_out), "unserved", "timedOut", "requests_timed_out_total",
     "Requests that passed their timeoutMs."},

    {GAUGE, FIELD(jobs_queued), "jobs", "queued", "jobs_queued", "Jobs that wait for a worker."},
    {GAUGE, FIELD(jobs_running), "jobs", "running", "jobs_running", "Jobs that workers have in hand."},
    {COUNTER, FIELD(jobs_done), "jobs", "done", "jobs_total{outcome=\"done\"}", "Jobs that workers have finished."},
    {COUNTER, FIELD(jobs_failed), "jobs", "failed", "jobs_total{outcome=\"failed\"}", NULL},
    {GAUGE, FIELD(workers), "workers", "configured", "workers", "Jobs that may run at once."},
    {COUNTER, FIELD(workers_died), "workers", "died", "workers_died_total", "Workers that ended unasked."},
    {COUNTER, FIELD(workers_killed), "workers", "killed", "workers_killed_total", "Workers ended to stop a job."},

    {COUNTER, FIELD(cache_hits), "cache", "hits", "cache_lookups_total{result=\"hit\"}",
     "Lookups in memory. A join shares a job in flight."},
    {COUNTER, FIELD(cache_joins), "cache", "joins", "cache_lookups_total{result=\"join\"}", NULL},
    {COUNTER, FIELD(cache_misses), "cache", "misses", "cache_lookups_total{result=\"miss\"}", NULL},
    {COUNTER, FIELD(cache_evictions), "cache", "evictions", "cache_evictions_total", "Results dropped to make room."},
    {GAUGE, FIELD(cache_entries), "cache", "entries", "cache_entries", "Results in memory."},
    {GAUGE, FIELD(cache_bytes), "cache", "bytes", "cache_bytes", "The memory that they take."},

    {FLAG, FIELD(redis_up), "redis", "up", "redis_up", "1 while Redis answers."},
    {COUNTER, FIELD(redis_hits), "redis", "hits", "redis_hits_total", "Results that Redis had."},
    {COUNTER, FIELD(redis_misses), "redis", "misses", "redis_misses_total", "Results that Redis lacked."},
    {COUNTER, FIELD(redis_stores), "redis", "stores", "redis_stores_total", "Results given to Redis."},
    {COUNTER, FIELD(redis_corrupt), "redis", "corrupt", "redis_corrupt_total", "Entries that failed their check."},
    {COUNTER, FIELD(redis_errors), "redis", "errors", "redis_errors_total", "Exchanges with Redis that failed."},

    {GAUGE, FIELD(published_names), "published", "names", "published_names", "Names kept for subscribers."},
    {GAUGE, FIELD(published_bytes), "published", "bytes", "published_bytes", "The memory that they take."},
    {GAUGE, FIELD(subscriptions), "published", "subscriptions", "subscriptions", "Patterns that clients subscribe to."},
    {COUNTER, FIELD(publications), "published", "revisions", "publications_total", "Results and failures published."},
    {COUNTER, FIELD(notifications), "published", "notifications", "notifications_total",
     "moduleChanged notifications sent."},
};

static uint64_t value_of(const Metric *metric, const Counters *counters)
{
    return *(const uint64_t *)((const char *)counters + metric->offset);
}

/* An alert on `redis_up == 0` should not fire for a daemon that has none. */
static bool applies(const Metric *metric, const Counters *counters)
{
    return counters->has_redis || !metric->group || strcmp(metric->group, "redis") != 0;
}

static uint64_t uptime_ms(const Counters *counters)
{
    return (uv_hrtime() - counters->started_at) / 1000000;
}

void metrics_write_status(Buffer *out, const Counters *counters, Span worker_pids)
{
    json_write_count(out, "uptimeMs", uptime_ms(counters));
    const char *group = NULL;
    for (const Metric *metric = metrics; metric < metrics + COUNT_OF(metrics); metric++) {
        if (!metric->member || !applies(metric, counters))
            continue;
        if (metric->group && (!group || strcmp(group, metric->group) != 0)) {
            if (group)
                json_close_object(out);
            group = metric->group;
            json_open_object(out, group);
        }
        if (metric->kind == FLAG)
            json_write_bool(out, metric->member, value_of(metric, counters) != 0);
        else
            json_write_count(out, metric->member, value_of(metric, counters));
        if (metric->offset == FIELD(workers_killed)) {
            json_write_count(out, "busyMs", counters->job_durations.total_microseconds / 1000);
            json_write_raw(out, NULL, worker_pids);
        }
    }
    json_close_object(out);
}

/* No name or label comes from a client, so nothing here needs escaping. */
static void print_family(Buffer *out, const char *series, const char *type, const char *help)
{
    int length = (int)strcspn(series, "{");
    buffer_printf(out, "# HELP spvopt_%.*s %s\n# TYPE spvopt_%.*s %s\n", length, series, help, length, series, type);
}

static void print_series(Buffer *out, MetricKind kind, const char *series, uint64_t value, const char *help)
{
    if (help)
        print_family(out, series, kind == COUNTER ? "counter" : "gauge", help);
    buffer_printf(out, "spvopt_%s %" PRIu64 "\n", series, value);
}

/* The longest duration in each bucket, in microseconds. One more bucket has the rest. */
static const uint64_t histogram_bounds[HISTOGRAM_BOUNDS] = {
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

static void print_histogram(Buffer *out, const char *name, const Histogram *histogram, const char *help)
{
    print_family(out, name, "histogram", help);
    uint64_t count = 0;
    for (size_t i = 0; i < HISTOGRAM_BOUNDS; i++) {
        count += histogram->buckets[i];
        buffer_printf(out, "spvopt_%s_bucket{le=\"%g\"} %" PRIu64 "\n", name, (double)histogram_bounds[i] / 1e6, count);
    }
    count += histogram->buckets[HISTOGRAM_BOUNDS];
    buffer_printf(out, "spvopt_%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", name, count);
    buffer_printf(out, "spvopt_%s_sum %.6f\n", name, (double)histogram->total_microseconds / 1e6);
    buffer_printf(out, "spvopt_%s_count %" PRIu64 "\n", name, count);
}

void metrics_print(Buffer *out, const Counters *counters)
{
    print_family(out, "build_info", "gauge", "The daemon's version and build id.");
    buffer_printf(out, "spvopt_build_info{version=\"%s\",build_id=\"%s\"} 1\n", optimizer_version(),
                  optimizer_build_id());
    print_series(out, GAUGE, "uptime_seconds", uptime_ms(counters) / 1000, "Time since the start.");
    size_t resident = 0;
    if (uv_resident_set_memory(&resident) == 0)
        print_series(out, GAUGE, "resident_memory_bytes", resident, "The daemon's memory, without its workers'.");
    for (const Metric *metric = metrics; metric < metrics + COUNT_OF(metrics); metric++) {
        if (applies(metric, counters))
            print_series(out, metric->kind, metric->series, value_of(metric, counters), metric->help);
    }
    print_family(out, "refusals_total", "counter", "Peers that were refused or cut off.");
    for (size_t i = 0; i < REFUSAL_COUNT; i++)
        buffer_printf(out, "spvopt_refusals_total{reason=\"%s\"} %" PRIu64 "\n", refusal_names[i],
                      counters->refusals.counts[i]);
    print_histogram(out, "job_duration_seconds", &counters->job_durations, "The time that a worker spent on a job.");
}
