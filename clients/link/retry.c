#include "clients/link/retry.h"

#include <string.h>
#include <uv.h>

enum {
    FIRST_DELAY_MS = 50,
    LONGEST_DELAY_MS = 2000,
    LONGEST_ASKED_DELAY_MS = 30000,
    MOST_WORKER_RETRIES = 2, /* beyond which the module is the likely cause */
};

Answer unreachable_error(const Endpoint *endpoint, const char *what, const char *cause)
{
    return answer_error(RPC_DAEMON_UNREACHABLE, "%s the daemon at %s: %s", what, endpoint->text, cause);
}

Answer no_listener_error(const Endpoint *endpoint, const char *cause)
{
    Answer error = unreachable_error(endpoint, "cannot reach", cause);
    error.had_no_listener = true;
    return error;
}

Answer wrong_scheme_error(const Endpoint *endpoint, const char *protocol)
{
    Answer error =
        answer_error(RPC_DAEMON_UNREACHABLE, "the daemon at %s does not speak %s; check the address's scheme",
                     endpoint->text, protocol);
    error.had_wrong_scheme = true;
    return error;
}

static bool passed_limit(const Answer *error, const char *limit)
{
    return error->code == RPC_LIMIT_PASSED && error->limit && strcmp(error->limit, limit) == 0;
}

bool error_is_timeout(const Answer *error)
{
    return passed_limit(error, "timeoutMs") || passed_limit(error, "maxJobMs");
}

bool error_is_out_of_memory(const Answer *error)
{
    return passed_limit(error, "memory");
}

bool error_is_passing(const Answer *error)
{
    if (error->had_wrong_scheme)
        return false;
    return error->code == RPC_DAEMON_UNREACHABLE || error->code == RPC_BUSY || error->code == RPC_WORKER_DIED;
}

/* A job that killed a worker is not the daemon's fault, and could take this process too. */
static bool is_daemons_fault(RpcCode code)
{
    return code == RPC_DAEMON_UNREACHABLE || code == RPC_BUSY || code == RPC_BAD_TOKEN || code == RPC_DAEMON_UNTRUSTED;
}

bool answer_is_final(const Answer *answer)
{
    return !is_daemons_fault(answer->code) && answer->code != RPC_WORKER_DIED && answer->code != RPC_WRONG_BUILD;
}

bool error_allows_fallback(const Answer *error, FallbackPolicy fallback)
{
    return is_daemons_fault(error->code) &&
           fallback >= (error_is_passing(error) ? FALLBACK_IF_PASSING : FALLBACK_ALWAYS);
}

bool error_gives_up_daemon(const Answer *error, FallbackPolicy fallback, bool is_alone)
{
    return is_daemons_fault(error->code) && (fallback != FALLBACK_NEVER || !error_is_passing(error) || !is_alone);
}

bool retry_is_allowed(Retries *retries, const Answer *error, DaemonProgress progress)
{
    RpcCode code = error->code;
    if (code == RPC_WORKER_DIED)
        return ++retries->worker_deaths <= MOST_WORKER_RETRIES && retries->worker_deaths <= retries->limit;
    /* Behind a proxy, the next try may reach a daemon of the right build. */
    if (!error_is_passing(error) && code != RPC_WRONG_BUILD)
        return false;
    /* Being turned away or cut off is no mark against a request while the daemon is doing the others. */
    bool is_blameless = code != RPC_DAEMON_UNREACHABLE || !progress.is_connected;
    if ((is_blameless && progress.done > retries->done_at_first_failure) || (code == RPC_BUSY && progress.in_flight))
        retries->failures = 0;
    if (retries->failures++ == 0)
        retries->done_at_first_failure = progress.done;
    return retries->failures <= retries->limit;
}

/* Part of each delay is left to chance, so that clients that failed together do not come back together. */
uint64_t retry_delay_ms(const Answer *error, size_t failures)
{
    uint64_t ceiling = FIRST_DELAY_MS;
    for (size_t i = 1; i < failures && ceiling < LONGEST_DELAY_MS; i++)
        ceiling *= 2;
    ceiling = ceiling < LONGEST_DELAY_MS ? ceiling : LONGEST_DELAY_MS;
    uint32_t chance = 0;
    (void)uv_random(NULL, NULL, &chance, sizeof chance, 0, NULL);
    uint64_t own = ceiling - chance % (ceiling / 2);
    uint64_t asked = error->retry_after_ms;
    asked = (asked < LONGEST_ASKED_DELAY_MS ? asked : LONGEST_ASKED_DELAY_MS) + chance % FIRST_DELAY_MS;
    return own > asked ? own : asked;
}
