/* spvopt stop: drains a daemon, which on Windows may have neither a console nor a signal to do it by. */
#include "base/flags/command_line.h"
#include "clients/cli/inquiry.h"

typedef struct StopArguments {
    ConnectFlags connect;
    Endpoint endpoint;
} StopArguments;

static bool check_request(CommandLine *line, Problem *problem)
{
    StopArguments *request = line->arguments;
    return inquiry_resolve("stop", &request->connect, &request->endpoint, problem);
}

static int stop_daemon(const CommandLine *line)
{
    const StopArguments *request = line->arguments;
    Answer answer = inquire(&request->endpoint, "shutdown");
    ExitStatus status = answer.code == RPC_OK ? STATUS_DONE : inquiry_failed(&answer);
    answer_free(&answer);
    return (int)status;
}

static void release_request(void *request)
{
    endpoint_free(&((StopArguments *)request)->endpoint);
}

const Command stop_command = {
    .name = "stop",
    .summary = "Stop a local daemon",
    .usage = "[options]",
    .description = "Has a daemon on this machine finish its jobs and exit. It does not wait for that.",
    .flags = (const Flag[]){{.include = connect_flags, .offset = offsetof(StopArguments, connect)}, {0}},
    .size = sizeof(StopArguments),
    .check = check_request,
    .run = stop_daemon,
    .release = release_request,
};
