#include "server/methods.h"

#include "protocol/diagnostics.h"
#include "protocol/memory.h"
#include "protocol/optimize_answer.h"
#include "protocol/optimize_params.h"
#include "protocol/symbolize.h"

enum {
    RETRY_AFTER_DRAIN_MS = 1000,
};

static void add_passes(cJSON *result)
{
    cJSON *passes = cJSON_AddArrayToObject(result, "passes");
    PassDescription description;
    for (size_t i = 0; optimizer_describe_pass(i, &description); i++)
        cJSON_AddItemToArray(passes, cJSON_CreateString(description.name));
}

static void add_limits(cJSON *result, const Config *config)
{
    cJSON *limits = cJSON_AddObjectToObject(result, "limits");
    cJSON_AddNumberToObject(limits, "maxMessageBytes", (double)config->max_message_bytes);
    cJSON_AddNumberToObject(limits, "maxBatchLength", MAX_BATCH_LENGTH);
    cJSON_AddNumberToObject(limits, "maxJsonDepth", JSON_MAX_DEPTH);
    cJSON_AddNumberToObject(limits, "maxLocations", MAX_LOCATIONS);
}

static cJSON *describe_build(void)
{
    cJSON *result = cJSON_CreateObject();
    cJSON_AddStringToObject(result, "version", optimizer_version());
    cJSON_AddStringToObject(result, "buildId", optimizer_build_id());
    return result;
}

/* Whoever can open the socket, or holds the other end of stdio, is trusted already, so a token is not looked at. */
static void handle_initialize(Server *server, Call *call, Span params)
{
    (void)params;
    cJSON *result = describe_build();
    cJSON_AddNumberToObject(result, "protocol", RPC_PROTOCOL_VERSION);
    add_passes(result);
    json_add_warning_codes(result);
    add_limits(result, server->config);
    call_answer(call, answer_result(result));
}

static void handle_status(Server *server, Call *call, Span params)
{
    (void)params;
    const Pool *pool = &server->pool;
    cJSON *result = describe_build();
    cJSON_AddNumberToObject(result, "pid", uv_os_getpid());
    cJSON_AddNumberToObject(result, "uptimeMs", (double)(uv_now(&server->loop) - server->started_at));
    cJSON_AddBoolToObject(result, "draining", server->draining);
    cJSON_AddNumberToObject(result, "connections", (double)server->connection_count);
    cJSON_AddNumberToObject(result, "requests", (double)server->request_count);

    cJSON *jobs = cJSON_AddObjectToObject(result, "jobs");
    cJSON_AddNumberToObject(jobs, "queued", (double)pool->queue.length);
    cJSON_AddNumberToObject(jobs, "running", (double)pool->running_jobs);
    cJSON_AddNumberToObject(jobs, "done", (double)pool->done_jobs);
    cJSON_AddNumberToObject(jobs, "failed", (double)pool->failed_jobs);

    cJSON *workers = cJSON_AddObjectToObject(result, "workers");
    cJSON_AddNumberToObject(workers, "configured", (double)pool->size);
    cJSON_AddNumberToObject(workers, "died", (double)pool->deaths);
    cJSON *pids = cJSON_AddArrayToObject(workers, "pids");
    for (size_t slot = 0; slot < pool->size; slot++) {
        if (pool_worker_pid(pool, slot) != 0)
            cJSON_AddItemToArray(pids, cJSON_CreateNumber(pool_worker_pid(pool, slot)));
    }
    call_answer(call, answer_result(result));
}

static void handle_shutdown(Server *server, Call *call, Span params)
{
    (void)params;
    server_drain(server, "a client asked for it");
    call_answer(call, answer_result(cJSON_CreateNull()));
}

static Answer draining(void)
{
    Answer answer = answer_error(RPC_BUSY, "the daemon is stopping");
    cJSON_AddNumberToObject(answer_data(&answer), "retryAfterMs", RETRY_AFTER_DRAIN_MS);
    return answer;
}

static void submit(Server *server, Call *call, Task task, Span params, const char *name)
{
    if (server->draining) {
        call_answer(call, draining());
        return;
    }
    Job *job = job_create(call, task, params, name);
    if (job->params.failed)
        job_answer(job, answer_out_of_memory());
    else
        pool_submit(&server->pool, job);
}

/* The loop reads the small parameters only. Decoding the module and parsing the pipeline are a worker's business. */
static void handle_operation(Server *server, Call *call, Task task, Span json)
{
    OptimizeParams params;
    Answer refusal;
    Problem problem;
    if (!optimize_params_read(json, (Operation)task, &params, &problem))
        call_answer(call, answer_error(RPC_INVALID_PARAMS, "%s", problem.text));
    else if (!accepts_build_id(params.build_id, &refusal))
        call_answer(call, refusal);
    else
        submit(server, call, task, json, params.name);
    optimize_params_free(&params);
}

static void handle_optimize(Server *server, Call *call, Span params)
{
    handle_operation(server, call, TASK_OPTIMIZE, params);
}

static void handle_validate(Server *server, Call *call, Span params)
{
    handle_operation(server, call, TASK_VALIDATE, params);
}

static void handle_lint(Server *server, Call *call, Span params)
{
    handle_operation(server, call, TASK_LINT, params);
}

static void handle_symbolize(Server *server, Call *call, Span params)
{
    submit(server, call, TASK_SYMBOLIZE, params.data ? params : span_of("{}"), NULL);
}

typedef struct Method {
    const char *name;
    void (*handle)(Server *server, Call *call, Span params);
    const char *const *params; /* the names that it takes, or NULL if the handler checks them */
} Method;

static const char *const no_params[] = {NULL};
static const char *const initialize_params[] = {"token", "client", NULL};
static const char *const symbolize_params[] = {"module", "locations", "keepNames", NULL};

static const Method methods[] = {
    {"optimize", handle_optimize, NULL},
    {"validate", handle_validate, NULL},
    {"lint", handle_lint, NULL},
    {"symbolize", handle_symbolize, symbolize_params},
    {"initialize", handle_initialize, initialize_params},
    {"status", handle_status, no_params},
    {"shutdown", handle_shutdown, no_params},
};

static const Method *find_method(Span name)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (json_string_equals(name, methods[i].name))
            return &methods[i];
    }
    return NULL;
}

void methods_dispatch(Server *server, Call *call, const RpcRequest *request)
{
    Span name = request->method;
    const Method *method = find_method(name);
    Problem problem;
    if (!method)
        call_answer(call,
                    answer_error(RPC_METHOD_NOT_FOUND, "unknown method %.*s", json_quoted_length(name), name.data));
    else if (method->params && !rpc_check_params(request->params, method->params, &problem))
        call_answer(call, answer_error(RPC_INVALID_PARAMS, "%s", problem.text));
    else
        method->handle(server, call, request->params);
}
