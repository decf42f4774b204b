#include "clients/cli/inquiry.h"

#include "base/allocate.h"
#include "clients/link/rpc_client.h"
#include "clients/output/messages.h"

#include <stdlib.h>

enum {
    PATIENCE_MS = 20000,
};

typedef struct Inquiry {
    RpcClient *client;
    Answer answer;
} Inquiry;

bool inquiry_resolve(const char *name, const ConnectFlags *flags, Endpoint *endpoint, Problem *problem)
{
    if (!connect_flags_resolve(flags, endpoint, problem))
        return false;
    /* Asking about the "auto" daemon is no reason to start it. */
    free(endpoint->auto_build_id);
    endpoint->auto_build_id = NULL;
    return endpoint->text || refuse(problem, "%s needs a daemon: add --connect=ADDRESS, or set $SPVOPT_SERVER", name);
}

static void on_answered(void *context, Answer answer)
{
    Inquiry *inquiry = context;
    inquiry->answer = answer;
    rpc_client_close(inquiry->client);
}

static void print_params(void *context, Buffer *out)
{
    (void)context;
    buffer_append_text(out, "{}");
}

Answer inquire(const Endpoint *endpoint, const char *method)
{
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status < 0)
        return no_listener_error(endpoint, uv_strerror(status));
    RpcClientSettings settings = {endpoint, "spvopt", .timeout_ms = PATIENCE_MS, .timeout_cause = "it is silent"};
    Inquiry inquiry = {.client = require_memory(rpc_client_open(&loop, settings))};
    RpcCall call = {method, print_params, on_answered, .context = &inquiry};
    rpc_client_call(inquiry.client, &call);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    return inquiry.answer;
}

ExitStatus inquiry_failed(const Answer *error)
{
    print_error("%s", error->message);
    return error_is_passing(error) ? STATUS_RETRY : STATUS_USAGE_OR_IO;
}
