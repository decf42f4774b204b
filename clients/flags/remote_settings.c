#include "clients/flags/remote_settings.h"

#include "base/buffer.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_RETRIES = 100000,
    MS_PER_SECOND = 1000,
};

bool is_remote_flag(const CommandLine *line)
{
    return is_connect_flag(line) || command_line_has(line, "--priority") || command_line_has(line, "--timeout") ||
           command_line_has(line, "--retries") || command_line_is(line, "--fallback");
}

bool check_priority(const char *priority, const char *name, Problem *problem)
{
    return strcmp(priority, "interactive") == 0 || strcmp(priority, "batch") == 0 ||
           refuse(problem, "%s must be interactive or batch, not '%s'", name, priority);
}

bool check_timeout_has_daemon(const Endpoint *endpoint, const char *name, Problem *problem)
{
    return endpoint->text ||
           refuse(problem, "%s needs a daemon, since only a worker can be stopped; add --connect=auto", name);
}

bool read_timeout(CommandLine *line, const char *flag, size_t *timeout_ms, Problem *problem)
{
    const char *text = NULL;
    if (!command_line_text(line, flag, &text, problem))
        return false;
    char *end = NULL;
    double ms = strtod(text, &end) * MS_PER_SECOND;
    if (*end || !(ms >= 1 && ms <= LONGEST_TIMEOUT_MS))
        return refuse(problem, "%s needs a number of seconds from 0.001 to %d, not '%s'", flag,
                      LONGEST_TIMEOUT_MS / MS_PER_SECOND, text);
    *timeout_ms = (size_t)ms;
    return true;
}

static bool read_retries(CommandLine *line, size_t *retries, Problem *problem)
{
    const char *text = NULL;
    return command_line_text(line, "--retries", &text, problem) &&
           ((span_to_size(span_of(text), retries) && *retries <= MOST_RETRIES) ||
            refuse(problem, "--retries needs a whole number from 0 to %d, not '%s'", MOST_RETRIES, text));
}

bool read_remote_flag(RemoteSettings *settings, CommandLine *line, Problem *problem)
{
    if (is_connect_flag(line))
        return read_connect_flag(&settings->connect, line, problem);
    if (command_line_has(line, "--priority"))
        return command_line_text(line, "--priority", &settings->terms.priority, problem) &&
               check_priority(settings->terms.priority, "--priority", problem);
    if (command_line_has(line, "--timeout"))
        return read_timeout(line, "--timeout", &settings->terms.timeout_ms, problem);
    if (command_line_has(line, "--retries")) {
        settings->has_retries = true;
        return read_retries(line, &settings->retries, problem);
    }
    settings->falls_back = true;
    return true;
}
