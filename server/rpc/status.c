/* What the daemon says about itself. */
#include "server/rpc/methods.h"

#include "base/name_pattern.h"
#include "protocol/json_writer.h"
#include "protocol/symbolize_params.h"
#include "server/publish/subscriber.h"
#include "server/rpc/message.h"
#include "server/telemetry/metrics.h"

static Buffer open_result(void)
{
    Buffer out = {0};
    json_open_object(&out, NULL);
    json_write_text(&out, "version", optimizer_version());
    json_write_text(&out, "buildId", optimizer_build_id());
    return out;
}

static void write_limits(Buffer *out, const Config *config)
{
    json_open_object(out, "limits");
    json_write_count(out, "maxMessageBytes", config->max_message_bytes);
    json_write_count(out, "maxModuleBytes", config->max_module_bytes);
    json_write_count(out, "maxBatchLength", MAX_BATCH_LENGTH);
    json_write_count(out, "maxJsonDepth", config->max_json_depth);
    json_write_count(out, "maxLocations", MAX_LOCATIONS);
    json_write_count(out, "maxConnections", config->max_connections);
    json_write_count(out, "maxBufferedBytes", config->max_buffered_bytes);
    json_write_count(out, "idleSeconds", config->idle_seconds);
    json_write_count(out, "maxJobMs", config->max_job_ms);
    json_write_count(out, "maxJobMemoryBytes", config->max_job_memory_bytes);
    json_write_count(out, "maxQueuedJobs", config->max_queued_jobs);
    json_write_count(out, "maxPublishedBytes", config->max_published_bytes);
    json_write_count(out, "maxSubscriptions", MAX_SUBSCRIPTIONS);
    json_write_count(out, "maxNameBytes", MAX_NAME_BYTES);
    json_write_count(out, "maxDiagnosticsBytes", MAX_DIAGNOSTICS_BYTES);
    json_close_object(out);
}

static void write_warning_codes(Buffer *out)
{
    json_open_array(out, "warnings");
    CodeDescription description;
    for (size_t i = 0; optimizer_describe_code(i, &description); i++) {
        json_open_object(out, NULL);
        json_write_text(out, "code", description.code);
        json_write_text(out, "default", severity_name(description.severity));
        json_write_text(out, "summary", description.summary);
        json_close_object(out);
    }
    json_close_array(out);
}

/* A token has been dealt with before any call starts. */
void handle_initialize(Call *call, const Params *params)
{
    (void)params;
    Buffer out = open_result();
    json_write_count(&out, "protocol", RPC_PROTOCOL_VERSION);
    json_open_array(&out, "passes");
    PassDescription description;
    for (size_t i = 0; optimizer_describe_pass(i, &description); i++)
        json_write_text(&out, NULL, description.name);
    json_close_array(&out);
    write_warning_codes(&out);
    write_limits(&out, call_service(call)->config);
    json_close_object(&out);
    call_answer(call, answer_of_json(&out));
}

void handle_status(Call *call, const Params *params)
{
    (void)params;
    const Pool *pool = &call_service(call)->jobs->pool;
    Buffer pids = {0};
    json_open_array(&pids, "pids");
    for (size_t slot = 0; slot < pool->size; slot++) {
        if (pool_worker_pid(pool, slot) != 0)
            json_write_number(&pids, NULL, pool_worker_pid(pool, slot));
    }
    json_close_array(&pids);
    if (pool_worker_pid(pool, pool->size) != 0)
        json_write_number(&pids, "sparePid", pool_worker_pid(pool, pool->size));
    Buffer out = open_result();
    json_write_number(&out, "pid", uv_os_getpid());
    metrics_write_status(&out, pool->counters, buffer_span(&pids));
    json_close_object(&out);
    out.failed |= pids.failed;
    buffer_free(&pids);
    call_answer(call, answer_of_json(&out));
}
