/* The daemon's settings, from its flags and its configuration file. server/config/settings.c describes each. */
#ifndef SERVER_CONFIG_CONFIG_H
#define SERVER_CONFIG_CONFIG_H

#include "base/flags/flag.h"
#include "protocol/address.h"
#include "server/telemetry/log.h"

#include <stddef.h>

#define WORKER_FLAG "--internal-worker"

/* A text that was not given is NULL. */
typedef struct Config {
    const char *file;
    bool checks_only;
    bool is_worker;

    Address *addresses;
    size_t address_count;
    bool stdio;
    const char *token_file;
    const char *tls_cert;
    const char *tls_key;
    bool allow_plaintext;

    size_t max_message_bytes;
    size_t max_module_bytes;
    size_t max_json_depth;
    size_t max_connections;
    size_t max_buffered_bytes;
    size_t stall_seconds;
    size_t idle_seconds; /* 0 is for ever */
    size_t token_seconds;

    size_t workers;
    size_t max_job_ms;
    size_t max_job_memory_bytes; /* 0 is no limit */
    size_t max_queued_jobs;
    size_t max_published_bytes;

    size_t cache_bytes; /* 0 is no cache */
    const char *redis_url;
    size_t redis_expiry_seconds;
    size_t redis_timeout_ms;

    size_t drain_seconds;
    size_t exit_when_idle_seconds; /* 0 is never */
    LogFormat log_format;
    LogLevel log_level;
} Config;

/* Each is a flag, and without its dashes a name in the configuration file. It includes no other table. */
extern const Flag settings[];

/* Completes the Config that `line` has filled from the flags, and checks the whole. */
bool config_finish(CommandLine *line, Problem *problem);
void config_free(void *config);

#endif
