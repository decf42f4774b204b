/* The daemon's settings, as the flags that fill a Config. */
#include "base/allocate.h"
#include "base/os/sockets.h"
#include "server/config/config.h"

#define FIELD(name) offsetof(Config, name)

enum {
    GIB = 1 << 30,
    DAY = 24 * 60 * 60,
};

static bool add_address(const GivenFlag *given)
{
    Config *config = given->field;
    Address address;
    Problem cause;
    if (!address_parse(given->text, &address, &cause))
        return refuse(given->problem, "%s is wrong: %s", given->flag->name, cause.text);
    config->addresses = reallocate(config->addresses, (config->address_count + 1) * sizeof address);
    config->addresses[config->address_count++] = address;
    return true;
}

const Flag settings[] = {
    {.heading = "Listening"},
    {"--listen", "ADDRESS", add_address,
     .help = LOCAL_ADDRESS_FORM ", or tcp://, tls://, http:// or https:// with HOST:PORT. May be repeated"},
    {"--stdio", "BOOL", flag_switch, FIELD(stdio), .form = VALUE_OPTIONAL,
     .help = "Serve one client on stdin and stdout, and stop when it is done"},
    {"--token-file", "FILE", flag_text, FIELD(token_file),
     .help = "The token that network clients must show, or several, one a line"},
    {"--tls-cert", "FILE", flag_text, FIELD(tls_cert), .help = "The PEM certificate for TLS, followed by its chain"},
    {"--tls-key", "FILE", flag_text, FIELD(tls_key), .help = "Its PEM private key, unencrypted"},
    {"--allow-plaintext", "BOOL", flag_switch, FIELD(allow_plaintext), .form = VALUE_OPTIONAL,
     .help = "Let tcp:// and http:// listen beyond loopback"},

    {.heading = "Limits"},
    /* A module of 64 MiB is 86 MiB of base64, and more if that is escaped. */
    {"--max-message-bytes", "SIZE", flag_bytes, FIELD(max_message_bytes), .initial = "128MiB", .least = 1, .most = GIB,
     .help = "Refuse longer messages and HTTP bodies"},
    {"--max-module-bytes", "SIZE", flag_bytes, FIELD(max_module_bytes), .initial = "80MiB", .least = 1, .most = GIB,
     .help = "Refuse larger modules"},
    {"--max-json-depth", "N", flag_number, FIELD(max_json_depth), .initial = "64", .least = 5, .most = 64,
     .help = "Refuse JSON that nests deeper"},
    {"--max-connections", "N", flag_number, FIELD(max_connections), .initial = "4096", .least = 1, .most = 1 << 20,
     .help = "Turn further clients away"},
    {"--max-buffered-bytes", "SIZE", flag_bytes, FIELD(max_buffered_bytes), .initial = "1GiB", .least = 1 << 20,
     .help = "Memory for all clients' requests and unread replies"},
    {"--stall-seconds", "N", flag_number, FIELD(stall_seconds), .initial = "10", .least = 1, .most = DAY,
     .help = "Close a connection that keeps others waiting for that memory"},
    {"--idle-seconds", "N", flag_number, FIELD(idle_seconds), .initial = "600", .most = 365 * DAY,
     .help = "Close a connection that is idle this long; 0 is never"},
    {"--token-seconds", "N", flag_number, FIELD(token_seconds), .initial = "5", .least = 1, .most = 3600,
     .help = "Time for a network client to show its token"},

    {.heading = "Jobs"},
    {"--workers", "N", flag_number, FIELD(workers), .least = 1, .most = 1024,
     .help = "Jobs that run at once (default: one for each CPU)"},
    {"--max-job-ms", "N", flag_number, FIELD(max_job_ms), .initial = "120000", .least = 1, .most = DAY * 1000,
     .help = "Stop a job that runs longer"},
    {"--max-job-memory-bytes", "SIZE", flag_bytes, FIELD(max_job_memory_bytes), .initial = "4GiB",
     .help = "Stop a job that needs more memory; 0 is no limit"},
    {"--max-queued-jobs", "N", flag_number, FIELD(max_queued_jobs), .initial = "16384", .least = 1, .most = 1 << 24,
     .help = "Answer 'busy' when this many jobs of one priority wait"},
    {"--max-published-bytes", "SIZE", flag_bytes, FIELD(max_published_bytes), .initial = "256MiB",
     .help = "Memory for the modules kept for subscribers"},

    {.heading = "Cache"},
    {"--cache-bytes", "SIZE", flag_bytes, FIELD(cache_bytes), .initial = "256MiB",
     .help = "Memory for cached results; 0 is none"},
    {"--redis", "URL", flag_text, FIELD(redis_url), .help = "Share results through this Redis or Valkey"},
    {"--redis-expiry-seconds", "N", flag_number, FIELD(redis_expiry_seconds), .initial = "604800", .least = 1,
     .most = 3650 * DAY, .help = "How long Redis keeps a result"},
    {"--redis-timeout-ms", "N", flag_number, FIELD(redis_timeout_ms), .initial = "250", .least = 1, .most = 600000,
     .help = "How long a job waits for Redis"},

    {.heading = "Operation"},
    {"--drain-seconds", "N", flag_number, FIELD(drain_seconds), .initial = "30", .least = 1, .most = DAY,
     .help = "When stopping, wait this long for work in hand"},
    {"--exit-when-idle", "SECONDS", flag_number, FIELD(exit_when_idle_seconds), .initial = "0", .most = 365 * DAY,
     .help = "Stop after this long without a connection; 0 is never"},
    {"--log-format", "text|json", flag_choice, FIELD(log_format), .initial = "text",
     .help = "A sentence or a JSON object for each line of the log"},
    {"--log-level", "error|warning|info|debug", flag_choice, FIELD(log_level), .initial = "info",
     .help = "The most detailed level that is logged"},
    {0},
};
