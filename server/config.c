#include "server/config.h"

#include "protocol/command_line.h"
#include "protocol/memory.h"
#include "protocol/os.h"
#include "server/worker.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_MESSAGE_BYTES = 128 << 20, /* a module of 64 MiB is 86 MiB of base64, and more if it is escaped */
    DEFAULT_DRAIN_SECONDS = 30,
    MOST_MESSAGE_BYTES = 1 << 30,
    MOST_DRAIN_SECONDS = 24 * 60 * 60,
    MOST_WORKERS = 1024,
};

void config_print_help(void)
{
    printf("Usage: spvoptd [--listen ADDRESS]... [--stdio] [options]\n"
           "\n"
           "Optimizes SPIR-V for clients that speak JSON-RPC 2.0. With neither --listen nor --stdio, it listens on\n"
           "spvopt.sock in the user's runtime folder.\n"
           "\n"
           "  --listen=ADDRESS         Listen on unix:PATH, for this user only\n"
           "  --stdio                  Serve one client on stdin and stdout, and stop when it is done\n"
           "  --workers=N              Run N jobs at once (default: one for each CPU)\n"
           "  --max-message-bytes=N    Refuse longer messages (default: %d)\n"
           "  --drain-seconds=N        When stopping, wait this long for work in hand (default: %d)\n"
           "  --version                Show the version and the build id\n"
           "  -h, --help               Show this text\n",
           DEFAULT_MESSAGE_BYTES, DEFAULT_DRAIN_SECONDS);
}

static bool add_address(Config *config, const char *text, Problem *problem)
{
    return address_parse(text, &config->addresses[config->address_count++], problem);
}

static bool add_default_address(Config *config, Problem *problem)
{
    char *folder = os_runtime_folder(problem);
    if (!folder)
        return false;
    config->default_address = format_string("unix:%s/spvopt.sock", folder);
    free(folder);
    return add_address(config, config->default_address, problem);
}

static bool read_flag(Config *config, CommandLine *line, Problem *problem)
{
    const char *text = NULL;
    if (command_line_has(line, "--listen"))
        return command_line_text(line, "--listen", &text, problem) && add_address(config, text, problem);
    if (command_line_has(line, "--workers"))
        return command_line_count(line, "--workers", MOST_WORKERS, &config->workers, problem);
    if (command_line_has(line, "--max-message-bytes"))
        return command_line_count(line, "--max-message-bytes", MOST_MESSAGE_BYTES, &config->max_message_bytes, problem);
    if (command_line_has(line, "--drain-seconds"))
        return command_line_count(line, "--drain-seconds", MOST_DRAIN_SECONDS, &config->drain_seconds, problem);

    if (command_line_is(line, "--stdio"))
        config->stdio = true;
    else if (command_line_is(line, WORKER_FLAG))
        config->role = ROLE_WORKER;
    else if (command_line_is(line, "--version"))
        config->role = ROLE_SHOW_VERSION;
    else if (command_line_is(line, "--help") || command_line_is(line, "-h"))
        config->role = ROLE_SHOW_HELP;
    else
        return refuse(problem, "unknown argument '%s'; see spvoptd --help", line->current);
    return true;
}

bool config_read(Config *config, int argc, char **argv, Problem *problem)
{
    *config = (Config){
        .addresses = allocate((size_t)argc * sizeof(Address)),
        .workers = uv_available_parallelism(),
        .max_message_bytes = DEFAULT_MESSAGE_BYTES,
        .drain_seconds = DEFAULT_DRAIN_SECONDS,
    };
    for (CommandLine line = {.next = argv + 1}; command_line_next(&line);) {
        if (!read_flag(config, &line, problem))
            return false;
    }
    if (config->role == ROLE_DAEMON && config->address_count == 0 && !config->stdio)
        return add_default_address(config, problem);
    return true;
}

void config_free(Config *config)
{
    free(config->addresses);
    free(config->default_address);
}
