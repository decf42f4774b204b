#include "clients/cli/status.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/utf8.h"
#include "clients/flags/connect_flags.h"
#include "clients/link/rpc_client.h"
#include "clients/output/exit_status.h"
#include "clients/output/messages.h"
#include "protocol/members.h"

#include <stdlib.h>

enum {
    PATIENCE_MS = 20000,
    MILLISECONDS_PER_SECOND = 1000,
};

typedef struct Request {
    ConnectFlags connect;
    Endpoint endpoint;
    bool json;
} Request;

typedef struct Inquiry {
    RpcClient *client;
    Answer answer;
} Inquiry;

static bool check_request(CommandLine *line, Problem *problem)
{
    Request *request = line->arguments;
    if (!connect_flags_resolve(&request->connect, &request->endpoint, problem))
        return false;
    /* Asking about the "auto" daemon is no reason to start it. */
    free(request->endpoint.auto_build_id);
    request->endpoint.auto_build_id = NULL;
    return request->endpoint.text ||
           refuse(problem, "status needs a daemon: add --connect=ADDRESS, or set $SPVOPT_SERVER");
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

static Answer fetch_status(const Endpoint *endpoint)
{
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status < 0)
        return no_listener_error(endpoint, uv_strerror(status));
    RpcClientSettings settings = {endpoint, "spvopt", .timeout_ms = PATIENCE_MS, .timeout_cause = "it is silent"};
    Inquiry inquiry = {.client = require_memory(rpc_client_open(&loop, settings))};
    RpcCall call = {"status", print_params, on_answered, .context = &inquiry};
    rpc_client_call(inquiry.client, &call);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    return inquiry.answer;
}

/* A daemon's totals can outgrow number_member(). */
static double count_member(const cJSON *object, const char *name)
{
    return cJSON_IsNumber(member(object, name)) ? member(object, name)->valuedouble : 0;
}

static void describe_caches(Buffer *out, const cJSON *cache, const cJSON *redis)
{
    buffer_printf(out, "cache        %.0f hits, %.0f joins, %.0f misses, %.0f evictions, %.0f entries in %.0f bytes\n",
                  count_member(cache, "hits"), count_member(cache, "joins"), count_member(cache, "misses"),
                  count_member(cache, "evictions"), count_member(cache, "entries"), count_member(cache, "bytes"));
    if (!redis)
        return;
    bool is_up = cJSON_IsTrue(member(redis, "up"));
    buffer_printf(out, "redis        %s, %.0f hits, %.0f misses, %.0f stores, %.0f corrupt, %.0f errors\n",
                  is_up ? "up" : "DOWN (see redis-down in the daemon's log)", count_member(redis, "hits"),
                  count_member(redis, "misses"), count_member(redis, "stores"), count_member(redis, "corrupt"),
                  count_member(redis, "errors"));
}

static void describe_status(Buffer *out, const cJSON *status)
{
    const cJSON *jobs = member(status, "jobs");
    const cJSON *workers = member(status, "workers");
    buffer_append_text(out, "spvoptd ");
    append_printable(out, span_of(text_member(status, "version", "?")));
    buffer_append_text(out, " (build ");
    append_printable(out, span_of(text_member(status, "buildId", "?")));
    buffer_printf(out, "), pid %.0f, up %.0f s%s\n", count_member(status, "pid"),
                  count_member(status, "uptimeMs") / MILLISECONDS_PER_SECOND,
                  cJSON_IsTrue(member(status, "draining")) ? ", stopping" : "");
    buffer_printf(out, "connections  %.0f open\n", count_member(status, "connections"));
    buffer_printf(out, "requests     %.0f received\n", count_member(status, "requests"));
    buffer_printf(out, "jobs         %.0f queued, %.0f running, %.0f done, %.0f failed\n", count_member(jobs, "queued"),
                  count_member(jobs, "running"), count_member(jobs, "done"), count_member(jobs, "failed"));
    buffer_printf(out, "workers      %d of %.0f alive, %.0f died\n", cJSON_GetArraySize(member(workers, "pids")),
                  count_member(workers, "configured"), count_member(workers, "died"));
    describe_caches(out, member(status, "cache"), member(status, "redis"));
}

static ExitStatus print_status(const cJSON *result, bool as_json)
{
    Buffer out = {0};
    if (as_json) {
        append_json(&out, result);
        buffer_append_text(&out, "\n");
    } else {
        describe_status(&out, result);
    }
    int status = out.failed ? UV_ENOMEM : file_write_all(STANDARD_OUTPUT, buffer_span(&out));
    buffer_free(&out);
    if (status < 0)
        print_error("cannot write to stdout: %s", uv_strerror(status));
    return status < 0 ? STATUS_USAGE_OR_IO : STATUS_DONE;
}

static int show_status(const CommandLine *line)
{
    const Request *request = line->arguments;
    Answer answer = fetch_status(&request->endpoint);
    ExitStatus status = error_is_passing(&answer) ? STATUS_RETRY : STATUS_USAGE_OR_IO;
    if (answer.code == RPC_OK)
        status = print_status(answer.body, request->json);
    else
        print_error("%s", error_message(&answer));
    answer_free(&answer);
    return (int)status;
}

static void release_request(void *request)
{
    endpoint_free(&((Request *)request)->endpoint);
}

static const Flag flags[] = {
    {.heading = "Output"},
    {"--json", NULL, flag_switch, offsetof(Request, json),
     .help = "Print the daemon's whole answer as one line of JSON"},
    {.include = connect_flags, .offset = offsetof(Request, connect)},
    {0},
};

const Command status_command = {
    .name = "status",
    .summary = "Ask a daemon what it is doing",
    .usage = "[options]",
    .description = "Prints a daemon's build, uptime, connections, jobs, workers and cache. It starts no daemon.",
    .flags = flags,
    .size = sizeof(Request),
    .check = check_request,
    .run = show_status,
    .release = release_request,
};
