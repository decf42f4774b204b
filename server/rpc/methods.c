#include "server/rpc/methods.h"

#include "protocol/answer/operations.h"
#include "server/rpc/request.h"

#include <string.h>

#define NULL_RESULT ((Answer){.json = span_of("null")})

static void handle_shutdown(Call *call, const Params *params)
{
    (void)params;
    call_service(call)->shut_down(call_service(call)->owner);
    call_answer(call, NULL_RESULT);
}

static void handle_cancel(Call *call, const Params *params)
{
    Span id = param(params, "id");
    if (id.data)
        requests_cancel(call_connection(call), id);
    call_answer(call, id.data ? NULL_RESULT : answer_error(RPC_INVALID_PARAMS, "\"id\" is missing"));
}

typedef enum Availability {
    ANYWHERE,
    ON_STREAMS,
    ON_LOCAL_STREAMS,
} Availability;

typedef struct Method {
    const char *name;
    void (*handle)(Call *call, const Params *params); /* NULL for a job */
    const char *const *params; /* the names that it takes; NULL for an operation, which checks its own */
    Availability availability;
    JobKind job;
} Method;

#define PARAMS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_PARAMS ((const char *const[]){NULL})

static const Method methods[] = {
    {"optimize", .job = JOB_OPTIMIZE},
    {"validate", .job = JOB_VALIDATE},
    {"lint", .job = JOB_LINT},
    {"symbolize", NULL, PARAMS("module", "locations", "keepNames"), .job = JOB_SYMBOLIZE},
    {"$/cancelRequest", handle_cancel, PARAMS("id"), .availability = ANYWHERE},
    {"subscribe", handle_subscribe, PARAMS("pattern", "channel"), .availability = ON_STREAMS},
    {"unsubscribe", handle_unsubscribe, PARAMS("pattern", "channel"), .availability = ON_STREAMS},
    {"subscriptions", handle_subscriptions, PARAMS("channel"), .availability = ANYWHERE},
    {"publishFailure", handle_publish_failure, PARAMS("name", "diagnostics", "channel"), .availability = ANYWHERE},
    {"unpublish", handle_unpublish, PARAMS("name", "channel"), .availability = ANYWHERE},
    {"initialize", handle_initialize, PARAMS("token", "client"), .availability = ANYWHERE},
    {"status", handle_status, NO_PARAMS, .availability = ANYWHERE},
    {"shutdown", handle_shutdown, NO_PARAMS, .availability = ON_LOCAL_STREAMS},
    {"rpc.discover", handle_discover, NO_PARAMS, .availability = ANYWHERE},
};

static const Method *find_method(Span name)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (json_string_equals(name, methods[i].name))
            return &methods[i];
    }
    return NULL;
}

Span param(const Params *params, const char *name)
{
    size_t index = 0;
    while (strcmp(params->names[index], name) != 0)
        index++;
    return params->values[index];
}

static bool accepts_module(const Config *config, Span module, Answer *refusal)
{
    if (!json_base64_exceeds(module, config->max_module_bytes))
        return true;
    *refusal = answer_limit_passed("the module is too large", "maxModuleBytes", config->max_module_bytes);
    return false;
}

static void write_spec(Invocation *invocation, const JobSpec *spec, Buffer *storage)
{
    invocation->spec = buffer_take(storage);
    job_spec_write_in_place(&invocation->spec, spec);
}

/* Only the small parameters are read. Decoding the module and parsing the pipeline are a worker's business. */
static void read_operation(Invocation *invocation, Span json, const Config *config, Buffer *storage)
{
    JobKind kind = invocation->method->job;
    OptimizeParams *job = &invocation->job;
    const Handling *handling = &job->handling;
    Answer *refusal = &invocation->refusal;
    Problem problem;
    if (!optimize_params_read(json, (Operation)kind, job, &problem)) {
        *refusal = answer_error(RPC_INVALID_PARAMS, "%s", problem.text);
    } else if (accepts_build_id(job->build_id, refusal) && accepts_module(config, job->module, refusal) &&
               (!handling->publish || accepts_names(handling->channel, handling->name, refusal))) {
        job->options.reflection |= handling->publish; /* subscribers need it, whatever the publisher wants */
        write_spec(invocation, &(JobSpec){kind, job->options, job->module}, storage);
    }
}

static void read_symbolize(Invocation *invocation, Span json, const Config *config, Buffer *storage)
{
    invocation->job.handling.priority = PRIORITY_INTERACTIVE; /* somebody is looking at a crash */
    if (json_type(json) != JSON_OBJECT)
        invocation->refusal = answer_error(RPC_INVALID_PARAMS, "symbolize needs a \"module\" and \"locations\"");
    else if (accepts_module(config, param(&invocation->params, "module"), &invocation->refusal))
        write_spec(invocation, &(JobSpec){.kind = JOB_SYMBOLIZE, .json = json}, storage);
}

void invocation_read(Invocation *invocation, const RpcRequest *request, const Connection *connection, Buffer *storage)
{
    Span name = request->method;
    const Method *method = invocation->method = find_method(name);
    const Config *config = connection->service->config;
    Answer *refusal = &invocation->refusal;
    Problem problem;
    invocation->params.names = method ? method->params : NULL;
    if (!method)
        *refusal = answer_error(RPC_METHOD_NOT_FOUND, "unknown method %.*s", json_quoted_length(name), name.data);
    else if (method->availability == ON_LOCAL_STREAMS && connection->kind != CONNECTION_LOCAL)
        *refusal = answer_error(RPC_METHOD_NOT_FOUND, "%s works only on a Unix socket or stdio", method->name);
    else if (method->availability == ON_STREAMS && connection->kind == CONNECTION_POST)
        *refusal = answer_error(RPC_METHOD_NOT_FOUND, "%s needs a stream, and does not work over HTTP", method->name);
    else if (!method->params)
        read_operation(invocation, request->params, config, storage);
    else if (!rpc_read_params(request->params, method->params, invocation->params.values, &problem))
        *refusal = answer_error(RPC_INVALID_PARAMS, "%s", problem.text);
    else if (!method->handle)
        read_symbolize(invocation, request->params, config, storage);
}

void invocation_run(Invocation *invocation, Call *call)
{
    const Method *method = invocation->method;
    if (invocation->refusal.code != RPC_OK)
        call_answer(call, invocation->refusal);
    else if (method->availability == ON_STREAMS && !connection_is_open(call_connection(call)))
        call_answer(call, NULL_RESULT); /* its subscriptions ended while the message was parsed */
    else if (method->handle)
        method->handle(call, &invocation->params);
    else
        request_start(call, method->job, &invocation->spec, &invocation->job.handling);
    buffer_free(&invocation->spec);
    optimize_params_free(&invocation->job);
}
