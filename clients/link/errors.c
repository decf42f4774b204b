#include "clients/link/errors.h"

#include "protocol/members.h"

#include <string.h>

Answer unreachable_error(const Endpoint *endpoint, const char *what, const char *cause)
{
    return answer_error(RPC_DAEMON_UNREACHABLE, "%s the daemon at %s: %s", what, endpoint->text, cause);
}

Answer no_listener_error(const Endpoint *endpoint, const char *cause)
{
    Answer error = unreachable_error(endpoint, "cannot reach", cause);
    cJSON_AddFalseToObject(answer_data(&error), "connected");
    return error;
}

bool error_is_no_listener(const Answer *error)
{
    return cJSON_IsFalse(error_detail(error, "connected"));
}

Answer wrong_scheme_error(const Endpoint *endpoint, const char *protocol)
{
    Answer error =
        answer_error(RPC_DAEMON_UNREACHABLE, "the daemon at %s does not speak %s; check the address's scheme",
                     endpoint->text, protocol);
    cJSON_AddTrueToObject(answer_data(&error), "wrongScheme");
    return error;
}

bool error_is_wrong_scheme(const Answer *error)
{
    return cJSON_IsTrue(error_detail(error, "wrongScheme"));
}

void error_set_retry_after_ms(Answer *error, size_t milliseconds)
{
    cJSON_AddNumberToObject(answer_data(error), "retryAfterMs", (double)milliseconds);
}

size_t error_retry_after_ms(const Answer *error)
{
    return number_member(member(error->body, "data"), "retryAfterMs");
}

bool error_is_timeout(const Answer *error)
{
    const char *limit = cJSON_GetStringValue(error_detail(error, "limit"));
    return error->code == RPC_LIMIT_PASSED && limit &&
           (strcmp(limit, "timeoutMs") == 0 || strcmp(limit, "maxJobMs") == 0);
}

bool error_is_out_of_memory(const Answer *error)
{
    const char *limit = cJSON_GetStringValue(error_detail(error, "limit"));
    return error->code == RPC_LIMIT_PASSED && (!limit || strcmp(limit, "memory") == 0); /* it may lack even its data */
}

const char *error_message(const Answer *error)
{
    const char *message = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(error->body, "message"));
    return message ? message : "";
}

const cJSON *error_detail(const Answer *error, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(cJSON_GetObjectItemCaseSensitive(error->body, "data"), name);
}
