#include "server/rpc/status.h"

#include "protocol/diagnostics.h"
#include "protocol/symbolize.h"
#include "server/publish/name_pattern.h"
#include "server/publish/subscriber.h"
#include "server/rpc/publishing.h"

static void add_count(cJSON *object, const char *name, uint64_t count)
{
    cJSON_AddNumberToObject(object, name, (double)count);
}

static cJSON *describe_build(void)
{
    cJSON *result = cJSON_CreateObject();
    cJSON_AddStringToObject(result, "version", optimizer_version());
    cJSON_AddStringToObject(result, "buildId", optimizer_build_id());
    return result;
}

static void add_limits(cJSON *result, const Config *config)
{
    cJSON *limits = cJSON_AddObjectToObject(result, "limits");
    add_count(limits, "maxMessageBytes", config->max_message_bytes);
    add_count(limits, "maxModuleBytes", config->max_module_bytes);
    add_count(limits, "maxBatchLength", MAX_BATCH_LENGTH);
    add_count(limits, "maxJsonDepth", config->max_json_depth);
    add_count(limits, "maxLocations", MAX_LOCATIONS);
    add_count(limits, "maxConnections", config->max_connections);
    add_count(limits, "maxBufferedBytes", config->max_buffered_bytes);
    add_count(limits, "idleSeconds", config->idle_seconds);
    add_count(limits, "maxJobMs", config->max_job_ms);
    add_count(limits, "maxJobMemoryBytes", config->max_job_memory_bytes);
    add_count(limits, "maxQueuedJobs", config->max_queued_jobs);
    add_count(limits, "maxPublishedBytes", config->max_published_bytes);
    add_count(limits, "maxSubscriptions", MAX_SUBSCRIPTIONS);
    add_count(limits, "maxNameBytes", MAX_NAME_BYTES);
    add_count(limits, "maxDiagnosticsBytes", MAX_DIAGNOSTICS_BYTES);
}

cJSON *initialize_result(const Config *config)
{
    cJSON *result = describe_build();
    add_count(result, "protocol", RPC_PROTOCOL_VERSION);
    cJSON *passes = cJSON_AddArrayToObject(result, "passes");
    PassDescription description;
    for (size_t i = 0; optimizer_describe_pass(i, &description); i++)
        cJSON_AddItemToArray(passes, cJSON_CreateString(description.name));
    json_add_warning_codes(result);
    add_limits(result, config);
    return result;
}

static void add_work(cJSON *result, const Counters *counters, const Pool *pool)
{
    cJSON *unserved = cJSON_AddObjectToObject(result, "unserved");
    add_count(unserved, "busy", counters->requests_busy);
    add_count(unserved, "cancelled", counters->requests_cancelled);
    add_count(unserved, "timedOut", counters->requests_timed_out);

    cJSON *jobs = cJSON_AddObjectToObject(result, "jobs");
    add_count(jobs, "queued", counters->jobs_queued);
    add_count(jobs, "running", counters->jobs_running);
    add_count(jobs, "done", counters->jobs_done);
    add_count(jobs, "failed", counters->jobs_failed);

    cJSON *workers = cJSON_AddObjectToObject(result, "workers");
    add_count(workers, "configured", pool->size);
    add_count(workers, "died", counters->workers_died);
    add_count(workers, "killed", counters->workers_killed);
    add_count(workers, "busyMs", counters->job_microseconds / 1000);
    cJSON *pids = cJSON_AddArrayToObject(workers, "pids");
    for (size_t slot = 0; slot < pool->size; slot++) {
        if (pool_worker_pid(pool, slot) != 0)
            cJSON_AddItemToArray(pids, cJSON_CreateNumber(pool_worker_pid(pool, slot)));
    }
}

static void add_cache(cJSON *result, const Counters *counters)
{
    cJSON *cache = cJSON_AddObjectToObject(result, "cache");
    add_count(cache, "hits", counters->cache_hits);
    add_count(cache, "joins", counters->cache_joins);
    add_count(cache, "misses", counters->cache_misses);
    add_count(cache, "evictions", counters->cache_evictions);
    add_count(cache, "entries", counters->cache_entries);
    add_count(cache, "bytes", counters->cache_bytes);
}

static void add_redis(cJSON *result, const Counters *counters)
{
    cJSON *redis = cJSON_AddObjectToObject(result, "redis");
    cJSON_AddBoolToObject(redis, "up", counters->redis_up != 0);
    add_count(redis, "hits", counters->redis_hits);
    add_count(redis, "misses", counters->redis_misses);
    add_count(redis, "stores", counters->redis_stores);
    add_count(redis, "corrupt", counters->redis_corrupt);
    add_count(redis, "errors", counters->redis_errors);
}

static void add_published(cJSON *result, const Counters *counters)
{
    cJSON *published = cJSON_AddObjectToObject(result, "published");
    add_count(published, "names", counters->published_names);
    add_count(published, "bytes", counters->published_bytes);
    add_count(published, "subscriptions", counters->subscriptions);
    add_count(published, "revisions", counters->publications);
    add_count(published, "notifications", counters->notifications);
}

cJSON *status_result(const Server *server)
{
    const Counters *counters = &server->counters;
    cJSON *result = describe_build();
    cJSON_AddNumberToObject(result, "pid", uv_os_getpid());
    add_count(result, "uptimeMs", uv_now(&server->loop) - server->started_at);
    cJSON_AddBoolToObject(result, "draining", server->draining);
    add_count(result, "connections", server->connection_count);
    add_count(result, "bufferedBytes", server->budget.arriving_bytes + server->budget.owed_bytes);
    add_count(result, "requests", counters->requests);
    add_work(result, counters, &server->jobs.pool);
    add_cache(result, counters);
    if (server->jobs.redis)
        add_redis(result, counters);
    add_published(result, counters);
    return result;
}
