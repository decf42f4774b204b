#include "server/config/settings.h"

#include "base/allocate.h"
#include "base/os/cpu_quota.h"
#include "server/telemetry/log.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#define FIELD(name) offsetof(Config, name)
#define GIB ((size_t)1 << 30)
#define NO_MOST (SIZE_MAX / 2)

enum {
    DAY = 24 * 60 * 60,
    HELP_COLUMN = 32,
};

static const Setting settings[] = {
    {"listen", "ADDRESS", SETTING_ADDRESS, 0, NULL,
     "unix:PATH, or tcp://, tls://, http:// or https:// with HOST:PORT. May be repeated", .heading = "Listening"},
    {"stdio", NULL, SETTING_SWITCH, FIELD(stdio), NULL,
     .help = "Serve one client on stdin and stdout, and stop when it is done"},
    {"token-file", "FILE", SETTING_PATH, FIELD(token_file), NULL,
     .help = "The token that network clients must show, or several, one a line"},
    {"tls-cert", "FILE", SETTING_PATH, FIELD(tls_cert), NULL, .help = "The PEM certificate chain for TLS"},
    {"tls-key", "FILE", SETTING_PATH, FIELD(tls_key), NULL, .help = "Its PEM private key"},
    {"allow-plaintext", NULL, SETTING_SWITCH, FIELD(allow_plaintext), NULL,
     .help = "Let tcp:// and http:// listen beyond loopback"},

    /* A module of 64 MiB is 86 MiB of base64, and more if that is escaped. */
    {"max-message-bytes", "SIZE", SETTING_BYTES, FIELD(max_message_bytes), "128MiB", "Refuse longer messages", 1, GIB,
     .heading = "Limits"},
    {"max-module-bytes", "SIZE", SETTING_BYTES, FIELD(max_module_bytes), "80MiB", "Refuse larger modules", 1,
     .most = GIB},
    {"max-json-depth", "N", SETTING_NUMBER, FIELD(max_json_depth), "64", "Refuse JSON that nests deeper", 5,
     .most = 64},
    {"max-connections", "N", SETTING_NUMBER, FIELD(max_connections), "4096", "Turn further clients away", 1,
     .most = 1 << 20},
    {"max-buffered-bytes", "SIZE", SETTING_BYTES, FIELD(max_buffered_bytes), "1GiB",
     "Stop reading when all clients' messages take this much", 1 << 20, .most = NO_MOST},
    {"stall-seconds", "N", SETTING_NUMBER, FIELD(stall_seconds), "10",
     "Close a connection that keeps others waiting for that memory", 1, .most = DAY},
    {"idle-seconds", "N", SETTING_NUMBER, FIELD(idle_seconds), "600",
     "Close a connection that is idle this long; 0 is never", 0, .most = (size_t)365 * DAY},
    {"token-seconds", "N", SETTING_NUMBER, FIELD(token_seconds), "5", "Time for a network client to show its token", 1,
     .most = 3600},

    {"workers", "N", SETTING_NUMBER, FIELD(workers), NULL, "Jobs that run at once (default: one for each CPU)", 1, 1024,
     .heading = "Jobs"},
    {"max-job-ms", "N", SETTING_NUMBER, FIELD(max_job_ms), "120000", "Stop a job that runs longer", 1,
     .most = (size_t)DAY * 1000},
    {"max-job-memory-bytes", "SIZE", SETTING_BYTES, FIELD(max_job_memory_bytes), "4GiB",
     "Stop a job that needs more memory; 0 is no limit", 0, .most = NO_MOST},
    {"max-queued-jobs", "N", SETTING_NUMBER, FIELD(max_queued_jobs), "16384", "Answer 'busy' when this many jobs wait",
     1, .most = 1 << 24},
    {"max-published-bytes", "SIZE", SETTING_BYTES, FIELD(max_published_bytes), "256MiB",
     "Memory for the modules kept for subscribers", 0, .most = NO_MOST},

    {"cache-bytes", "SIZE", SETTING_BYTES, FIELD(cache_bytes), "256MiB", "Memory for cached results; 0 is none", 0,
     NO_MOST, .heading = "Cache"},
    {"redis", "URL", SETTING_TEXT, FIELD(redis_url), NULL, .help = "Share results through this Redis or Valkey"},
    {"redis-expiry-seconds", "N", SETTING_NUMBER, FIELD(redis_expiry_seconds), "604800",
     "How long Redis keeps a result", 1, .most = (size_t)3650 * DAY},
    {"redis-timeout-ms", "N", SETTING_NUMBER, FIELD(redis_timeout_ms), "250", "How long to wait for Redis", 1,
     .most = 600000},

    {"drain-seconds", "N", SETTING_NUMBER, FIELD(drain_seconds), "30", "When stopping, wait this long for work in hand",
     1, DAY, .heading = "Operation"},
    {"exit-when-idle", "SECONDS", SETTING_NUMBER, FIELD(exit_when_idle_seconds), "0",
     "Stop after this long without a client; 0 is never", 0, .most = (size_t)365 * DAY},
    {"log-format", "FORMAT", SETTING_CHOICE, FIELD(log_format), "text", "text or json", .choices = log_format_names},
    {"log-level", "LEVEL", SETTING_CHOICE, FIELD(log_level), "info", "error, warning, info or debug",
     .choices = log_level_names},
};

