/* spvopt status: asks a daemon how it is doing. */
#include "base/flags/command_line.h"
#include "base/utf8.h"
#include "clients/cli/inquiry.h"
#include "clients/output/messages.h"
#include "protocol/json.h"

#include <math.h>

enum {
    MILLISECONDS_PER_SECOND = 1000,
};

typedef struct StatusArguments {
    ConnectFlags connect;
    Endpoint endpoint;
    bool json;
} StatusArguments;

static bool check_request(CommandLine *line, Problem *problem)
{
    StatusArguments *request = line->arguments;
    return inquiry_resolve("status", &request->connect, &request->endpoint, problem);
}

/* A daemon's totals can outgrow json_count(). */
static double count_member(Span object, const char *name)
{
    double count = json_number(json_member(object, name));
    return isnan(count) ? 0 : count;
}

static void append_text_member(Buffer *out, Span object, const char *name)
{
    MemoryRegion memory = {0};
    const char *text = json_text(json_member(object, name), &memory);
    append_printable(out, span_of(text ? text : "?"));
    region_free(&memory);
}

static void describe_caches(Buffer *out, Span cache, Span redis)
{
    buffer_printf(out, "cache        %.0f hits, %.0f joins, %.0f misses, %.0f evictions, %.0f entries in %.0f bytes\n",
                  count_member(cache, "hits"), count_member(cache, "joins"), count_member(cache, "misses"),
                  count_member(cache, "evictions"), count_member(cache, "entries"), count_member(cache, "bytes"));
    if (!redis.data)
        return;
    bool is_up = span_equals(json_member(redis, "up"), "true");
    buffer_printf(out, "redis        %s, %.0f hits, %.0f misses, %.0f stores, %.0f corrupt, %.0f errors\n",
                  is_up ? "up" : "DOWN (see redis-down in the daemon's log)", count_member(redis, "hits"),
                  count_member(redis, "misses"), count_member(redis, "stores"), count_member(redis, "corrupt"),
                  count_member(redis, "errors"));
}

static void describe_status(Buffer *out, Span status)
{
    Span jobs = json_member(status, "jobs");
    Span workers = json_member(status, "workers");
    buffer_append_text(out, "spvoptd ");
    append_text_member(out, status, "version");
    buffer_append_text(out, " (build ");
    append_text_member(out, status, "buildId");
    buffer_printf(out, "), pid %.0f, up %.0f s%s\n", count_member(status, "pid"),
                  count_member(status, "uptimeMs") / MILLISECONDS_PER_SECOND,
                  span_equals(json_member(status, "draining"), "true") ? ", stopping" : "");
    buffer_printf(out, "connections  %.0f open\n", count_member(status, "connections"));
    buffer_printf(out, "requests     %.0f received\n", count_member(status, "requests"));
    buffer_printf(out, "jobs         %.0f queued, %.0f running, %.0f done, %.0f failed\n", count_member(jobs, "queued"),
                  count_member(jobs, "running"), count_member(jobs, "done"), count_member(jobs, "failed"));
    buffer_printf(out, "workers      %zu of %.0f alive, %.0f died\n", json_length(json_member(workers, "pids")),
                  count_member(workers, "configured"), count_member(workers, "died"));
    describe_caches(out, json_member(status, "cache"), json_member(status, "redis"));
}

static ExitStatus print_status(Span result, bool as_json)
{
    Buffer out = {0};
    if (as_json) {
        append_printable_json(&out, result);
        buffer_append_text(&out, "\n");
    } else {
        describe_status(&out, result);
    }
    return print_output(&out) ? STATUS_DONE : STATUS_USAGE_OR_IO;
}

static int show_status(const CommandLine *line)
{
    const StatusArguments *request = line->arguments;
    Answer answer = inquire(&request->endpoint, "status");
    ExitStatus status = answer.code == RPC_OK ? print_status(answer.json, request->json) : inquiry_failed(&answer);
    answer_free(&answer);
    return (int)status;
}

static void release_request(void *request)
{
    endpoint_free(&((StatusArguments *)request)->endpoint);
}

static const Flag flags[] = {
    {.heading = "Output"},
    {"--json", NULL, flag_switch, offsetof(StatusArguments, json),
     .help = "Print the daemon's whole answer as one line of JSON"},
    {.include = connect_flags, .offset = offsetof(StatusArguments, connect)},
    {0},
};

const Command status_command = {
    .name = "status",
    .summary = "Ask a daemon what it is doing",
    .usage = "[options]",
    .description = "Prints a daemon's build, uptime, connections, jobs, workers and cache. It starts no daemon.",
    .flags = flags,
    .size = sizeof(StatusArguments),
    .check = check_request,
    .run = show_status,
    .release = release_request,
};
