#include "server/metrics.h"

#include "opt/optimize.h"

#include <inttypes.h>

/* No name or label comes from a client, so nothing here needs escaping. */
static void describe(Buffer *out, const char *name, const char *type, const char *help)
{
    buffer_printf(out, "# HELP spvopt_%s %s\n# TYPE spvopt_%s %s\n", name, help, name, type);
}

static void print_labelled(Buffer *out, const char *name, const char *label, const char *text, uint64_t value)
{
    buffer_printf(out, "spvopt_%s{%s=\"%s\"} %" PRIu64 "\n", name, label, text, value);
}

static void print_gauge(Buffer *out, const char *name, uint64_t value, const char *help)
{
    describe(out, name, "gauge", help);
    buffer_printf(out, "spvopt_%s %" PRIu64 "\n", name, value);
}

static void print_counter(Buffer *out, const char *name, uint64_t value, const char *help)
{
    describe(out, name, "counter", help);
    buffer_printf(out, "spvopt_%s %" PRIu64 "\n", name, value);
}

static void print_process(Buffer *out, const Server *server)
{
    describe(out, "build_info", "gauge", "The daemon's version and build id.");
    buffer_printf(out, "spvopt_build_info{version=\"%s\",build_id=\"%s\"} 1\n", optimizer_version(),
                  optimizer_build_id());
    print_gauge(out, "uptime_seconds", (uv_now(&server->loop) - server->started_at) / 1000, "Time since the start.");
    print_gauge(out, "draining", server->draining, "1 while the daemon is stopping.");
    size_t resident = 0;
    if (uv_resident_set_memory(&resident) == 0)
        print_gauge(out, "resident_memory_bytes", resident, "The daemon's memory, without its workers'.");
}

static void print_traffic(Buffer *out, const Server *server)
{
    const Traffic *traffic = &server->traffic;
    print_gauge(out, "connections", server->connection_count, "Open connections.");
    print_gauge(out, "max_connections", server->config->max_connections, "The most that may be open.");
    print_counter(out, "connections_total", traffic->connections, "Connections accepted.");
    describe(out, "refusals_total", "counter", "Peers that were refused or cut off.");
    for (size_t i = 0; i < REFUSAL_COUNT; i++)
        print_labelled(out, "refusals_total", "reason", refusal_names[i], traffic->refusals[i]);
    print_counter(out, "received_bytes_total", traffic->received_bytes, "Bytes from clients, after decryption.");
    print_counter(out, "sent_bytes_total", traffic->sent_bytes, "Bytes to clients, before encryption.");
    print_counter(out, "requests_total", server->counters.requests, "JSON-RPC requests and notifications.");
}

void metrics_print(Buffer *out, const Server *server)
{
    print_process(out, server);
    print_traffic(out, server);
}
