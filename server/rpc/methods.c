#include "server/rpc/methods.h"

#include "protocol/answer/operations.h"
#include "server/rpc/request.h"

#define NULL_RESULT ((Answer){.json = span_of("null")})

static void handle_shutdown(Call *call, Span params)
{
    (void)params;
    call_service(call)->shut_down(call_service(call)->owner);
    call_answer(call, NULL_RESULT);
}

static void handle_cancel(Call *call, Span params)
{
    Span id = json_member(params, "id");
    if (id.data)
        requests_cancel(call_connection(call), id);
    call_answer(call, id.data ? NULL_RESULT : answer_error(RPC_INVALID_PARAMS, "\"id\" is missing"));
}

static bool accepts_module(const Call *call, Span module, Answer *refusal)
{
    size_t limit = call_service(call)->config->max_module_bytes;
    if (!json_base64_exceeds(module, limit))
        return true;
    *refusal = answer_limit_passed("the module is too large", "maxModuleBytes", limit);
    return false;
}

static void start_operation(Call *call, JobKind kind, const OptimizeParams *params)
{
    JobSpec spec = {kind, params->options, params->module};
    spec.options.reflection |= params->handling.publish; /* subscribers need it, whatever the publisher wants */
    request_start(call, &spec, &params->handling);
}

/* The loop reads the small parameters only. Decoding the module and parsing the pipeline are a worker's business. */
static void handle_operation(Call *call, JobKind kind, Span json)
{
    OptimizeParams params;
    const Handling *handling = &params.handling;
    Answer refusal;
    Problem problem;
    if (!optimize_params_read(json, (Operation)kind, &params, &problem))
        call_answer(call, answer_error(RPC_INVALID_PARAMS, "%s", problem.text));
    else if (!accepts_build_id(params.build_id, &refusal) || !accepts_module(call, params.module, &refusal) ||
             (handling->publish && !accepts_names(handling->channel, handling->name, &refusal)))
        call_answer(call, refusal);
    else
        start_operation(call, kind, &params);
    optimize_params_free(&params);
}

/* Somebody is looking at a crash. */
static void handle_symbolize(Call *call, Span params)
{
    Answer refusal;
    if (json_type(params) != JSON_OBJECT)
        call_answer(call, answer_error(RPC_INVALID_PARAMS, "symbolize needs a \"module\" and \"locations\""));
    else if (accepts_module(call, json_member(params, "module"), &refusal))
        request_start(call, &(JobSpec){.kind = JOB_SYMBOLIZE, .json = params},
                      &(Handling){.priority = PRIORITY_INTERACTIVE});
    else
        call_answer(call, refusal);
}

typedef enum Availability {
    ANYWHERE,
    ON_STREAMS,
    ON_LOCAL_STREAMS,
} Availability;

typedef struct Method {
    const char *name;
    void (*handle)(Call *call, Span params); /* NULL for an operation, which checks its own parameters */
    const char *const *params;               /* the names that it takes */
    Availability availability;
    JobKind operation;
} Method;

#define PARAMS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_PARAMS ((const char *const[]){NULL})

static const Method methods[] = {
    {"optimize", .operation = JOB_OPTIMIZE},
    {"validate", .operation = JOB_VALIDATE},
    {"lint", .operation = JOB_LINT},
    {"symbolize", handle_symbolize, PARAMS("module", "locations", "keepNames"), .availability = ANYWHERE},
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

void methods_dispatch(Call *call, const RpcRequest *request)
{
    Span name = request->method;
    const Method *method = find_method(name);
    ConnectionKind kind = call_connection(call)->kind;
    Problem problem;
    if (!method)
        call_answer(call,
                    answer_error(RPC_METHOD_NOT_FOUND, "unknown method %.*s", json_quoted_length(name), name.data));
    else if (method->availability == ON_LOCAL_STREAMS && kind != CONNECTION_LOCAL)
        call_answer(call, answer_error(RPC_METHOD_NOT_FOUND, "%s works only on a Unix socket or stdio", method->name));
    else if (method->availability == ON_STREAMS && kind == CONNECTION_POST)
        call_answer(call,
                    answer_error(RPC_METHOD_NOT_FOUND, "%s needs a stream, and does not work over HTTP", method->name));
    else if (!method->handle)
        handle_operation(call, method->operation, request->params);
    else if (!rpc_check_params(request->params, method->params, &problem))
        call_answer(call, answer_error(RPC_INVALID_PARAMS, "%s", problem.text));
    else
        method->handle(call, request->params);
}
