#include "clients/flags/connect_flags.h"

#include "base/allocate.h"
#include "base/io/text_lines.h"
#include "base/os/sockets.h"
#include "opt/optimize.h"

#include <stdlib.h>

const Flag connect_flags[] = {
    {.heading = "Through a daemon"},
    {"--connect", "ADDRESS", flag_text, offsetof(ConnectFlags, address), .may_be_empty = true,
     .help = "auto, " LOCAL_ADDRESS_FORM ", or tcp, tls, http or https://HOST:PORT (default: $SPVOPT_SERVER)"},
    {"--token-file", "FILE", flag_text, offsetof(ConnectFlags, token_file),
     .help = "Holds the token for a network address (default: the token in $SPVOPT_TOKEN)"},
    {"--tls-ca", "FILE", flag_text, offsetof(ConnectFlags, tls_ca),
     .help = "Trust these authorities (default: $SPVOPT_TLS_CA, or else the system's)"},
    {0},
};

static char *read_token(const char *path, Problem *problem)
{
    Buffer contents = {0};
    Span token = {0};
    if (text_lines_load(path, "token file", &contents, problem)) {
        for (Span text = buffer_span(&contents); text.size > 0 && token.size == 0;)
            token = span_trim(text_take_line(&text));
        if (token.size == 0)
            refuse(problem, "the token file %s is empty", path);
    }
    char *copy = token.size > 0 ? format_string("%.*s", (int)token.size, token.data) : NULL;
    buffer_free(&contents);
    return copy;
}

bool connect_flags_resolve(const ConnectFlags *flags, Endpoint *endpoint, Problem *problem)
{
    *endpoint = (Endpoint){0};
    char *token = flags->token_file ? read_token(flags->token_file, problem) : NULL;
    EndpointSettings settings = {flags->address, token, flags->tls_ca, optimizer_build_id()};
    bool valid = (token || !flags->token_file) && endpoint_make(endpoint, &settings, problem);
    free(token);
    return valid;
}
