/* What a client does about a failure: whether it tries again, how long it waits, and when it may do the work itself.
 * A job gives the same bytes wherever the build is the same, so repeating one is always safe. */
#ifndef CLIENTS_LINK_RETRY_H
#define CLIENTS_LINK_RETRY_H

#include "clients/link/endpoint.h"
#include "protocol/rpc.h"

/* Failures on the way to a daemon, in the form of its own errors. */
/* "WHAT the daemon at ADDRESS: CAUSE", as RPC_DAEMON_UNREACHABLE. */
Answer unreachable_error(const Endpoint *endpoint, const char *what, const char *cause);

/* The same where nothing took the call, as opposed to a connection that was made and then lost. */
Answer no_listener_error(const Endpoint *endpoint, const char *cause);

/* The same where the first words that came back are of another protocol, which no retry mends. */
Answer wrong_scheme_error(const Endpoint *endpoint, const char *protocol);

bool error_is_timeout(const Answer *error);
bool error_is_out_of_memory(const Answer *error);

/* What has befallen one request. Set `limit`, and zero the rest. */
typedef struct Retries {
    size_t limit;
    size_t failures;
    size_t worker_deaths;
    size_t done_at_first_failure;
} Retries;

/* How the client's other requests fare. */
typedef struct DaemonProgress {
    size_t done;
    size_t in_flight;
    bool is_connected;
} DaemonProgress;

/* For which of a daemon's faults a client does the work itself. Each includes the one before. */
typedef enum FallbackPolicy {
    FALLBACK_NEVER,
    FALLBACK_IF_PASSING, /* --fallback, since a build must not hide a wrong token, certificate or scheme */
    FALLBACK_ALWAYS,     /* watch and lsp, which report the fault apart from the shader that met it */
} FallbackPolicy;

/* Counts the error against the request, and says whether to send that again. */
bool retry_is_allowed(Retries *retries, const Answer *error, DaemonProgress progress);

/* How long to wait after so many failures in a row, of which `error` is the last. */
uint64_t retry_delay_ms(const Answer *error, size_t failures);

/* Whether the same request may succeed later: the daemon was not reached, was busy, or lost a worker. */
bool error_is_passing(const Answer *error);

/* Whether the daemon has dealt with the job, for good or ill. */
bool answer_is_final(const Answer *answer);

/* After the retries: whether this process does the job, and whether the daemon is sent no more. `is_alone` says that
 * no other job looks set to fail in the same way. */
bool error_allows_fallback(const Answer *error, FallbackPolicy fallback);
bool error_gives_up_daemon(const Answer *error, FallbackPolicy fallback, bool is_alone);

#endif
