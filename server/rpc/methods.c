#include "server/rpc/methods.h"

#include "base/allocate.h"
#include "protocol/optimize_answer.h"
#include "server/net/connection.h"
#include "server/rpc/openrpc.h"
#include "server/rpc/publishing.h"
#include "server/rpc/session.h"
#include "server/rpc/status.h"

#include <assert.h>

/* A token has been dealt with before any call starts. */
static void handle_initialize(Server *server, Call *call, Span params)
{
    (void)params;
    call_answer(call, answer_result(initialize_result(server->config)));
}

static void handle_status(Server *server, Call *call, Span params)
{
    (void)params;
    call_answer(call, answer_result(status_result(server)));
}

static void handle_shutdown(Server *server, Call *call, Span params)
{
    (void)params;
    server_drain(server, "a client asked for it");
    call_answer(call, answer_result(cJSON_CreateNull()));
}

static void handle_cancel(Server *server, Call *call, Span params)
{
    (void)server;
    Span id = json_member(params, "id");
    if (id.data)
        session_cancel(call_connection(call), id);
    call_answer(call,
                id.data ? answer_result(cJSON_CreateNull()) : answer_error(RPC_INVALID_PARAMS, "\"id\" is missing"));
}

static bool accepts_module(const Config *config, Span module, Answer *refusal)
{
    if (!json_base64_exceeds(module, config->max_module_bytes))
        return true;
    *refusal = answer_limit_passed("the module is too large", "maxModuleBytes", config->max_module_bytes);
    return false;
}

/* The loop reads the small parameters only. Decoding the module and parsing the pipeline are a worker's business. */
static void handle_operation(Server *server, Call *call, JobKind kind, Span json)
{
    OptimizeParams params;
    const Handling *handling = &params.handling;
    Answer refusal;
    Problem problem;
    if (!optimize_params_read(json, (Operation)kind, &params, &problem))
        call_answer(call, answer_error(RPC_INVALID_PARAMS, "%s", problem.text));
    else if (!accepts_build_id(params.build_id, &refusal) || !accepts_module(server->config, params.module, &refusal) ||
             (handling->publish && !accepts_names(handling->channel, handling->name, &refusal)))
        call_answer(call, refusal);
    else
        session_request(call, &(JobSpec){kind, params.options, params.module}, handling);
    optimize_params_free(&params);
}

static void handle_optimize(Server *server, Call *call, Span params)
{
    handle_operation(server, call, JOB_OPTIMIZE, params);
}

static void handle_validate(Server *server, Call *call, Span params)
{
    handle_operation(server, call, JOB_VALIDATE, params);
}

static void handle_lint(Server *server, Call *call, Span params)
{
    handle_operation(server, call, JOB_LINT, params);
}

/* Somebody is looking at a crash. */
static void handle_symbolize(Server *server, Call *call, Span params)
{
    Answer refusal;
    if (json_type(params) != JSON_OBJECT)
        call_answer(call, answer_error(RPC_INVALID_PARAMS, "symbolize needs a \"module\" and \"locations\""));
    else if (accepts_module(server->config, json_member(params, "module"), &refusal))
        session_request(call, &(JobSpec){.kind = JOB_SYMBOLIZE, .json = params},
                        &(Handling){.priority = PRIORITY_INTERACTIVE});
    else
        call_answer(call, refusal);
}

static void handle_discover(Server *server, Call *call, Span params);

typedef enum Reach {
    REACH_ANY,
    REACH_STREAMS,
    REACH_LOCAL,
} Reach;

typedef struct Method {
    const char *name;
    void (*handle)(Server *server, Call *call, Span params);
    const char *const *params; /* the names that it takes, or NULL if the handler checks them */
    Reach reach;
} Method;

#define PARAMS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_PARAMS ((const char *const[]){NULL})

static const Method methods[] = {
    {"optimize", handle_optimize, NULL, REACH_ANY},
    {"validate", handle_validate, NULL, REACH_ANY},
    {"lint", handle_lint, NULL, REACH_ANY},
    {"symbolize", handle_symbolize, PARAMS("module", "locations", "keepNames"), REACH_ANY},
    {"$/cancelRequest", handle_cancel, PARAMS("id"), REACH_ANY},
    {"subscribe", handle_subscribe, PARAMS("pattern", "channel"), REACH_STREAMS},
    {"unsubscribe", handle_unsubscribe, PARAMS("pattern", "channel"), REACH_STREAMS},
    {"publishFailure", handle_publish_failure, PARAMS("name", "diagnostics", "channel"), REACH_ANY},
    {"initialize", handle_initialize, PARAMS("token", "client"), REACH_ANY},
    {"status", handle_status, NO_PARAMS, REACH_ANY},
    {"shutdown", handle_shutdown, NO_PARAMS, REACH_LOCAL},
    {"rpc.discover", handle_discover, NO_PARAMS, REACH_ANY},
};

static void handle_discover(Server *server, Call *call, Span params)
{
    (void)server;
    (void)params;
    cJSON *document = openrpc_document();
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        assert(openrpc_method(document, methods[i].name) && "openrpc.json lacks a method");
    call_answer(call, answer_result(document));
}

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
    ConnectionKind kind = call_connection(call)->kind;
    Problem problem;
    if (!method)
        call_answer(call,
                    answer_error(RPC_METHOD_NOT_FOUND, "unknown method %.*s", json_quoted_length(name), name.data));
    else if (method->reach == REACH_LOCAL && kind != CONNECTION_LOCAL)
        call_answer(call, answer_error(RPC_METHOD_NOT_FOUND, "%s works only on a Unix socket or stdio", method->name));
    else if (method->reach == REACH_STREAMS && kind == CONNECTION_POST)
        call_answer(call,
                    answer_error(RPC_METHOD_NOT_FOUND, "%s needs a stream, and does not work over HTTP", method->name));
    else if (method->params && !rpc_check_params(request->params, method->params, &problem))
        call_answer(call, answer_error(RPC_INVALID_PARAMS, "%s", problem.text));
    else
        method->handle(server, call, request->params);
}
