/* spvoptd: the daemon, and under a flag of its own each of its workers. */
#include "base/allocate.h"
#include "base/os/process.h"
#include "opt/optimize.h"
#include "protocol/json.h"
#include "server/config/settings.h"
#include "server/server.h"
#include "server/telemetry/log.h"
#include "server/worker/worker.h"

#include <stdio.h>

enum {
    EXIT_CANNOT_START = 2,
};

static bool run(Config *config, Problem *problem)
{
    switch (config->mode) {
    case MODE_DAEMON:
        return server_run(config, problem);
    case MODE_WORKER:
        return worker_run(problem);
    case MODE_CHECK_CONFIG:
        return server_check(config, problem);
    case MODE_SHOW_HELP:
        settings_print_help();
        break;
    case MODE_SHOW_VERSION:
        printf("spvoptd %s (build %s)\n", optimizer_version(), optimizer_build_id());
        break;
    }
    return true;
}

int main(int argc, char **argv)
{
    os_fill_standard_streams();
    os_survive_failed_writes();
    use_allocator_for_json();

    Config config;
    Problem problem;
    bool configured = config_read(&config, argc, argv, &problem);
    log_configure((LogFormat)config.log_format, (LogLevel)config.log_level);
    bool done = configured && run(&config, &problem);
    if (!done)
        log_event(LOG_ERROR, "cannot-start", NULL, "%s", problem.text);
    config_free(&config);
    return done ? 0 : EXIT_CANNOT_START;
}
