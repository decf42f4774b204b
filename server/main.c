/* spvoptd: the daemon, and under a flag of its own each of its workers. */
#include "base/allocate.h"
#include "base/flags/command_line.h"
#include "base/os/process.h"
#include "opt/optimize.h"
#include "server/config/config.h"
#include "server/server.h"
#include "server/telemetry/log.h"
#include "server/worker/worker.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_CANNOT_START = 2,
};

static int cannot_start(const Problem *problem)
{
    log_event(LOG_ERROR, "cannot-start", NULL, "%s", problem->text);
    return EXIT_CANNOT_START;
}

static int run(const CommandLine *line)
{
    Config *config = line->arguments;
    Problem problem;
    bool done = config->is_worker     ? worker_run(&problem)
                : config->checks_only ? server_check(config, &problem)
                                      : server_run(config, &problem);
    return done ? 0 : cannot_start(&problem);
}

static void print_version(const CommandLine *line)
{
    printf("%s %s (build %s)\n", line->program->name, optimizer_version(), optimizer_build_id());
}

static const Flag flags[] = {
    {.include = settings},
    {.heading = "Other"},
    {"--config", "FILE", flag_text, offsetof(Config, file), .once = true,
     .help = "Read the settings above from 'name = value' lines. Flags override them"},
    {"--check-config", NULL, flag_switch, offsetof(Config, checks_only),
     .help = "Check the settings, tokens and certificate, and exit"},
    {WORKER_FLAG, NULL, flag_switch, .offset = offsetof(Config, is_worker)},
    {"--version", .show = print_version, .help = "Show the version and the build id"},
    {0},
};

static const Command serve = {
    .summary = "Serve the SPIR-V optimizer over JSON-RPC",
    .usage = "[--listen ADDRESS]... [--stdio] [options]",
    .description =
        "Optimizes SPIR-V for clients that speak JSON-RPC 2.0. With neither --listen nor --stdio, it listens on\n"
        "spvopt.sock in the user's runtime folder, or on Windows on the user's own pipe.",
    .flags = flags,
    .size = sizeof(Config),
    .check = config_finish,
    .run = run,
    .release = config_free,
};

static const Program spvoptd = {"spvoptd", (const Command *const[]){&serve, NULL}, help_flags,
                                "0 after a stop; 2 if it could not start."};

int main(int argc, char **argv)
{
    argv = os_begin_program(argv);
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free}); /* so that a tree never silently lacks a member */

    CommandLine line;
    Problem problem;
    bool configured = command_line_read(&line, &spvoptd, argc > 0 ? argv + 1 : argv, &problem);
    const Config *config = line.arguments;
    log_configure(config->log_format, config->log_level);
    int status = configured ? command_line_run(&line) : cannot_start(&problem);
    command_line_free(&line);
    return status;
}
