#include "clients/flags/remote_settings.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_RETRIES = 100000,
    MS_PER_SECOND = 1000,
};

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

bool flag_timeout(const GivenFlag *given)
{
    char *end = NULL;
    double ms = strtod(given->text, &end) * MS_PER_SECOND;
    if (*end || !(ms >= 1 && ms <= LONGEST_TIMEOUT_MS))
        return refuse(given->problem, "%s needs a number of seconds from 0.001 to %d, not '%s'", given->flag->name,
                      LONGEST_TIMEOUT_MS / MS_PER_SECOND, given->text);
    *(size_t *)given->field = (size_t)ms;
    return true;
}

static bool read_priority(const GivenFlag *given)
{
    unsigned is_batch = 0;
    bool valid = flag_choice(&(GivenFlag){given->flag, given->text, &is_batch, given->line, given->problem});
    *(const char **)given->field = is_batch ? "batch" : "interactive";
    return valid;
}

const Flag remote_flags[] = {
    {.include = connect_flags, .offset = offsetof(RemoteSettings, connect)},
    {"--priority", "interactive|batch", read_priority, offsetof(RemoteSettings, terms.priority),
     .help = "Which requests the daemon takes first (default: batch for more than one job)"},
    {"--timeout", "SECONDS", flag_timeout, offsetof(RemoteSettings, terms.timeout_ms),
     .help = "Stop a job that takes longer, and leave a daemon that is silent for longer"},
    {"--retries", "N", flag_number, offsetof(RemoteSettings, retries), .initial = "10", .most = MOST_RETRIES,
     .help = "Try again this often when the daemon is busy or lost"},
    {"--fallback", NULL, flag_switch, offsetof(RemoteSettings, falls_back),
     .help = "When the daemon is given up, warn and do the remaining jobs in this process"},
    {0},
};
