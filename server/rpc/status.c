#include "server/rpc/status.h"

#include "protocol/symbolize_params.h"
#include "server/publish/name_pattern.h"
#include "server/publish/subscriber.h"
#include "server/rpc/publishing.h"
#include "server/telemetry/metrics.h"

static void add_count(cJSON *object, const char *name, uint64_t count)
{
    cJSON_AddNumberToObject(object, name, (double)count);
}

static cJSON *build_info(void)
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

static void add_warning_codes(cJSON *result)
{
    cJSON *array = cJSON_AddArrayToObject(result, "warnings");
    CodeDescription description;
    for (size_t i = 0; optimizer_describe_code(i, &description); i++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "code", description.code);
        cJSON_AddStringToObject(item, "default",
                                description.is_on_by_default ? severity_name(description.severity) : "off");
        cJSON_AddStringToObject(item, "summary", description.summary);
        cJSON_AddItemToArray(array, item);
    }
}

cJSON *initialize_result(const Config *config)
{
    cJSON *result = build_info();
    add_count(result, "protocol", RPC_PROTOCOL_VERSION);
    cJSON *passes = cJSON_AddArrayToObject(result, "passes");
    PassDescription description;
    for (size_t i = 0; optimizer_describe_pass(i, &description); i++)
        cJSON_AddItemToArray(passes, cJSON_CreateString(description.name));
    add_warning_codes(result);
    add_limits(result, config);
    return result;
}

cJSON *status_result(const Counters *counters, const Pool *pool)
{
    cJSON *result = build_info();
    cJSON_AddNumberToObject(result, "pid", uv_os_getpid());
    metrics_add_to_status(result, counters);
    cJSON *workers = cJSON_GetObjectItemCaseSensitive(result, "workers");
    add_count(workers, "busyMs", counters->job_durations.total_microseconds / 1000);
    cJSON *pids = cJSON_AddArrayToObject(workers, "pids");
    for (size_t slot = 0; slot < pool->size; slot++) {
        if (pool_worker_pid(pool, slot) != 0)
            cJSON_AddItemToArray(pids, cJSON_CreateNumber(pool_worker_pid(pool, slot)));
    }
    return result;
}
