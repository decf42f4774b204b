#include "clients/link/endpoint.h"

#include "base/allocate.h"
#include "base/os/process.h"
#include "base/utf8.h"
#include "clients/link/auto_daemon.h"

#include <stdlib.h>
#include <string.h>

static const char *given_or_variable(const char *given, const char *variable)
{
    const char *value = given ? given : os_variable(variable);
    return value && *value ? value : NULL;
}

/* It goes into an HTTP header, where a line break would start another. No message may quote it. */
static bool keep_token(Endpoint *endpoint, const char *text, Problem *problem)
{
    Span token = span_trim(span_of(text));
    if (span_starts_with(token, UTF8_BYTE_ORDER_MARK)) /* as $(cat FILE) passes it on */
        token = span_trim(span_after(token, strlen(UTF8_BYTE_ORDER_MARK)));
    for (size_t i = 0; i < token.size; i++) {
        if ((unsigned char)token.data[i] < ' ' || token.data[i] == '\x7F')
            return refuse(problem, "the token holds a line break or another control character");
    }
    if (token.size == 0)
        return true;
    endpoint->token = try_format_string("%.*s", (int)token.size, token.data);
    return endpoint->token || refuse_for_lack_of_memory(problem);
}

static bool keep_address(Endpoint *endpoint, const char *text, const char *build_id, Problem *problem)
{
    bool is_auto = strcmp(text, "auto") == 0;
    char *copy = strdup(is_auto ? build_id : text);
    if (!copy)
        return refuse_for_lack_of_memory(problem);
    endpoint->auto_build_id = is_auto ? copy : NULL;
    endpoint->text = is_auto ? auto_daemon_address(build_id, problem) : copy;
    if (!endpoint->text || !address_parse(endpoint->text, &endpoint->address, problem))
        return false;
    return !address_is_network(&endpoint->address) || endpoint->address.port != 0 ||
           refuse(problem, "the address '%s' has port 0; give the port that the daemon logged", text);
}

bool endpoint_make(Endpoint *endpoint, const EndpointSettings *settings, Problem *problem)
{
    *endpoint = (Endpoint){0};
    const char *text = given_or_variable(settings->address, "SPVOPT_SERVER");
    if (!text)
        return true;
    Problem cause;
    if (!keep_address(endpoint, text, settings->build_id, &cause))
        return cause.is_lack_of_memory
                   ? refuse_for_lack_of_memory(problem)
                   : refuse(problem, "%s%s", settings->address ? "" : "$SPVOPT_SERVER: ", cause.text);
    if (!address_is_network(&endpoint->address))
        return true;

    const char *token = given_or_variable(settings->token, "SPVOPT_TOKEN");
    if (token && !keep_token(endpoint, token, problem))
        return false;
    if (!address_uses_tls(&endpoint->address))
        return !settings->tls_ca ||
               refuse(problem, "a certificate authority is given, but %s is not a tls:// or https:// address", text);
    endpoint->tls = tls_client_context(given_or_variable(settings->tls_ca, "SPVOPT_TLS_CA"), problem);
    return endpoint->tls != NULL;
}

void endpoint_free(Endpoint *endpoint)
{
    free(endpoint->text);
    free(endpoint->token);
    free(endpoint->auto_build_id);
    tls_context_free(endpoint->tls);
    *endpoint = (Endpoint){0};
}
