#include "clients/flags/connect_flags.h"

#include "base/allocate.h"
#include "base/io/text_lines.h"
#include "opt/optimize.h"

#include <stdlib.h>

bool is_connect_flag(const CommandLine *line)
{
    return command_line_has(line, "--connect") || command_line_has(line, "--token-file") ||
           command_line_has(line, "--tls-ca");
}

bool read_connect_flag(ConnectFlags *flags, CommandLine *line, Problem *problem)
{
    if (command_line_has(line, "--connect"))
        return command_line_text(line, "--connect", &flags->address, problem);
    bool is_token = command_line_has(line, "--token-file");
    const char *flag = is_token ? "--token-file" : "--tls-ca";
    const char **path = is_token ? &flags->token_file : &flags->tls_ca;
    return command_line_text(line, flag, path, problem) && (**path || refuse(problem, "%s needs a path", flag));
}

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
