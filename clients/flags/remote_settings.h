/* How a run uses a daemon. In the command's own process these have no effect, and a time limit is refused. */
#ifndef CLIENTS_FLAGS_REMOTE_SETTINGS_H
#define CLIENTS_FLAGS_REMOTE_SETTINGS_H

#include "clients/flags/connect_flags.h"
#include "protocol/optimize_params.h"

typedef struct RemoteSettings {
    ConnectFlags connect;
    RequestTerms terms; /* for a job that gives none of its own */
    size_t retries;
    bool has_retries;
    bool falls_back;
} RemoteSettings;

enum {
    LONGEST_TIMEOUT_MS = 24 * 60 * 60 * 1000,
};

extern const Flag remote_flags[];

/* In both, `name` is what a message calls it. */
bool check_priority(const char *priority, const char *name, Problem *problem);
bool check_timeout_has_daemon(const Endpoint *endpoint, const char *name, Problem *problem);

/* Reads seconds into a size_t of milliseconds. */
bool flag_timeout(const GivenFlag *given);

#endif
