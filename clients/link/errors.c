#include "clients/link/errors.h"

#include <string.h>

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