const Setting *setting_find(Span name)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (span_equals(name, settings[i].name))
            return &settings[i];
    }
    return NULL;
}

static bool find_word(const char *const *words, const char *text, size_t *index)
{
    for (*index = 0; words[*index]; (*index)++) {
        if (span_equals_in_any_case(span_of(text), words[*index]))
            return true;
    }
    return false;
}

static bool read_switch(const char *text, bool *value, Problem *problem)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    size_t index = 0;
    if (!find_word(words, text, &index))
        return refuse(problem, "needs true or false, not '%s'", text);
    *value = index % 2 == 1;
    return true;
}

static bool read_choice(const Setting *setting, const char *text, size_t *value, Problem *problem)
{
    size_t index = 0;
    if (!find_word(setting->choices, text, &index))
        return refuse(problem, "needs %s, not '%s'", setting->help, text);
    *value = index;
    return true;
}

/* Every spelling of a unit is a power of 1,024. A size that does not fit becomes SIZE_MAX. */
static bool read_size(const char *text, size_t *value)
{
    static const char *const units[] = {"", "b", "bytes", "k", "kb", "kib", "m", "mb", "mib", "g", "gb", "gib", NULL};
    enum {
        SPELLINGS = 3
    };
    Span digits = {text, strspn(text, "0123456789")};
    size_t unit = 0;
    if (!span_to_size(digits, value) || !find_word(units, span_trim_start(span_of(text + digits.size)).data, &unit))
        return false;
    size_t shift = unit / SPELLINGS * 10;
    *value = *value > SIZE_MAX >> shift ? SIZE_MAX : *value << shift;
    return true;
}

static bool read_number(const Setting *setting, const char *text, size_t *value, Problem *problem)
{
    bool is_size = setting->kind == SETTING_BYTES;
    bool is_number = is_size ? read_size(text, value) : span_to_size(span_of(text), value);
    if (is_number && *value >= setting->least && *value <= setting->most)
        return true;
    if (is_size && (!is_number || setting->most == NO_MOST))
        return refuse(problem, "needs a size such as 65536, 512KiB, 64MiB or 2GiB, not '%s'", text);
    return refuse(problem, "needs a whole number from %zu to %zu, not '%s'", setting->least, setting->most, text);
}

static bool add_address(Config *config, const char *text, Problem *problem)
{
    Address address;
    Problem cause;
    if (!address_parse(text, &address, &cause))
        return refuse(problem, "is wrong: %s", cause.text);
    config->addresses = reallocate(config->addresses, (config->address_count + 1) * sizeof address);
    config->addresses[config->address_count++] = address;
    return true;
}

bool setting_apply(const Setting *setting, const char *value, Config *config, Problem *problem)
{
    void *field = (char *)config + setting->offset;
    if (!*value)
        return refuse(problem, "needs a value");
    switch (setting->kind) {
    case SETTING_SWITCH:
        return read_switch(value, field, problem);
    case SETTING_NUMBER:
    case SETTING_BYTES:
        return read_number(setting, value, field, problem);
    case SETTING_CHOICE:
        return read_choice(setting, value, field, problem);
    case SETTING_ADDRESS:
        return add_address(config, value, problem);
    case SETTING_TEXT:
    case SETTING_PATH:
        *(const char **)field = value;
        break;
    }
    return true;
}

void settings_apply_defaults(Config *config)
{
    config->workers = default_worker_count();
    for (const Setting *setting = settings; setting < settings + COUNT_OF(settings); setting++) {
        Problem problem;
        bool is_valid = !setting->initial || setting_apply(setting, setting->initial, config, &problem);
        assert(is_valid);
        (void)is_valid;
    }
}

static void print_flag(const char *name, const char *placeholder, const char *help, const char *initial)
{
    int width = printf("  --%s%s%s", name, placeholder ? "=" : "", placeholder ? placeholder : "");
    printf("%*s%s", HELP_COLUMN - width, "", help);
    if (initial)
        printf(" (default: %s)", initial);
    printf("\n");
}

void settings_print_help(void)
{
    printf("Usage: spvoptd [--listen ADDRESS]... [--stdio] [options]\n"
           "\n"
           "Optimizes SPIR-V for clients that speak JSON-RPC 2.0. With neither --listen nor --stdio, it listens on\n"
           "spvopt.sock in the user's runtime folder.\n");
    for (const Setting *setting = settings; setting < settings + COUNT_OF(settings); setting++) {
        if (setting->heading)
            printf("\n%s:\n", setting->heading);
        print_flag(setting->name, setting->placeholder, setting->help, setting->initial);
    }
    printf("\nOther:\n");
    print_flag("config", "FILE", "Read the settings above from 'name = value' lines. Flags override them", NULL);
    print_flag("check-config", NULL, "Check the settings, tokens and certificate, and exit", NULL);
    print_flag("version", NULL, "Show the version and the build id", NULL);
    print_flag("help", NULL, "Show this text", NULL);
}
