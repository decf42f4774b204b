#include "server/telemetry/metrics.h"

#include "opt/optimize.h"

#include <inttypes.h>

/* No name or label comes from a client, so nothing here needs escaping. */
static void describe(Buffer *out, const char *name, const char *type, const char *help)
{
    buffer_printf(out, "# HELP spvopt_%s %s\n# TYPE spvopt_%s %s\n", name, help, name, type);
}

static void print_labelled(Buffer *out, const char *name, const char *label, const char *text, uint64_t value)
{
    buffer_printf(out, "spvopt_%s{%s=\"%s\"} %" PRIu64 "\n", name, label, text, value);
}

static void print_gauge(Buffer *out, const char *name, uint64_t value, const char *help)
{
    describe(out, name, "gauge", help);
    buffer_printf(out, "spvopt_%s %" PRIu64 "\n", name, value);
}

static void print_counter(Buffer *out, const char *name, uint64_t value, const char *help)
{
    describe(out, name, "counter", help);
    buffer_printf(out, "spvopt_%s %" PRIu64 "\n", name, value);
}

static void print_process(Buffer *out, const Server *server)
{
    describe(out, "build_info", "gauge", "The daemon's version and build id.");
    buffer_printf(out, "spvopt_build_info{version=\"%s\",build_id=\"%s\"} 1\n", optimizer_version(),
                  optimizer_build_id());
    print_gauge(out, "uptime_seconds", (uv_now(&server->loop) - server->started_at) / 1000, "Time since the start.");
    print_gauge(out, "draining", server->draining, "1 while the daemon is stopping.");
    size_t resident = 0;
    if (uv_resident_set_memory(&resident) == 0)
        print_gauge(out, "resident_memory_bytes", resident, "The daemon's memory, without its workers'.");
}

static void print_traffic(Buffer *out, const Server *server)
{
    const Traffic *traffic = &server->traffic;
    print_gauge(out, "connections", server->connection_count, "Open connections.");
    print_gauge(out, "max_connections", server->config->max_connections, "The most that may be open.");
    print_gauge(out, "buffered_bytes", server->budget.arriving_bytes + server->budget.owed_bytes,
                "Memory in clients' requests and unread replies.");
    print_counter(out, "connections_total", traffic->connections, "Connections accepted.");
    describe(out, "refusals_total", "counter", "Peers that were refused or cut off.");
    for (size_t i = 0; i < REFUSAL_COUNT; i++)
        print_labelled(out, "refusals_total", "reason", refusal_names[i], traffic->refusals[i]);
    print_counter(out, "received_bytes_total", traffic->received_bytes, "Bytes from clients, after decryption.");
    print_counter(out, "sent_bytes_total", traffic->sent_bytes, "Bytes to clients, before encryption.");
}

static void print_histogram(Buffer *out, const char *name, const Histogram *histogram, const char *help)
{
    describe(out, name, "histogram", help);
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

static void print_jobs(Buffer *out, const Counters *counters, const Config *config)
{
    print_counter(out, "requests_total", counters->requests, "JSON-RPC requests and notifications.");
    print_counter(out, "requests_busy_total", counters->requests_busy, "Requests refused as busy.");
    print_counter(out, "requests_cancelled_total", counters->requests_cancelled,
                  "Requests cancelled, superseded or abandoned.");
    print_counter(out, "requests_timed_out_total", counters->requests_timed_out,
                  "Requests that passed their timeoutMs.");
    print_gauge(out, "jobs_queued", counters->jobs_queued, "Jobs that wait for a worker.");
    print_gauge(out, "jobs_running", counters->jobs_running, "Jobs that workers have in hand.");
    describe(out, "jobs_total", "counter", "Jobs that workers have finished.");
    print_labelled(out, "jobs_total", "outcome", "done", counters->jobs_done);
    print_labelled(out, "jobs_total", "outcome", "failed", counters->jobs_failed);
    print_histogram(out, "job_duration_seconds", &counters->job_durations, "The time that a worker spent on a job.");
    print_gauge(out, "workers", config->workers, "Jobs that may run at once.");
    print_counter(out, "workers_died_total", counters->workers_died, "Workers that ended unasked.");
    print_counter(out, "workers_killed_total", counters->workers_killed, "Workers ended to stop a job.");
}

static void print_cache(Buffer *out, const Counters *counters)
{
    describe(out, "cache_lookups_total", "counter", "Lookups in memory. A join shares a job in flight.");
    print_labelled(out, "cache_lookups_total", "result", "hit", counters->cache_hits);
    print_labelled(out, "cache_lookups_total", "result", "join", counters->cache_joins);
    print_labelled(out, "cache_lookups_total", "result", "miss", counters->cache_misses);
    print_counter(out, "cache_evictions_total", counters->cache_evictions, "Results dropped to make room.");
    print_gauge(out, "cache_entries", counters->cache_entries, "Results in memory.");
    print_gauge(out, "cache_bytes", counters->cache_bytes, "The memory that they take.");
}

static void print_redis(Buffer *out, const Counters *counters)
{
    print_gauge(out, "redis_up", counters->redis_up, "1 while Redis answers.");
    print_counter(out, "redis_hits_total", counters->redis_hits, "Results that Redis had.");
    print_counter(out, "redis_misses_total", counters->redis_misses, "Results that Redis lacked.");
    print_counter(out, "redis_stores_total", counters->redis_stores, "Results given to Redis.");
    print_counter(out, "redis_corrupt_total", counters->redis_corrupt, "Entries that failed their check.");
    print_counter(out, "redis_errors_total", counters->redis_errors, "Exchanges with Redis that failed.");
}

static void print_publishing(Buffer *out, const Counters *counters)
{
    print_gauge(out, "subscriptions", counters->subscriptions, "Patterns that clients subscribe to.");
    print_gauge(out, "published_names", counters->published_names, "Names kept for subscribers.");
    print_gauge(out, "published_bytes", counters->published_bytes, "The memory that they take.");
    print_counter(out, "publications_total", counters->publications, "Results and failures published.");
    print_counter(out, "notifications_total", counters->notifications, "moduleChanged notifications sent.");
}

void metrics_print(Buffer *out, const Server *server)
{
    print_process(out, server);
    print_traffic(out, server);
    print_jobs(out, &server->counters, server->config);
    print_cache(out, &server->counters);
    /* An alert on `redis_up == 0` should not fire for a daemon that has none. */
    if (server->config->redis_url)
        print_redis(out, &server->counters);
    print_publishing(out, &server->counters);
}
